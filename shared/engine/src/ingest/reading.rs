//! One file, one reading: each reader is asked once, and its answer is stored before it is used.

use std::sync::Arc;
use std::time::Duration;

use countersign_core::ids::DocumentId;
use countersign_core::page::Witness;
use countersign_core::proposal::Reading;
use countersign_model::{MAX_IMAGE_SIDE_PIXELS, MAX_PAGES, Model, ModelError, Read, Request};
use countersign_rules::case::Case;
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::{Decision, decide};
use countersign_store::{FileHash, Lease};
use jiff::civil::Date;
use tokio::time::Instant;

use super::upload::Body;
use super::{Evidence, Reader, Readers, Upload, opening};
use crate::{Books, EngineError, until_settled};

/// An outage on the last of these becomes a review task.
pub const MAX_READING_ATTEMPTS: u32 = 3;

/// A file that is being read.
pub(crate) struct Sheet<'a> {
    pub id: &'a DocumentId,
    pub bytes: Arc<[u8]>,
    pub today: Date,
    pub deadline: Option<Instant>,
}

pub(crate) struct Outage {
    pub message: String,
    pub retry_after: Option<Duration>,
}

impl Books {
    pub(super) async fn read_once(
        &self,
        id: &DocumentId,
        lease: &Lease,
        upload: &Upload,
        readers: &Readers,
    ) -> Result<(FileHash, Evidence), EngineError> {
        let mut evidence = match &lease.evidence {
            Some(hash) => match self.evidence(hash).await? {
                evidence if evidence.complete => return Ok((hash.clone(), evidence)),
                unfinished => unfinished,
            },
            None => self.keep_and_open(id, &upload.content.body, readers).await?,
        };
        if let (Body::Bytes(bytes), false) = (&upload.content.body, evidence.complete) {
            let sheet = Sheet { id, bytes: bytes.clone(), today: upload.today, deadline: upload.deadline };
            if let Some(Outage { message, retry_after }) =
                self.take_turns(&sheet, &mut evidence, readers, Some(lease)).await?
            {
                if lease.failed_attempts + 1 < MAX_READING_ATTEMPTS {
                    self.keep(lease, &evidence).await?;
                    until_settled(|| async { Ok(lease.count_failed_attempt().await?) }).await?;
                    return Err(EngineError::ReadersDown { message, retry_after });
                }
                evidence
                    .readings
                    .push(Reading::Failed(format!("No reading after {MAX_READING_ATTEMPTS} attempts. {message}")));
            }
        }
        evidence.complete = true;
        Ok((self.keep(lease, &evidence).await?, evidence))
    }

    /// The original is kept first, whatever becomes of it.
    async fn keep_and_open(&self, id: &DocumentId, body: &Body, readers: &Readers) -> Result<Evidence, EngineError> {
        let (files, name) = (self.engine.store.files(), self.original_name(id));
        match body {
            Body::TooLarge(source) => {
                files.copy(&name, source).await?;
                Ok(opening::too_large())
            }
            Body::Bytes(bytes) => {
                files.put(&name, bytes.to_vec()).await?;
                let (bytes, ocr) = (bytes.clone(), readers.ocr.clone());
                let opened = tokio::task::spawn_blocking(move || opening::open(&bytes, ocr.as_ref())).await;
                opened.unwrap_or_else(|_| Ok(opening::unreadable("The file could not be decoded.")))
            }
        }
    }

    async fn keep(&self, lease: &Lease, evidence: &Evidence) -> Result<FileHash, EngineError> {
        let hash = self.records.attach(evidence).await?;
        until_settled(|| async { Ok(lease.keep_evidence(&hash).await?) }).await?;
        Ok(hash)
    }

    /// Asks the readers in their order until one gets far enough. Returns an outage if none did
    /// and one of them could not be asked.
    pub(crate) async fn take_turns(
        &self,
        sheet: &Sheet<'_>,
        evidence: &mut Evidence,
        readers: &Readers,
        lease: Option<&Lease>,
    ) -> Result<Option<Outage>, EngineError> {
        let mut outage = None;
        for (position, reader) in readers.chain.iter().enumerate() {
            let name = reader.to_string();
            if evidence.has_answer_of(&name) {
                continue;
            }
            match reader {
                Reader::Builtin => evidence.add(&name, Some(read_builtin(&evidence.witness).await), None),
                Reader::Model(model) => match self.read_with(model, sheet, &evidence.witness).await? {
                    Ok(Read { reading, trace }) => evidence.add(&name, Some(reading), Some(trace)),
                    Err(ModelError::Misconfigured(remedy)) => return Err(EngineError::Setup(remedy)),
                    Err(ModelError::Outage { message, retry_after, trace }) => {
                        evidence.add(&name, None, Some(*trace));
                        outage = Some(Outage { message, retry_after });
                        continue;
                    }
                },
            }
            if readers.chain.len() == 1 && matches!(reader, Reader::Builtin) {
                break;
            }
            let decision = self.decide_so_far(sheet, evidence).await?;
            if let Some(trace) = evidence.turns.last_mut().and_then(|turn| turn.trace.as_mut()) {
                trace.mark_used_quotes(&decision.document);
            }
            if decision.reasons.is_empty() || !decision.reasons.iter().all(|reason| reason.code.allows_fallback()) {
                return Ok(None);
            }
            if let Some(lease) = lease.filter(|_| position + 1 < readers.chain.len()) {
                self.keep(lease, evidence).await?;
            }
        }
        Ok(outage)
    }

    async fn decide_so_far(&self, sheet: &Sheet<'_>, evidence: &Evidence) -> Result<Decision, EngineError> {
        let (mut unguarded, corrections) = (self.records.begin(), Corrections::default());
        let (paper, policy) = (evidence.paper(&corrections), self.policy_in(&mut unguarded).await?);
        let facts = self.facts(&mut unguarded, sheet.id, paper, &policy).await?;
        Ok(decide(Case { paper, facts: &facts, policy: &policy, today: sheet.today }))
    }

    async fn read_with(
        &self,
        model: &Model,
        sheet: &Sheet<'_>,
        witness: &Witness,
    ) -> Result<Result<Read, ModelError>, EngineError> {
        let failed = |why: String| Ok(Ok(Read { reading: Reading::Failed(why), trace: Default::default() }));
        if witness.pages.len() > MAX_PAGES {
            return failed(format!("It has {} pages, and a model is given {MAX_PAGES} at most.", witness.pages.len()));
        }
        let (bytes, turns): (_, Vec<u8>) =
            (sheet.bytes.clone(), witness.pages.iter().map(|page| page.quarter_turns).collect());
        let render = move |(page, turns)| countersign_pages::render(&bytes, page, turns, MAX_IMAGE_SIDE_PIXELS);
        let rendered =
            tokio::task::spawn_blocking(move || (0..).zip(turns).map(render).collect::<Result<Vec<_>, _>>()).await;
        let Ok(Ok(images)) = rendered else { return failed("Its pages could not be drawn for the model.".to_owned()) };
        let categories = self.policy().await?.categories();
        let deadline = sheet.deadline.map_or(model.deadline(), |ours| ours.min(model.deadline()));
        Ok(model.read(Request { images: &images, categories: &categories, rates: self, deadline }).await)
    }
}

async fn read_builtin(witness: &Witness) -> Reading {
    let witness = witness.clone();
    let read = tokio::task::spawn_blocking(move || {
        let mut proposal = countersign_reader::read(&witness);
        proposal.bill = countersign_telecom::reading::read(&witness);
        Reading::Proposed(Box::new(proposal))
    });
    read.await.unwrap_or_else(|_| Reading::Failed("The built-in reader broke down on this document.".to_owned()))
}
