//! The labelled public documents, each with its words.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use countersign_core::page::Witness;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::sample::{Evidence, Sample};

pub const CORPORA: [&str; 2] = ["corpus", "corpus-wide"];
/// Its sets are trained on. They need policies and rates of their own, so the table leaves them out.
pub const UNMEASURED: &str = "entries";
/// The rows of the table, with their sets.
pub const GROUPS: [(&str, &str); 7] = [
    ("photos", "wildreceipt sdk-samples cord japan-synthetic wildreceipt-more srd phone-photos"),
    ("scans", "sroie softmatic-de us-scans world-scans-pdf sroie-test world-scans"),
    ("pdfs", "pdf-invoices zugferd-xml-removed vendor-pdfs tv-invoices"),
    (UNMEASURED, "entries-gb entries-de"),
    ("reported", "reported"),
    ("e-invoices", "zugferd-pdf xrechnung en16931 peppol"),
    ("odd", "formats not-receipts"),
];

type Line = Map<String, Value>;

#[derive(clap::Args)]
pub struct Corpus {
    /// The folder that holds `corpus` and `corpus-wide`
    #[arg(long, default_value = "../shared")]
    shared: PathBuf,
    /// Labels that their pages show to be wrong
    #[arg(long, default_value = "tests/corrections.jsonl")]
    corrections: PathBuf,
    /// Where each file's words are kept. Empty it after a change to the OCR
    #[arg(long, default_value = "target/words")]
    cache: PathBuf,
    /// The program that reads a file whose words are not kept
    #[arg(long, default_value = "target/release/countersign")]
    bin: PathBuf,
}

impl Corpus {
    pub fn samples(&self) -> Result<Vec<Sample>> {
        let corrections: HashMap<String, Line> =
            lines(&self.corrections)?.into_iter().map(|line| (text(&line, "document"), line)).collect();
        let sets = GROUPS.iter().flat_map(|(group, sets)| sets.split(' ').map(move |set| (*group, set)));
        let mut samples = Vec::new();
        for (group, set, corpus) in sets.flat_map(|(group, set)| CORPORA.map(|corpus| (group, set, corpus))) {
            let folder = self.shared.join(corpus).join(set);
            if !folder.is_dir() {
                continue;
            }
            for mut line in lines(&folder.join("labels.jsonl"))? {
                let file = text(&line, "file");
                let name = format!("{set}/{file}");
                line.extend(corrections.get(&name).cloned().unwrap_or_default());
                let label = serde_json::from_value(line.into()).with_context(|| format!("the label of {name}"))?;
                let evidence = self.evidence(&folder.join(file)).with_context(|| format!("the words of {name}"))?;
                samples.push(Sample { name, counted: Some((corpus, group)), label, evidence });
            }
        }
        ensure!(!samples.is_empty(), "no labelled documents in {}", self.shared.display());
        Ok(samples)
    }

    fn evidence(&self, file: &Path) -> Result<Evidence> {
        let kept = self.cache.join(hex::encode(Sha256::digest(fs::read(file)?))).with_extension("json");
        if !kept.exists() {
            fs::create_dir_all(&self.cache)?;
            fs::write(&kept, self.ingest(file)?)?;
        }
        Ok(serde_json::from_slice(&fs::read(kept)?)?)
    }

    /// The evidence that the program stores for a file. One that it splits has none, and so counts as not booked.
    fn ingest(&self, file: &Path) -> Result<Vec<u8>> {
        let scratch = tempfile::tempdir()?;
        let (data, policy) = (scratch.path().join("data"), scratch.path().join("policy.toml"));
        fs::write(&policy, "country = \"US\"\ncurrency = \"USD\"\nmax_age_days = 1\n[limits]\ndefault = \"1\"\n")?;
        let mut command = Command::new(&self.bin);
        command.arg("--data").arg(&data).arg("--policy").arg(policy).args(["ingest", "--json", "--reader", "builtin"]);
        let done = command.arg(file).output().with_context(|| format!("cannot run {}", self.bin.display()))?;
        ensure!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        if serde_json::from_slice::<Value>(&done.stdout)?["outcome"] == "split" {
            return Ok(json!({"witness": Witness::default(), "readings": []}).to_string().into_bytes());
        }
        let mut records = WalkDir::new(data.join("records")).into_iter().flatten().flat_map(|it| fs::read(it.path()));
        records.find(|record| serde_json::from_slice::<Evidence>(record).is_ok()).context("no evidence was stored")
    }
}

fn lines(file: &Path) -> Result<Vec<Line>> {
    let lines = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    lines.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn text(line: &Line, key: &str) -> String {
    line.get(key).and_then(Value::as_str).unwrap_or_default().to_owned()
}
