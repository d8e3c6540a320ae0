//! The files attached to a PDF, where ZUGFeRD and Factur-X keep their e-invoice.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Stream};

use crate::file_type::FileType;
use crate::limits::{MAX_ATTACHMENTS, MAX_FILE_BYTES};

/// Bounds the walk, since a name tree may hold a cycle.
const MAX_TREE_NODES: usize = 256;

/// Attachments are told by their content, as every producer names them differently.
pub fn xml(pdf: &Pdf) -> Vec<Vec<u8>> {
    let Some(catalog) = pdf.xref().get::<Dict>(pdf.xref().root_id()) else { return Vec::new() };
    let mut found: Vec<Vec<u8>> = Vec::new();
    let mut seen = Vec::new();
    let mut bytes_left = MAX_FILE_BYTES;
    for stream in file_specifications(&catalog).iter().filter_map(embedded_file) {
        if seen.contains(&stream.obj_id()) || found.len() == MAX_ATTACHMENTS {
            continue;
        }
        seen.push(stream.obj_id());
        let Ok(content) = stream.decoded_data() else { continue };
        let is_new = !found.iter().any(|known| **known == *content);
        if FileType::of(&content) == Some(FileType::Xml) && content.len() <= bytes_left && is_new {
            bytes_left -= content.len();
            found.push(content.into_owned());
        }
    }
    found
}

fn file_specifications<'a>(catalog: &Dict<'a>) -> Vec<Dict<'a>> {
    let dictionaries = |parent: &Dict<'a>, key: &str| -> Vec<Dict<'a>> {
        parent.get::<Array>(key).map(|array| array.filter_iter().take(MAX_TREE_NODES).collect()).unwrap_or_default()
    };
    let mut specifications = dictionaries(catalog, "AF");
    let mut nodes = Vec::from_iter(catalog.get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles")));
    for _ in 0..MAX_TREE_NODES {
        let Some(node) = nodes.pop() else { break };
        specifications.extend(dictionaries(&node, "Names"));
        nodes.extend(dictionaries(&node, "Kids"));
    }
    specifications.truncate(MAX_TREE_NODES);
    specifications
}

fn embedded_file<'a>(specification: &Dict<'a>) -> Option<Stream<'a>> {
    let files = specification.get::<Dict>("EF")?;
    files.get("F").or_else(|| files.get("UF"))
}
