//! ZUGFeRD and Factur-X: a PDF with its e-invoice attached. The page shows R-7731 for 119.00 euros.

use super::pdf::PdfFile;
use super::printed::GERMAN;
use super::{assert_booked, assert_review, ingest_in_germany, office};
use countersign_testing::invoice::Invoice;

fn page() -> PdfFile {
    PdfFile::default().page(GERMAN)
}

fn xml(net: &str) -> Vec<u8> {
    Invoice::new("R-7731", net).xml()
}

#[test]
fn the_xml_is_read_where_the_page_agrees_and_other_attachments_are_skipped() {
    let invoice = Invoice { vendor: "Lindqvist Papier und Druck GmbH".to_owned(), ..Invoice::new("R-7731", "100.00") };
    let document = ingest_in_germany(page().attach("<timesheet/>").attach(invoice.xml()).bytes());
    assert_booked(&document, "119.00");
    assert_eq!(document["vendor"], invoice.vendor);
}

#[test]
fn the_page_is_the_witness_of_an_attached_total() {
    assert_review(&ingest_in_germany(page().attach(xml("1000.00")).bytes()), "unwitnessed");
}

#[test]
fn the_page_is_the_witness_also_where_it_prints_the_attached_total_as_something_else() {
    // With tax these come to 100.00, the page's net amount, and to 80.00, one of its lines.
    for net in ["84.03", "67.23"] {
        assert_review(&ingest_in_germany(page().attach(xml(net)).bytes()), "unwitnessed");
    }
    let discounted = GERMAN.replace("2 | 40,00 | 80,00", "1 | 238,00 | 238,00\nRabatt | -158,00");
    assert_review(
        &ingest_in_germany(PdfFile::default().page(&discounted).attach(xml("200.00")).bytes()),
        "unwitnessed",
    );
}

#[test]
fn two_attached_invoices_are_not_booked_as_one() {
    let pdf = page().attach(xml("100.00")).attach(Invoice::new("R-7732", "50.00").xml());
    assert_review(&ingest_in_germany(pdf.bytes()), "several_documents");
}

#[test]
fn one_purchase_one_booking_when_the_xml_also_comes_alone() {
    let office = office("DE", "EUR");
    assert_booked(&office.ingest("a.pdf", page().attach(xml("100.00")).bytes()), "119.00");
    assert_review(&office.ingest("a.xml", xml("100.00")), "duplicate");
}

#[test]
fn the_page_is_the_witness_of_the_whole_total_and_not_only_of_what_is_due() {
    let invoice = Invoice { prepaid: 1071.into(), ..Invoice::new("R-7731", "1000.00") };
    assert_review(&ingest_in_germany(page().attach(invoice.xml()).bytes()), "unwitnessed");
    let with_deposit = format!("{GERMAN}\nAnzahlung | -19,00 €\nZahlbetrag | 100,00 €");
    let invoice = Invoice { prepaid: 19.into(), ..Invoice::new("R-7731", "100.00") };
    assert_booked(&ingest_in_germany(PdfFile::default().page(&with_deposit).attach(invoice.xml()).bytes()), "119.00");
}

#[test]
fn the_page_is_the_witness_of_the_kind_and_the_currency() {
    for (old, new, code) in [
        ("Rechnung\n", "Proforma-Rechnung\n", "not_a_receipt"),
        ("Rechnung\n", "Gutschrift\n", "unwitnessed"),
        ("€", "CHF", "unwitnessed"),
    ] {
        let pdf = PdfFile::default().page(&GERMAN.replace(old, new)).attach(xml("100.00"));
        assert_review(&ingest_in_germany(pdf.bytes()), code);
    }
}
