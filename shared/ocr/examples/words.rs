//! Prints the words that Countersign sees in a file, as JSON: `cargo run --release -p countersign-ocr --example words FILE`.

use countersign_ocr::Ocr;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("Name a file.")?;
    let witness = countersign_pages::extract(&std::fs::read(path)?, &Ocr::from_env())?;
    Ok(serde_json::to_writer(std::io::stdout().lock(), &witness)?)
}
