//! Bad values, bad files and the limits.

use countersign_reader::einvoice::EInvoiceError;
use countersign_reader::einvoice::limits::*;

use super::{CII, UBL, edited, read};

fn refusal(xml: impl AsRef<[u8]>) -> EInvoiceError {
    countersign_reader::einvoice::read(xml.as_ref()).unwrap_err()
}

fn with(extra: &str) -> String {
    edited(UBL, &[("</Invoice>", &format!("{extra}</Invoice>"))])
}

#[test]
fn a_bad_value_is_left_out_and_named_with_its_line() {
    let p = read(&edited(UBL, &[(">164.58<", ">164,58<")]));
    assert_eq!(p.total, None);
    assert_eq!(
        p.doubts,
        ["In line 41 of the XML, TaxInclusiveAmount \"164,58\" is not a number written like 1234.50."]
    );
    assert_eq!(p.seller, read(UBL).seller);
}

#[test]
fn no_bad_value_passes_in_silence() {
    for (xml, old, new, complaint) in [
        (UBL, ">164.58<", ">1_64.58<", "not a number"),
        (UBL, ">164.58<", ">1.6458E2<", "not a number"),
        (UBL, ">164.58<", ">164.58-<", "not a number"),
        (UBL, ">2500<", ">79228162514264337593543950335<", "too large"),
        (UBL, "\"EUR\">164.58", "\"USD\">164.58", "not in the invoice's currency"),
        (UBL, "2026-03-04", "04/03/2026", "not a date"),
        (UBL, "2026-03-04", "2026-02-30", "not a date"),
        (UBL, "2026-03-04", "2026-03-041", "not a date"),
        (UBL, "<b:DueDate>", "<b:IssueDate>2026-03-05</b:IssueDate><b:DueDate>", "contradicts"),
        (UBL, "<b:ChargeIndicator>true</b:ChargeIndicator>", "", "whether it is a charge"),
        (CII, "20260304", "202603", "not a date"),
    ] {
        let doubts = read(&edited(xml, &[(old, new)])).doubts;
        assert!(matches!(&doubts[..], [only] if only.contains(complaint)), "{new}: {doubts:?}");
    }
}

#[test]
fn xml_about_something_else_is_told_from_damaged_xml() {
    for foreign in ["<timesheet><Invoice/></timesheet>", "<Invoice xmlns='urn:another-format'/>"] {
        assert!(matches!(refusal(foreign), EInvoiceError::NotAnInvoice(_)));
    }
    for damaged in [&b""[..], b"total 12.00", b"<a>\xff</a>", &UBL.as_bytes()[..UBL.len() / 2]] {
        assert!(matches!(refusal(damaged), EInvoiceError::Malformed(_)));
    }
}

#[test]
fn a_doctype_is_refused_before_any_entity_is_read() {
    for doctype in ["<!DOCTYPE Invoice>", "<!DOCTYPE Invoice [<!ENTITY name SYSTEM 'name.txt'>]>"] {
        assert_eq!(refusal(edited(UBL, &[("<Invoice ", &format!("{doctype}<Invoice "))])), EInvoiceError::Doctype);
    }
}

#[test]
fn each_limit_is_named_when_it_is_passed() {
    let line = "<a:InvoiceLine><b:LineExtensionAmount>1</b:LineExtensionAmount></a:InvoiceLine>";
    let charge =
        "<a:AllowanceCharge><b:ChargeIndicator>1</b:ChargeIndicator><b:Amount>1</b:Amount></a:AllowanceCharge>";
    let attributes: String = (0..MAX_NESTED_ATTRIBUTES).map(|n| format!(" xmlns:n{n}='urn:{n}'")).collect();
    let taxes = "<a:TaxSubtotal/>".repeat(MAX_TAX_RATES);
    for (xml, expected) in [
        (with(&" ".repeat(MAX_BYTES)), MAX_BYTES),
        (with(&"<x>".repeat(1_000_000)), MAX_DEPTH_LEVELS),
        (with(&"<x/>".repeat(MAX_NODES)), MAX_NODES),
        (with(&format!("<x{attributes}/>")), MAX_NESTED_ATTRIBUTES),
        (with(&line.repeat(MAX_LINES - 1)), MAX_LINES),
        (with(&charge.repeat(MAX_ADJUSTMENTS)), MAX_ADJUSTMENTS),
        (edited(UBL, &[("21.98</b:TaxAmount>", &format!("21.98</b:TaxAmount>{taxes}"))]), MAX_TAX_RATES),
    ] {
        assert!(matches!(refusal(xml), EInvoiceError::PastLimit { limit, .. } if limit == expected), "{expected}");
    }
    assert_eq!(read(&with(&line.repeat(MAX_LINES - 2))).lines.len(), MAX_LINES);
}

#[test]
fn an_endless_name_is_cut() {
    let p = read(&edited(UBL, &[("Talgrund", &"ö".repeat(100_000))]));
    assert_eq!(p.buyer.name.unwrap().text, "ö".repeat(MAX_TEXT_CHARS));
}
