//! A tenant's books on the embedded engine, with a stand-in for OCR that counts its calls.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::Builder;
use countersign_core::ids::TenantId;
use countersign_core::reason::Code;
use countersign_engine::document::DocumentRecord;
use countersign_engine::ingest::{Content, Reader, Readers, Upload};
use countersign_engine::review::{Act, Resolution};
use countersign_engine::{Books, Clock, Engine, EngineError};
use countersign_pages::{Line, PageError, PlacedWord, Point, Recognizer};
use countersign_rules::booking::Terms;
use countersign_rules::corrections::Corrections;
use countersign_rules::policy::Policy;
use countersign_store::{Files, Store, embedded};
use image::{ImageFormat, Rgb, RgbImage};
use jiff::Timestamp;
use jiff::civil::date;
use tempfile::TempDir;

pub const POLICY: &str = "country = \"DE\"\ncurrency = \"EUR\"\nmax_age_days = 90\n[limits]\ndefault = 200\n";

const RECEIPT: [(&str, &str); 9] = [
    ("Bäckerei Sonnenhof GmbH", ""),
    ("Lindenallee 4, 34117 Kassel", ""),
    ("Deutschland", ""),
    ("Datum: 16.03.2026 09:10", ""),
    ("Brot", "4,20"),
    ("Kaffee", "3,10"),
    ("Summe EUR", "7,30"),
    ("Bar", "10,00"),
    ("Rückgeld", "2,70"),
];

/// Sees the same receipt in every picture, a little lower each time, so no two readings are equal.
#[derive(Default)]
pub struct Till {
    pub calls: AtomicUsize,
}

impl Recognizer for Till {
    fn recognize(&self, _: &RgbImage) -> Result<Vec<Line>, PageError> {
        let shift = self.calls.fetch_add(1, Ordering::SeqCst) as f64;
        let line = |text: &str, mut x: f64, y: f64| {
            let place = |word: &str| {
                let start = Point::new(x, y);
                x += 6.0 * (word.chars().count() + 1) as f64;
                PlacedWord { text: word.to_owned(), start, end: Point::new(x - 6.0, y), confidence: 99 }
            };
            Line { words: text.split_whitespace().map(place).collect(), height: 10.0 }
        };
        let rows = RECEIPT.iter().zip(1..).map(|(row, index)| (row, f64::from(index) * 16.0 + shift));
        let lines = rows.flat_map(|((label, amount), y)| {
            [line(label, 10.0, y), line(amount, 230.0 - 6.0 * amount.len() as f64, y)]
        });
        Ok(lines.filter(|line| !line.words.is_empty()).collect())
    }
}

/// Captures differ in their bytes only.
pub fn capture(shade: u8) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    RgbImage::from_pixel(240, 240, Rgb([shade; 3])).write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

pub fn upload(bytes: &[u8]) -> Upload {
    let content = Content::from_bytes(bytes.to_vec());
    Upload { content, file_name: "upload".to_owned(), note: None, today: date(2026, 3, 20), deadline: None }
}

pub fn tenant() -> TenantId {
    "acme".parse().unwrap()
}

pub fn codes(record: &DocumentRecord) -> Vec<Code> {
    record.decision.reasons.iter().map(|reason| reason.code).collect()
}

pub fn because(reason: &str) -> Act {
    Act { reason: Some(reason.to_owned()), ..Act::by("bookkeeper") }
}

pub struct Desk {
    pub books: Books,
    pub store: Store,
    pub table: embedded::Engine,
    pub readers: Readers,
    pub till: Arc<Till>,
    folder: TempDir,
}

impl Desk {
    pub async fn new() -> Self {
        Self::with_policy(POLICY).await
    }

    pub async fn with_policy(policy: &str) -> Self {
        let (folder, table, till) =
            (TempDir::new().unwrap(), embedded::Engine::in_memory().unwrap(), Arc::<Till>::default());
        let store = store(&folder, embedded::config(table.clone()));
        let books = Engine::new(store.clone()).books(&tenant());
        books.set_policy(&Policy::parse(policy).unwrap()).await.unwrap();
        Self { books, store, table, readers: Readers { ocr: till.clone(), chain: vec![Reader::Builtin] }, till, folder }
    }

    /// Another worker on the same books, with its own way to the table and its own clock.
    pub fn worker(&self, config: Builder, clock: Clock) -> Books {
        Engine::with_clock(store(&self.folder, config), clock).books(&tenant())
    }

    pub fn worker_at(&self, now: Timestamp) -> Books {
        self.worker(embedded::config(self.table.clone()), Arc::new(move || now))
    }

    pub async fn ingest(&self, bytes: &[u8]) -> DocumentRecord {
        self.books.ingest(&upload(bytes), &self.readers).await.unwrap().record
    }

    pub async fn approve(&self, record: &DocumentRecord, terms: Terms) -> Result<DocumentRecord, EngineError> {
        self.books.resolve(&record.id, Resolution::Approve(terms), &Corrections::default(), &Act::by("reviewer")).await
    }

    pub async fn total(&self) -> String {
        self.books.status().await.unwrap().home_total.to_string()
    }
}

fn store(folder: &TempDir, config: Builder) -> Store {
    Store::new(Client::from_conf(config.build()), embedded::TABLE, Files::Folder(folder.path().to_owned()))
}
