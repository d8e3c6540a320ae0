//! Runs `countersign` in an empty folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const TODAY: &str = "2026-03-20";
pub const GERMAN_POLICY: &str =
    "country = \"DE\"\ncurrency = \"EUR\"\nmax_age_days = 90\n[limits]\ndefault = \"200.00\"\n";

pub fn sample(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(name).display().to_string()
}

pub struct Office {
    folder: TempDir,
}

impl Office {
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    pub fn with_policy(policy: &str) -> Self {
        let office = Self::empty();
        office.write("policy.toml", policy);
        office
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// It can reach nothing but loopback, whatever the environment of the test holds.
    pub fn command(&self, args: &[&str]) -> Command {
        let models = std::env::var_os("COUNTERSIGN_MODELS").unwrap_or_else(|| self.path("no-models").into());
        let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
        command.args(args).current_dir(self.folder.path()).env_clear().env("COUNTERSIGN_MODELS", models).envs([
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_ENDPOINT_URL", "http://127.0.0.1:9"),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_REGION", "eu-west-1"),
            ("OPENAI_BASE_URL", "http://127.0.0.1:9/v1"),
        ]);
        command
    }

    /// Standard output of a command that must succeed.
    pub fn run(&self, args: &[&str]) -> String {
        succeeded(&self.command(args).output().unwrap())
    }

    /// Standard error of a command that must be refused.
    pub fn refused(&self, args: &[&str]) -> String {
        let output = self.command(args).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(!output.status.success() && !message.contains("panicked"), "{args:?}: {message}");
        message
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[args, &["--json"]].concat())).unwrap()
    }

    pub fn ingest(&self, name: &str, content: impl AsRef<[u8]>) -> Value {
        self.write(name, content);
        self.json(&["ingest", "--today", TODAY, name])
    }
}

pub fn succeeded(output: &Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn codes(document: &Value) -> Vec<&str> {
    document["reasons"].as_array().unwrap().iter().map(|reason| reason["code"].as_str().unwrap()).collect()
}
