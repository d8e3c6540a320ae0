//! Bytes to a tree, within the limits.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use xmlparser::{ElementEnd, Token, Tokenizer};

use crate::einvoice::error::EInvoiceError;
use crate::einvoice::limits::{self, MAX_BYTES, MAX_DEPTH_LEVELS, MAX_NESTED_ATTRIBUTES, MAX_NODES, MAX_TEXT_CHARS};

const MAX_DECLARATION_BYTES: usize = 200;

/// As XML prescribes: by the byte order mark, else the declaration, else as UTF-8.
pub fn decode(xml: &[u8]) -> Result<Cow<'_, str>, EInvoiceError> {
    limits::check(xml.len(), MAX_BYTES, "bytes")?;
    match declared_encoding(xml).unwrap_or(UTF_8).decode(xml) {
        (text, _, false) => Ok(text),
        (_, encoding, true) => Err(malformed(format!("its text is not valid {}", encoding.name()))),
    }
}

fn declared_encoding(xml: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(xml.get(..MAX_DECLARATION_BYTES).unwrap_or(xml));
    let Token::Declaration { encoding, .. } = Tokenizer::from(head.trim_start()).next()?.ok()? else { return None };
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    Encoding::for_label(encoding?.as_bytes()).map(Encoding::output_encoding)
}

pub fn parse(text: &str) -> Result<roxmltree::Document<'_>, EInvoiceError> {
    let text = text.trim_start();
    check_shape(text)?;
    roxmltree::Document::parse(text).map_err(malformed)
}

/// Runs before the tree is built, whose cost grows with the square of an element's attributes.
fn check_shape(text: &str) -> Result<(), EInvoiceError> {
    // For each open element, its attributes and those of its ancestors.
    let mut open: Vec<usize> = Vec::new();
    let mut nodes = 0;
    for token in Tokenizer::from(text) {
        match token.map_err(malformed)? {
            Token::DtdStart { .. } | Token::EmptyDtd { .. } => return Err(EInvoiceError::Doctype),
            Token::ElementStart { .. } => open.push(open.last().copied().unwrap_or_default()),
            Token::Attribute { .. } => {
                let attributes = open.pop().unwrap_or_default() + 1;
                limits::check(attributes, MAX_NESTED_ATTRIBUTES, "attributes around one element")?;
                open.push(attributes);
            }
            Token::ElementEnd { end, .. } => {
                if end != ElementEnd::Open {
                    open.pop();
                }
                continue;
            }
            _ => {}
        }
        nodes += 1;
        limits::check(nodes, MAX_NODES, "nodes")?;
        limits::check(open.len(), MAX_DEPTH_LEVELS, "levels of nesting")?;
    }
    Ok(())
}

/// The parser's messages quote names from the file, which may be of any length.
fn malformed(cause: impl ToString) -> EInvoiceError {
    EInvoiceError::Malformed(cause.to_string().chars().take(MAX_TEXT_CHARS).collect())
}
