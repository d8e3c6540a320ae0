//! Writes text PDFs for tests.

use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};

pub const FONT: Name = Name(b"F");
const FONT_POINTS: f32 = 10.0;
const COURIER_WIDTH_EMS: f32 = 0.6;
const COLUMN_POINTS: f32 = 90.0;

#[derive(Default)]
pub struct PdfFile {
    /// Each page's content, and whether it is deflated.
    pages: Vec<(Vec<u8>, bool)>,
    attachments: Vec<Vec<u8>>,
}

impl PdfFile {
    /// A row's first cell starts at the left margin. Those after a `|` end at columns counted from the right.
    pub fn page(self, text: &str) -> Self {
        let mut content = Content::new();
        for (index, row) in text.lines().enumerate() {
            let cells: Vec<_> = row.split('|').map(|cell| windows_1252(cell.trim())).collect();
            for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                let right = 545.0 - COLUMN_POINTS * (cells.len() - 1 - column) as f32;
                let left = if column == 0 { 50.0 } else { right - FONT_POINTS * COURIER_WIDTH_EMS * cell.len() as f32 };
                content.begin_text().set_font(FONT, FONT_POINTS);
                content.next_line(left, 790.0 - 15.0 * index as f32).show(Str(cell)).end_text();
            }
        }
        self.drawn_page(content.finish().to_vec(), false)
    }

    pub fn drawn_page(mut self, content: Vec<u8>, deflated: bool) -> Self {
        self.pages.push((content, deflated));
        self
    }

    pub fn attach(mut self, xml: impl Into<Vec<u8>>) -> Self {
        self.attachments.push(xml.into());
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut pdf = Pdf::new();
        let mut next = Ref::new(1);
        let (catalog, tree, font) = (next.bump(), next.bump(), next.bump());
        pdf.type1_font(font).base_font(Name(b"Courier")).encoding_predefined(Name(b"WinAnsiEncoding"));

        let mut pages = Vec::new();
        for (content, deflated) in &self.pages {
            let (id, content_id) = (next.bump(), next.bump());
            let mut stream = pdf.stream(content_id, content);
            if *deflated {
                stream.filter(Filter::FlateDecode);
            }
            stream.finish();
            let mut page = pdf.page(id);
            page.parent(tree).media_box(Rect::new(0.0, 0.0, 595.0, 842.0)).contents(content_id);
            page.resources().fonts().pair(FONT, font);
            pages.push(id);
        }
        pdf.pages(tree).count(pages.len() as i32).kids(pages);

        let mut files = Vec::new();
        for (index, xml) in self.attachments.iter().enumerate() {
            let (id, content_id, name) = (next.bump(), next.bump(), format!("attachment-{index}.xml"));
            pdf.embedded_file(content_id, xml).subtype(Name(b"text/xml"));
            pdf.file_spec(id).path(Str(name.as_bytes())).embedded_file(content_id);
            files.push((name, id));
        }
        let mut root = pdf.catalog(catalog);
        let mut names = root.pages(tree).names();
        let mut embedded = names.embedded_files();
        let mut entries = embedded.names();
        for (name, id) in &files {
            entries.insert(Str(name.as_bytes()), *id);
        }
        entries.finish();
        embedded.finish();
        names.finish();
        root.finish();
        pdf.finish()
    }
}

pub fn one_page(text: &str) -> Vec<u8> {
    PdfFile::default().page(text).bytes()
}

fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|c| if c == '€' { 0x80 } else { u8::try_from(c).unwrap() }).collect()
}
