//! What ties a page to other papers of its purchase, and to its vendor's accounts. No reader can hide it.

use countersign_core::document::Document;
use countersign_core::proposal::{Origin, Proposal};
use countersign_core::reason::Code;
use countersign_reader::einvoice;
use countersign_testing::page::embedded;
use rust_decimal::dec;

use super::honest::{INVOICE, codes, examined, invoice, p};

const GERMAN: &str = "DE89370400440532013000";
const BRITISH: &str = "GB82WEST12345698765432";
const DUTCH: &str = "NL91ABNA0417164300";

fn letter(heading: &str) -> String {
    format!(
        "Bluebird Shelving Ltd\n2 Forge Lane, York YO1 7HH\n\nBill to\nExample Trading Ltd\n9 High Street\n\n\n\
         {heading}\nDate: 15 March 2026\nShelves    £132.00\nTotal    £132.00\nPaid by Visa    £132.00"
    )
}

fn numbers(page: &str) -> Vec<String> {
    let Document { number, other_numbers, .. } = crate::examined(&embedded(page)).document;
    number.into_iter().chain(other_numbers).collect()
}

#[test]
fn a_payment_receipt_gives_the_number_of_its_invoice() {
    for wording in [
        "Invoice number: BS-2041",
        "Invoice #BS-2041",
        "Invoice ref: BS-2041",
        "Invoice paid: BS-2041",
        "Payment for invoice BS-2041",
        "Thank you for your payment of invoice no. BS-2041 of 3 March 2026.",
        "Zahlung zu Rechnung Nr. BS-2041",
        "Règlement de la facture n° BS-2041",
        "Invoice number\nBS-2041",
    ] {
        let page = letter(&format!("Receipt\nReceipt number: R-9021\n{wording}"));
        assert_eq!(numbers(&page), ["R-9021", "BS-2041"], "{wording}");
    }
}

#[test]
fn the_number_of_another_purchase_is_not_claimed() {
    for heading in [
        "Credit note\nCredit note number: X-7007\nInvoice number: BS-2041",
        "Invoice\nInvoice number: X-7007\nReplaces invoice BS-2041",
        "Invoice\nInvoice number: X-7007\nInvoice BS-2041",
        "Receipt\nReceipt number: X-7007\nPrevious invoice: BS-2041",
        "Receipt\nReceipt number: X-7007\nDeposit invoice BS-2041",
        "Receipt\nReceipt number: X-7007\nOrder number: BS-2041",
    ] {
        assert_eq!(numbers(&letter(heading)), ["X-7007"], "{heading}");
    }
}

#[test]
fn at_most_three_other_numbers_are_kept() {
    let invoices: String = (1..6).map(|n| format!("\nPayment for invoice BS-204{n}")).collect();
    assert_eq!(numbers(&letter(&format!("Receipt\nReceipt number: R-9021{invoices}"))).len(), 4);
}

#[test]
fn the_tip_is_the_one_within_the_total_whatever_a_model_says() {
    let slip = |rows| embedded(&format!("The Linden Grill\n4 Minster Yard, York YO1 7JN\n13/03/2026 20:15\n{rows}"));
    let tipped = slip("VISA ****1111\nAmount    £40.00\nTip    £6.00\nTotal    £46.00");
    assert_eq!(crate::examined(&tipped).document.tip, dec!(6));
    let silent = Proposal { origin: Origin::Model, total: p("£46.00"), ..Proposal::default() };
    assert_eq!(examined(&silent, &tipped).document.tip, dec!(6));
    let suggested = slip("Soup    £40.00\nTotal    £40.00\nSuggested tip 15%    £6.00\nCard    £40.00");
    assert_eq!(crate::examined(&suggested).document.tip, dec!(0));
}

#[test]
fn every_account_on_an_invoice_counts() {
    let page = embedded(&format!("{INVOICE}\n    Neue Bankverbindung: IBAN GB82 WEST 1234 5698 7654 32"));
    for found in [crate::examined(&page), examined(&invoice().0, &page)] {
        assert_eq!((found.document.ibans, found.reasons), (vec![GERMAN.to_owned(), BRITISH.to_owned()], vec![]));
    }
    let till = format!("Puffin Kiosk\n16.03.2026\nTee    4,50\nSumme    4,50 €\nKarte    4,50\nIBAN {GERMAN}");
    assert!(crate::examined(&embedded(&till)).document.ibans.is_empty());
}

#[test]
fn a_hybrid_pdf_has_the_accounts_of_its_xml_and_of_its_page() {
    let account = |iban| {
        format!(
            "<cac:PaymentMeans><cac:PayeeFinancialAccount><cbc:ID>{iban}</cbc:ID></cac:PayeeFinancialAccount></cac:PaymentMeans>"
        )
    };
    let xml = format!(
        r#"<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2" xmlns:cac="urn:a" xmlns:cbc="urn:b">
        <cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>{}{}</Invoice>"#,
        account(BRITISH),
        account(DUTCH)
    );
    let proposal = einvoice::attached(&[b"<other/>".to_vec(), xml.into_bytes()]).unwrap();
    assert_eq!(examined(&proposal, &embedded(INVOICE)).document.ibans, [BRITISH, DUTCH, GERMAN]);
}

#[test]
fn an_account_cannot_hide_behind_a_long_list() {
    let iban = |n: u128| format!("\nIBAN DE{:02}{n:018}", 98 - (n * 1_000_000 + 131_400) % 97);
    let page = embedded(&format!("{INVOICE}{}", (1..30).map(iban).collect::<String>()));
    assert_eq!(codes(&crate::examined(&page)), [Code::LowConfidence]);
}
