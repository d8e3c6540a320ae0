//! Blocks as Markdown, in which a bill's or a contract's text stays text.

use crate::letters::blocks::{Block, Table, plain};

const SPECIAL: &str = "\\`*_[]<>|#&~$@";
const LINE_BREAK: &str = "  \n";

pub fn render(blocks: &[Block]) -> String {
    blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn block(block: &Block) -> Option<String> {
    Some(match block {
        Block::Address(name, lines) => {
            let lines = lines.iter().map(|line| opening(line));
            std::iter::once(format!("**{}**", text(name))).chain(lines).collect::<Vec<_>>().join(LINE_BREAK)
        }
        Block::Title(title) => format!("# {}", text(title)),
        Block::Heading(heading) => format!("## {}", text(heading)),
        Block::Paragraph(paragraph) => opening(paragraph),
        Block::Facts(facts) => lines(facts.iter().map(|(name, value)| format!("- {name}: **{}**", text(value)))),
        Block::Numbered(items) => lines((1..).zip(items).map(|(number, item)| format!("{number}. {}", opening(item)))),
        Block::Bullets(items) => lines(items.iter().map(|item| format!("- {}", opening(item)))),
        Block::Table(content) => table(content),
        Block::Signature(closing, name) => {
            let blank = "\\_".repeat(24);
            format!("{closing}\n\nSignature: {blank}\n\nName and date: {blank}\n\nFor {}", text(name))
        }
        Block::Chart(_) => return None,
    })
}

fn table(table: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let head = table.columns.iter().map(|column| column.heading.to_owned()).collect();
    let rule = table.columns.iter().map(|column| if column.is_figure { "---:" } else { "---" }.to_owned()).collect();
    let body = table.rows.iter().map(|cells| cells.iter().map(|cell| text(cell)).collect());
    let bold = |cell: &String| if cell.is_empty() { String::new() } else { format!("**{}**", text(cell)) };
    let total = table.total.iter().map(|cells| cells.iter().map(bold).collect());
    lines([head, rule].into_iter().chain(body).chain(total).map(row))
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// Viewers make links of bare addresses too.
fn text(source: &str) -> String {
    let mut escaped = String::new();
    for c in plain(source).chars() {
        let starts_link = c == '/' && escaped.ends_with(':') || c == '.' && ends_with_www(&escaped);
        if SPECIAL.contains(c) || starts_link {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn ends_with_www(text: &str) -> bool {
    text.get(text.len().saturating_sub(3)..).is_some_and(|end| end.eq_ignore_ascii_case("www"))
}

/// At the start of a line, more characters open a list or underline a heading.
fn opening(source: &str) -> String {
    let mut escaped = text(source);
    let digits = escaped.len() - escaped.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let marks: &[char] = if digits == 0 { &['-', '+', '='] } else { &['.', ')'] };
    if escaped[digits..].starts_with(marks) {
        escaped.insert(digits, '\\');
    }
    escaped
}
