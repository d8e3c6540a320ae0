//! Where the model files come from. The hub is a server on loopback.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Router;
use axum::http::{StatusCode, Uri};
use countersign_ocr::Ocr;
use countersign_pages::{PageError, Recognizer};
use tempfile::tempdir;

use crate::support::{models, receipt};

const FILES: [&str; 2] = ["det/PP-OCRv6_det_small.onnx", "rec/PP-OCRv6_rec_small.onnx"];

fn model(path: &str) -> Vec<u8> {
    fs::read(models().join(path)).or_else(|_| fs::read(models().join(flat(path)))).unwrap()
}

fn flat(path: &str) -> &str {
    &path["det/".len()..]
}

struct Hub {
    url: String,
    requests: Arc<AtomicUsize>,
    _runtime: tokio::runtime::Runtime,
}

impl Hub {
    fn start(answer: fn(&str) -> Result<Vec<u8>, StatusCode>) -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (url, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(AtomicUsize::new(0)));
        let counter = requests.clone();
        let router = Router::new().fallback(move |uri: Uri| {
            counter.fetch_add(1, Ordering::SeqCst);
            std::future::ready(answer(&uri.path()[1..]))
        });
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { url, requests, _runtime: runtime }
    }

    fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

fn words(ocr: &Ocr) -> Result<usize, PageError> {
    Ok(ocr.recognize(&receipt(&[("TOTAL", "14.10")]))?.iter().map(|line| line.words.len()).sum())
}

fn complaint(ocr: &Ocr) -> String {
    match words(ocr) {
        Err(PageError::OcrUnavailable(message)) if message.contains("set COUNTERSIGN_MODELS") => message,
        other => panic!("no advice: {other:?}"),
    }
}

fn has_no_model(folder: &Path) -> bool {
    FILES.iter().all(|path| !folder.join(flat(path)).exists())
}

#[test]
fn the_models_are_downloaded_on_first_need_and_once() {
    let (hub, cache) = (Hub::start(|path| Ok(model(path))), tempdir().unwrap());
    let folder = cache.path().join("models");
    let users = [Ocr::cached(&folder, &hub.url), Ocr::cached(&folder, &hub.url)];
    assert!(!folder.exists());
    std::thread::scope(|scope| {
        for ocr in users.iter().chain(&users) {
            scope.spawn(move || assert_eq!(words(ocr), Ok(2)));
        }
    });
    assert_eq!(hub.requests(), FILES.len());
}

#[test]
fn a_damaged_file_in_the_cache_is_fetched_again_also_from_within_a_runtime() {
    let (hub, cache) = (Hub::start(|path| Ok(model(path))), tempdir().unwrap());
    fs::write(cache.path().join(flat(FILES[0])), b"half a file").unwrap();
    let ocr = Ocr::cached(cache.path(), &hub.url);
    assert_eq!(tokio::runtime::Runtime::new().unwrap().block_on(async { words(&ocr) }), Ok(2));
}

#[test]
fn a_download_with_the_wrong_hash_is_not_kept() {
    let (hub, cache) = (Hub::start(|_| Ok(b"<html>Sign in to this network</html>".to_vec())), tempdir().unwrap());
    assert!(complaint(&Ocr::cached(cache.path(), &hub.url)).contains("wrong SHA-256"));
    assert!(has_no_model(cache.path()));
}

#[test]
fn a_failed_download_is_not_tried_again_for_every_picture() {
    let (hub, cache) = (Hub::start(|_| Err(StatusCode::SERVICE_UNAVAILABLE)), tempdir().unwrap());
    let ocr = Ocr::cached(cache.path(), &hub.url);
    assert!(complaint(&ocr).contains("503"));
    assert_eq!(complaint(&ocr), complaint(&ocr));
    assert_eq!(hub.requests(), 1);
}

#[test]
fn a_chosen_folder_is_checked_and_may_keep_the_hubs_layout() {
    let folder = tempdir().unwrap();
    assert!(complaint(&Ocr::in_folder(folder.path())).contains("is not in"));
    for path in FILES {
        fs::create_dir(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), model(path)).unwrap();
    }
    assert_eq!(words(&Ocr::in_folder(folder.path())), Ok(2));
    fs::write(folder.path().join(FILES[1]), model(FILES[0])).unwrap();
    assert!(complaint(&Ocr::in_folder(folder.path())).contains("damaged or another version"));
}
