//! Finding, checking and downloading the model files.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_net::http_client;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sha2::{Digest, Sha256};

/// Names a folder that holds the model files.
pub const MODELS_VARIABLE: &str = "COUNTERSIGN_MODELS";

pub const HUB_URL: &str = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);

pub const DETECTOR: ModelFile = ModelFile {
    subfolder: "det",
    name: "PP-OCRv6_det_small.onnx",
    bytes: 9_929_594,
    sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
};
pub const RECOGNIZER: ModelFile = ModelFile {
    subfolder: "rec",
    name: "PP-OCRv6_rec_small.onnx",
    bytes: 21_234_383,
    sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
};

type Failure = Box<dyn Error + Send + Sync>;

pub enum Source {
    Folder(PathBuf),
    Cache { folder: PathBuf, hub_url: String },
    Nowhere,
}

impl Source {
    /// The file's checked content, or a message that says what to do.
    pub fn content(&self, file: &ModelFile) -> Result<Vec<u8>, String> {
        let (content, hub_url) = match self {
            Self::Folder(folder) => (file.read(folder), HUB_URL),
            Self::Cache { folder, hub_url } => {
                let download = |_| file.download(folder, hub_url).map_err(|error| download_failure(folder, &*error));
                (file.read(folder).or_else(download), hub_url.as_str())
            }
            Self::Nowhere => (Err("has no cache folder to go in".to_owned()), HUB_URL),
        };
        content.map_err(|problem| {
            format!(
                "Images and scans cannot be read, because the OCR model {} {problem}. Put {} and {} in a folder, \
                 set {MODELS_VARIABLE} to that folder, and try again.",
                file.name,
                DETECTOR.url(hub_url),
                RECOGNIZER.url(hub_url),
            )
        })
    }
}

pub struct ModelFile {
    subfolder: &'static str,
    name: &'static str,
    bytes: usize,
    sha256: &'static str,
}

impl ModelFile {
    fn url(&self, hub_url: &str) -> String {
        format!("{}/{}/{}", hub_url.trim_end_matches('/'), self.subfolder, self.name)
    }

    fn matches(&self, content: &[u8]) -> bool {
        hex::encode(Sha256::digest(content)) == self.sha256
    }

    fn read(&self, folder: &Path) -> Result<Vec<u8>, String> {
        let places = [folder.join(self.name), folder.join(self.subfolder).join(self.name)];
        let path = places.iter().find(|path| path.exists()).ok_or(format!("is not in {}", folder.display()))?;
        match fs::read(path) {
            Ok(content) if self.matches(&content) => Ok(content),
            Ok(_) => Err(format!("in {} is damaged or another version (its SHA-256 differs)", folder.display())),
            Err(error) => Err(format!("in {} cannot be opened ({error})", folder.display())),
        }
    }

    fn download(&self, folder: &Path, hub_url: &str) -> Result<Vec<u8>, Failure> {
        fs::create_dir_all(folder)?;
        let lock = File::create(folder.join(".lock"))?;
        lock.lock()?;
        // Another process may have fetched it while this one waited.
        if let Ok(content) = self.read(folder) {
            return Ok(content);
        }
        // A thread of its own, since the caller's may belong to a runtime, and runtimes do not nest.
        let fetch =
            || tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(self.fetch(hub_url));
        let content = std::thread::scope(|scope| scope.spawn(fetch).join()).map_err(|_| "the download stopped")??;
        if !self.matches(&content) {
            return Err("what arrived has the wrong SHA-256".into());
        }
        let mut partial = tempfile::NamedTempFile::new_in(folder)?;
        partial.write_all(&content)?;
        partial.persist(folder.join(self.name))?;
        Ok(content)
    }

    async fn fetch(&self, hub_url: &str) -> Result<Vec<u8>, Failure> {
        let client = http_client().connect_timeout(CONNECT_TIMEOUT).read_timeout(SILENCE_TIMEOUT).build()?;
        let mut response = client.get(self.url(hub_url)).send().await?.error_for_status()?;
        let progress = ProgressBar::new(self.bytes as u64)
            .with_style(ProgressStyle::with_template("Downloading {msg} {wide_bar} {bytes}/{total_bytes}")?)
            .with_message(self.name)
            .with_finish(ProgressFinish::AndClear);
        let mut content = Vec::with_capacity(self.bytes);
        while let Some(chunk) = response.chunk().await? {
            content.extend_from_slice(&chunk);
            progress.inc(chunk.len() as u64);
            if content.len() > self.bytes {
                return Err("what arrived is larger than the model".into());
            }
        }
        Ok(content)
    }
}

fn download_failure(folder: &Path, error: &(dyn Error + 'static)) -> String {
    let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    format!("could not be downloaded to {} ({cause})", folder.display())
}
