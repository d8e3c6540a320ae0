//! The reader as a value, with the word table and the weights that it reads by.

use std::sync::Arc;

use countersign_core::extraction::Extraction;
use countersign_core::page::{Artwork, Witness};
use countersign_core::proposal::{Proposal, Reading};
use sha2::{Digest, Sha256};

use crate::scorer::Models;
use crate::text::sellers::Drawn;
use crate::text::survey::Survey;
use crate::text::words::{self, Vocabulary};
use crate::{builtin, ground};

const SOURCE_HASH: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/source.sha256"));
const HASH_BYTES: usize = 8;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Reader {
    vocabulary: Arc<Vocabulary>,
    models: Models,
    hash: String,
}

impl Reader {
    /// The table of [`Reader::builtin`].
    pub const WORDS: &str = words::TABLE;

    pub fn builtin() -> Self {
        Self::new(Vocabulary::builtin(), Self::WORDS)
    }

    /// With another table in the form of [`Reader::WORDS`].
    pub fn with_words(table: &str) -> Self {
        Self::new(Arc::new(Vocabulary::of(table)), table)
    }

    /// With other weights than those that are checked in.
    pub fn with_models(&self, models: Models) -> Self {
        let files = models.iter().map(|(field, model)| format!("{field}{model}"));
        let digest = files.fold(Sha256::new().chain_update(&self.hash), Digest::chain_update).finalize();
        Self { vocabulary: self.vocabulary.clone(), models, hash: hex::encode(&digest[..HASH_BYTES]) }
    }

    fn new(vocabulary: Arc<Vocabulary>, table: &str) -> Self {
        let digest = Sha256::new().chain_update(SOURCE_HASH).chain_update(table).finalize();
        Self { vocabulary, models: Models::builtin(), hash: hex::encode(&digest[..HASH_BYTES]) }
    }

    /// Changes with each edit to a table or to this crate's source.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// Most of the work of reading, so do it once for each document.
    pub fn survey(&self, witness: &Witness) -> Survey {
        Survey::with(witness, self.vocabulary.clone(), self.models.clone())
    }

    /// Whether the seller may be named only in a picture that OCR has yet to read.
    pub fn wants_artwork(&self, witness: &Witness) -> bool {
        witness.pages.first().is_some_and(|page| page.artwork == Some(Artwork::Unread))
            && matches!(self.survey(witness).parties.drawn, Drawn::Unread)
    }

    /// Whether a QR code could settle what OCR leaves open of the date or the total.
    pub fn wants_codes(&self, witness: &Witness) -> bool {
        if witness.is_exact() {
            return false;
        }
        let survey = self.survey(witness);
        let Extraction { dates, total, .. } =
            self.extract(&survey, &[Reading::Proposed(Box::new(self.propose(&survey)))]);
        let is_date_open = dates.issued.candidates.len() > 1 || !dates.issued.doubts.is_empty();
        total.best().is_some() && (is_date_open || total.support.is_empty() || !total.doubts.is_empty())
    }

    /// The built-in reader's proposal. What it does not find stays empty.
    pub fn propose(&self, survey: &Survey) -> Proposal {
        builtin::propose(survey)
    }

    /// Holds the last proposal against the page. There is a reading for each reader that had its turn.
    pub fn extract(&self, survey: &Survey, readings: &[Reading]) -> Extraction {
        let mut extraction = ground::extract(survey, readings);
        extraction.reader.hash.clone_from(&self.hash);
        extraction
    }
}
