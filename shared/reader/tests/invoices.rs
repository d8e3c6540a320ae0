//! Invoices, their parties and their lines.

use countersign_core::proposal::Kind;
use jiff::civil::date;
use rust_decimal::{Decimal, dec};

use crate::page::{embedded, scanned};
use crate::{examined, outcome};

const HEAD: &str = "
    Tannhof Papier GmbH · Uferweg 4 · 34117 Kassel

    Morgenrot Handel GmbH               Rechnungsnummer:    NA
    Marktgasse 8                        Rechnungsdatum:     04.03.2026
    37073 Göttingen                     Ihre Bestellung:    PO-5120
                                        Fällig am:          03.04.2026
    Rechnung
    Pos.   Artikel-Nr.   Bezeichnung       Menge    Einzelpreis      Betrag\n";

#[test]
fn invoices_are_booked_at_their_own_total_and_other_documents_never() {
    crate::assert_outcomes(include_str!("pages/invoices.txt"), embedded);
}

/// `left` and `right` share the first row.
fn scanned_letter(left: &str, right: &str, fields: &str) -> String {
    let parties = "Alder Joinery Ltd\n2 Forge Lane, York YO1 7HH\nwww.alder-joinery.example";
    let sums = "Shelf    100.00\nSubtotal    100.00\nVAT 20%    20.00\nTotal    £120.00";
    outcome(&scanned(&format!("{left:70}{right}\n{parties}\n\n{fields}\n\n{sums}")))
}

#[test]
fn a_credit_note_is_one_whatever_shares_its_headings_row() {
    for beside in ["", "Unit 4, 37 Forge Way", "Credit limit 500.00"] {
        let fields = "Date: 16 March 2026\nInvoice 8303 of 2 March 2026";
        assert_eq!(scanned_letter("CREDIT NOTE", beside, fields), "2026-03-16 -120.00 GBP", "{beside}");
    }
}

#[test]
fn an_orders_date_does_not_stand_in_for_an_illegible_one() {
    let dated = |date| scanned_letter("INVOICE", "No. 88", &format!("Order date: 9 May 2026\nInvoice date: {date}"));
    assert_eq!([dated("12 May 2026"), dated("12 Moy 2026")], ["2026-05-12 120.00 GBP", "low_confidence"]);
}

#[test]
fn another_document_on_the_form_for_invoices_is_told_by_its_number() {
    let fields = "Invoice no: DU-688\nInvoice date: 16 March 2026";
    let headed = |heading| scanned_letter(heading, "Page 1", fields);
    assert_eq!([headed("Quote DU-112"), headed("Quote DU-688")], ["2026-03-16 120.00 GBP", "not_a_receipt"]);
    for heading in ["Quote 6881", "Delivery note 6881"] {
        let fields = "Number: 6881\nInvoice date: 16 March 2026";
        assert_eq!(scanned_letter(heading, "Page 1", fields), "not_a_receipt", "{heading}");
    }
}

#[test]
fn an_invoice_gives_what_orders_and_payments_need() {
    let body = "
    1      KP-80         Kopierpapier A4   1.000           0,18      180,00
    2      OR-75         Ordner 75 mm     25 Stk           2,80       70,00
                                        Nettobetrag                  250,00
                                        zzgl. 19 % USt.               47,50
                                        Rechnungsbetrag              297,50 €
                                        Anzahlung                   -100,00
                                        Zahlbetrag                   197,50 €
    USt-IdNr. DE811122233               IBAN DE89 3704 0044 0532 0130 00 BIC COBADEFF";
    let found = examined(&embedded(&format!("{HEAD}{body}")));
    assert_eq!(found.reasons, []);
    let d = found.document;
    let texts = [d.vendor, d.buyer, d.number, d.order_number, d.vendor_tax_number, d.ibans.first().cloned()]
        .map(Option::unwrap);
    assert_eq!(
        texts,
        ["Tannhof Papier GmbH", "Morgenrot Handel GmbH", "NA", "PO-5120", "DE811122233", "DE89370400440532013000"]
    );
    assert_eq!((d.kind, d.due_date, d.prepaid, d.tax), (Kind::Invoice, Some(date(2026, 4, 3)), dec!(100), dec!(47.5)));
    let lines: Vec<_> =
        d.lines.iter().map(|l| (l.code.as_deref().unwrap(), l.quantity.unwrap(), l.unit_price.unwrap())).collect();
    assert_eq!(lines, [("KP-80", dec!(1000), dec!(0.18)), ("OR-75", dec!(25), dec!(2.8))]);
    assert!(d.lines_complete && !d.lines_include_tax);
}

#[test]
fn three_hundred_lines_lose_no_row() {
    let row = |n: i32| format!("    {n:<7}A-{n:<12}Ordner                2           1,50        3,00\n");
    let page = |first: i32| format!("{HEAD}{}", (first..first + 50).map(row).collect::<String>());
    let pages: Vec<String> = (1..=300).step_by(50).map(page).collect();
    let found = examined(&embedded(&format!("{}{:>60}{:>15}", pages.join("\u{c}"), "Rechnungsbetrag", "900,00")));
    assert_eq!(found.reasons, []);
    let lines = &found.document.lines;
    assert_eq!((lines.len(), lines.iter().map(|line| line.amount).sum::<Decimal>()), (300, dec!(900)));
    assert!(found.document.lines_complete);
}

#[test]
fn a_large_heading_outweighs_the_captions_of_a_form_for_invoices() {
    let text =
        "Quotation 88\nEschen Tools Ltd\nBill to:\nMorningside Ltd\nInvoice date: 24 March 2026\nTotal    £16.00";
    let mut page = embedded(text);
    assert_eq!(examined(&page).document.kind, Kind::Invoice);
    page.pages[0].rows[0].words.iter_mut().for_each(|word| word.region.top -= word.region.height());
    assert_eq!(examined(&page).document.kind, Kind::Quote);
}

#[test]
fn a_person_in_the_address_window_is_the_buyer_unless_a_company_stands_above() {
    let buyer = |window: &str| {
        let head = "Eschen Tools Ltd\n2 Forge Lane, York YO1 7HH\n\n";
        let body = format!(
            "\n7 Orchard Close\nLeeds LS6 2QT\n\nInvoice 4065\nDate: 24 March 2026\nSaw{gap}£16.00\nTotal{gap}£16.00",
            gap = " ".repeat(60)
        );
        examined(&embedded(&format!("{head}{window}{body}"))).document.buyer
    };
    assert_eq!(buyer("Mrs Ada Thorne").as_deref(), Some("Mrs Ada Thorne"));
    assert_eq!(buyer("Morningside Ltd\nMrs Ada Thorne").as_deref(), Some("Morningside Ltd"));
    assert_eq!(buyer("Morningside Joinery\nMrs Ada Thorne"), None);
}
