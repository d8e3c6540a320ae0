//! Hashes the reader's source and tables, so that an extraction can say which reader made it.

use std::{env, fs, io};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut hash = Sha256::new();
    for entry in WalkDir::new("src").sort_by_file_name() {
        let entry = entry?;
        // Editors leave files of their own beside ours.
        if entry.path().extension().is_some_and(|extension| extension == "rs" || extension == "txt") {
            hash.update(Sha256::digest(fs::read_to_string(entry.path())?.replace("\r\n", "\n")));
        }
    }
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(std::path::Path::new(&out).join("source.sha256"), hash.finalize())
}
