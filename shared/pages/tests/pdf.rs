use countersign_core::page::{Artwork, TextSource};
use countersign_pages::{PageError, extract, open, read_artwork, render};

use crate::support::{Canned, DRAW_SCAN, NoModels, Pdf, deflated, line, refusal, stream, text, texts};

fn rows(pdf: &Pdf) -> Vec<String> {
    texts(&extract(&pdf.bytes(), &NoModels).unwrap())
}

fn needs_ocr(pdf: &Pdf) -> bool {
    matches!(extract(&pdf.bytes(), &NoModels), Err(PageError::OcrUnavailable(_)))
}

#[test]
fn rows_follow_the_page_and_not_the_order_of_drawing() {
    let content =
        [text("7.50", 500, 680), text("1 234,56", 500, 700), text("Total due", 50, 700), text("Tax", 50, 680)];
    let witness = extract(&Pdf::of(&content.concat()).bytes(), &NoModels).unwrap();
    assert_eq!(texts(&witness), ["Total due 1 234,56", "Tax 7.50"]);
    let continues: Vec<bool> = witness.pages[0].rows[0].words.iter().map(|word| word.continues).collect();
    assert_eq!(continues, [false, true, false, true]);
    assert!(witness.is_exact());
}

#[test]
fn a_figure_drawn_in_parts_is_one_word() {
    let content = "BT /F 10 Tf 111.12 700 Td (.50) Tj ET BT /F 10 Tf 100 700 Td (12) Tj ET";
    assert_eq!(rows(&Pdf::of(content)), ["12.50"]);
}

#[test]
fn the_page_is_the_witness_hidden_text_does_not_count() {
    let hidden = text("Total 999.00", 50, 600);
    for (how, content) in [
        ("white on white", format!("1 g {hidden}")),
        ("nearly white", format!("0.97 g {hidden}")),
        ("black on black", format!("40 590 200 30 re f {hidden}")),
        ("covered", format!("{hidden} 1 g 40 590 200 30 re f")),
        ("invisible", format!("3 Tr {hidden}")),
        ("transparent", format!("/Clear gs {hidden}")),
        ("clipped", format!("0 0 10 10 re W n {hidden}")),
        ("off the page", text("Total 999.00", 700, 600)),
        ("tiny", hidden.replace("10 Tf", "1 Tf")),
        ("white, over the visible text", format!("1 g {}", text("999.00", 51, 707))),
    ] {
        let content = format!("{} q {content} Q", text("Total 12.00", 50, 700));
        let pdf = Pdf { resources: "/ExtGState << /Clear << /ca 0 >> >>", ..Pdf::of(&content) };
        assert_eq!(rows(&pdf), ["Total 12.00"], "{how}");
    }
}

#[test]
fn the_page_is_the_witness_a_patched_figure_is_read_as_it_shows() {
    let patched = format!("{} 1 g 45 695 80 16 re f 0 g {}", text("333.00", 50, 700), text("888.00", 50, 700));
    assert_eq!(rows(&Pdf::of(&patched)), ["888.00"]);
    let first_digit_covered = format!("{} 1 g 45 695 10.4 16 re f", text("1250.00", 50, 700));
    assert_eq!(rows(&Pdf::of(&first_digit_covered)), ["250.00"]);
}

#[test]
fn text_that_a_person_can_see_counts() {
    let total = text("Total -1,207.00", 50, 700);
    for (how, content) in [
        ("white on a blue box", format!("0 0.2 0.6 rg 40 690 200 30 re f 1 g {total}")),
        ("light grey", format!("0.7 g {total}")),
        ("small", total.replace("10 Tf", "4 Tf")),
        ("underlined", format!("{total} 50 699 m 200 699 l S")),
        ("printed twice for bold", format!("{total} 1 0 0 1 0.3 0 cm {total}")),
        ("filled and outlined", format!("0.3 w 2 Tr {total}")),
    ] {
        assert_eq!(rows(&Pdf::of(&content)), ["Total -1,207.00"], "{how}");
    }
}

#[test]
fn the_page_is_the_witness_a_scanners_ocr_layer_is_ignored() {
    let layer = text("Total 999.00", 50, 600);
    for content in [format!("{DRAW_SCAN} 3 Tr {layer}"), format!("{layer} {DRAW_SCAN}")] {
        let witness = extract(&Pdf::with_scan(&content).bytes(), &Canned::new(vec![line("12.00", 9.0, 9.0)])).unwrap();
        assert_eq!(texts(&witness), ["12.00"]);
        assert_eq!(witness.pages[0].source, TextSource::Ocr);
    }
}

#[test]
fn a_typed_heading_does_not_stand_for_the_scan_under_it() {
    let file = Pdf::with_scan(&format!("{DRAW_SCAN} {}", text("Page 1", 50, 820))).bytes();
    let scan = Canned::new(vec![line("Page 1", 9.0, 9.0), line("Total 12.00", 9.0, 90.0)]);
    assert_eq!(texts(&extract(&file, &scan).unwrap()), ["Page 1", "Total 12.00"]);
    let photograph = Canned::new(vec![line("Paqe 1", 9.0, 9.0)]);
    assert_eq!(texts(&extract(&file, &photograph).unwrap()), ["Page 1"]);
}

#[test]
fn a_font_that_does_not_say_what_it_prints_goes_to_ocr() {
    for mapping in ["<20> <7E> <E020>", "<30> <39> <0013>", "<37> <37> <F037>", "<31> <31> <0020>"] {
        let map = format!("1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange {mapping} endbfrange");
        let pdf = Pdf {
            objects: vec![stream("", format!("begincmap {map} endcmap").as_bytes())],
            font: "/ToUnicode 3 0 R",
            ..Pdf::of(&text("The total of this invoice comes to 172.00", 50, 700))
        };
        assert!(needs_ocr(&pdf), "{mapping}");
    }
}

#[test]
fn a_font_that_names_another_digit_than_it_draws_goes_to_ocr() {
    for face in ["Helvetica", "Helvetica-BoldOblique", "Times-Roman", "Times-Italic", "Courier", "Courier-Bold"] {
        let goes_to_ocr = |drawn: u8, named: u8| {
            let ranges = "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <20> <7E> <0020> endbfrange";
            let map = format!("begincmap {ranges} 1 beginbfchar <3{drawn}> <003{named}> endbfchar endcmap");
            let font = format!("/BaseFont /{face} /ToUnicode 3 0 R");
            let page = text(&format!("The total of this invoice comes to {drawn}"), 50, 700);
            needs_ocr(&Pdf { objects: vec![stream("", map.as_bytes())], font: &font, ..Pdf::of(&page) })
        };
        for digit in 0..10 {
            assert!(!goes_to_ocr(digit, digit), "{face} {digit}");
        }
        for (drawn, named) in [(1, 4), (1, 7), (7, 1), (2, 3), (3, 8), (5, 6), (6, 9), (0, 9), (4, 1), (8, 0), (0, 8)] {
            assert!(goes_to_ocr(drawn, named), "{face} {drawn} as {named}");
        }
    }
}

#[test]
fn a_blank_page_needs_no_ocr() {
    let pdf = Pdf { contents: vec![text("One", 50, 700), String::new(), text("Three", 50, 700)], ..Pdf::default() };
    let witness = extract(&pdf.bytes(), &NoModels).unwrap();
    let pages: Vec<_> = witness.rows().map(|row| row.region().unwrap().page).collect();
    assert_eq!((witness.pages.len(), pages), (3, vec![0, 2]));
}

#[test]
fn regions_lie_on_the_ink_of_the_rendered_page_however_it_is_turned() {
    for (rotation, quarter_turns) in [("/Rotate 0", 0), ("/Rotate 90", 3), ("/Rotate 180", 2), ("/Rotate 270", 1)] {
        let file = Pdf { page: rotation, ..Pdf::of(&text("Total", 50, 700)) }.bytes();
        let page = extract(&file, &NoModels).unwrap().pages.remove(0);
        assert_eq!(page.quarter_turns, quarter_turns);
        let picture = render(&file, 0, quarter_turns, 842).unwrap();
        let (region, scale) = (page.rows[0].region().unwrap(), page.height / picture.height());
        let ink: Vec<_> = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] < 128).collect();
        let inside = |x: u32, y: u32| {
            (region.left - 4..region.right).contains(&((x * scale) as i32))
                && (region.top - 4..region.bottom).contains(&((y * scale) as i32))
        };
        assert!(!ink.is_empty() && ink.iter().all(|(x, y, _)| inside(*x, *y)), "{rotation}");
    }
}

#[test]
fn text_up_the_margin_stays_out_of_the_rows() {
    let content = format!("BT /F 10 Tf 0 1 -1 0 20 695 Tm (Form 7) Tj ET {}", text("Total due 12.00", 50, 700));
    assert_eq!(rows(&Pdf::of(&content)), ["Total due 12.00", "Form 7"]);
}

#[test]
fn an_invoice_of_300_lines_loses_none() {
    let row = |number: i32| {
        let y = 800 - number % 60 * 12;
        text(&format!("Part {number}"), 50, y) + &text(&format!("{number}.25"), 500, y)
    };
    let contents = (0..5).map(|page| (page * 60..page * 60 + 60).map(row).collect()).collect();
    let expected: Vec<String> = (0..300).map(|number| format!("Part {number} {number}.25")).collect();
    assert_eq!(rows(&Pdf { contents, ..Pdf::default() }), expected);
}

#[test]
fn a_pdf_that_is_cut_off_is_not_half_read() {
    let file = Pdf { contents: vec![text("One", 50, 700), text("Two", 50, 700)], ..Pdf::default() }.bytes();
    assert!(refusal(&file[..file.len() * 2 / 3]).contains("cut off"));
    let padded = [b"\r\n", file.as_slice(), &[0; 4096]].concat();
    assert_eq!(texts(&extract(&padded, &NoModels).unwrap()), ["One", "Two"]);
}

#[test]
fn only_a_password_to_open_keeps_a_pdf_closed() {
    let restricted = extract(include_bytes!("files/owner-password.pdf"), &NoModels).unwrap();
    assert_eq!(texts(&restricted), ["Total 12.00"]);
    assert!(refusal(include_bytes!("files/user-password.pdf")).contains("needs a password"));
}

#[test]
fn attached_xml_is_found_by_its_content_and_once() {
    let xml = b"<?xml version='1.0'?><Invoice/>";
    let pdf = Pdf {
        objects: vec![
            stream("/Filter /FlateDecode", &deflated(xml, 1)),
            stream("", b"terms and conditions"),
            b"<< /Kids [5 0 R] /Names [(A.TXT) << /EF << /F 3 0 R >> >> (b.xml) << /EF << /F 4 0 R >> >>] >>".to_vec(),
        ],
        catalog: "/Names << /EmbeddedFiles << /Kids [5 0 R] >> >>",
        ..Pdf::of("")
    };
    assert_eq!(open(&pdf.bytes(), &NoModels).unwrap().xml_attachments, [xml]);
    assert!(open(&Pdf::of("").bytes(), &NoModels).unwrap().xml_attachments.is_empty());
}

#[test]
fn an_accent_that_is_drawn_by_itself_joins_its_letter() {
    let content = r"BT /F 10 Tf 100 700 Td [(M) -100 (\250) 433 (uller d\264Or)] TJ ET";
    assert_eq!(rows(&Pdf { font: "/Encoding /WinAnsiEncoding", ..Pdf::of(content) }), ["Müller d´Or"]);
}

#[test]
fn a_logo_is_read_only_on_request_and_without_the_text_beside_it() {
    let letter: String =
        (0..12).map(|row| text("Rope, twine and other goods for the yard", 50, 720 - 12 * row)).collect();
    let plain = extract(&Pdf::of(&format!("{letter} 50 500 400 20 re S")).bytes(), &NoModels).unwrap();
    assert_eq!(plain.pages[0].artwork, None);

    let file = Pdf::with_scan(&format!("q 60 0 0 20 50 732 cm /Scan Do Q {letter}")).bytes();
    let mut witness = extract(&file, &NoModels).unwrap();
    assert!(matches!(read_artwork(&file, &mut witness, &NoModels), Err(PageError::OcrUnavailable(_))));
    assert_eq!(witness.pages[0].artwork, Some(Artwork::Unread));

    let ocr = Canned::new(vec![line("Eschen", 150.0, 300.0)]);
    read_artwork(&file, &mut witness, &ocr).unwrap();
    let Some(Artwork::Read(rows)) = &witness.pages[0].artwork else { panic!("not read") };
    assert_eq!((rows[0].text().as_str(), rows[0].words[0].region.left), ("Eschen", 200));
    assert!(witness.is_exact());
    let shown = ocr.shown().remove(0);
    let inked: Vec<u32> =
        shown.enumerate_pixels().filter(|(.., pixel)| pixel[0] < 200).map(|(_, y, _)| y / 3).collect();
    assert!(!inked.is_empty() && inked.iter().all(|top| (89..=111).contains(top)));
}
