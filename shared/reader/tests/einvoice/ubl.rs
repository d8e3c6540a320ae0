//! UBL, value by value.

use countersign_core::proposal::{Kind, Origin};

use super::{UBL, edited, read, signed, texts, without};

#[test]
fn the_heading_and_both_parties_are_read() {
    let p = read(UBL);
    assert_eq!((p.origin, p.kind, p.several, p.doubts.len()), (Origin::EInvoice, Kind::Invoice, false, 0));
    assert_eq!(
        texts([&p.number, &p.order_number, &p.date, &p.due_date, &p.currency, &p.iban]),
        ["0042", "PO-118", "2026-03-04", "2026-04-03", "EUR", "DE89370400440532013000"]
    );
    assert_eq!(
        texts([&p.seller.name, &p.seller.address, &p.seller.tax_number, &p.seller.country]),
        ["Möwe Papier & Druck GmbH", "Am Speicher 4, 23552, Lübeck", "DE123456788", "DE"]
    );
    assert_eq!(texts([&p.buyer.name, &p.buyer.country]), ["Talgrund Werkstatt KG", "AT"]);
}

#[test]
fn the_total_is_the_cost_after_rounding_and_before_the_deposit() {
    let p = read(UBL);
    assert_eq!(
        texts([&p.subtotal, &p.net_total, &p.total_before_rounding, &p.rounding, &p.total, &p.prepaid, &p.amount_due]),
        ["137.60", "142.60", "164.58", "0.02", "164.60", "50.00", "114.60"]
    );
    assert_eq!(signed(&p.adjustments), ["-4.00 Loyalty", "+9.00 Freight"]);
}

#[test]
fn the_payable_amount_stands_for_a_missing_total_only_without_a_deposit() {
    let no_total = edited(UBL, &[(">164.58<", "><")]);
    assert_eq!(read(&no_total).total, None);
    assert_eq!(texts([&read(&edited(&no_total, &[(">50.00<", ">0<")])).total]), ["114.60"]);
}

#[test]
fn tax_in_a_second_currency_is_left_out() {
    let p = read(UBL);
    let taxes: Vec<_> = p.taxes.iter().map(|tax| texts([&tax.percent, &tax.base, &tax.amount])).collect();
    assert_eq!(taxes, [["19", "100.00", "19.00"], ["7", "42.60", "2.98"]]);
    assert_eq!(texts([&p.tax_total]), ["21.98"]);
}

#[test]
fn sub_lines_and_allowances_within_a_price_do_not_count_twice() {
    let p = read(UBL);
    let [first, second] = &p.lines[..] else { panic!("{:?}", p.lines) };
    assert_eq!(
        texts([&first.code, &first.description, &first.quantity, &first.unit_price, &first.base_quantity]),
        ["EN-5", "Envelopes C5", "2500", "4.00", "100"]
    );
    assert_eq!(signed(&first.adjustments), ["-5.00 Allowance"]);
    assert_eq!(texts([&first.tax_percent, &second.tax_percent]), ["19", "7"]);
    assert_eq!([&first.amount.text, &second.amount.text], ["95.00", "42.60"]);
    assert!(p.lines_complete);
}

#[test]
fn a_negative_allowance_is_a_charge() {
    let p = read(&edited(UBL, &[(">4.00</b:Amount>", ">-4.00</b:Amount>")]));
    assert_eq!(signed(&p.adjustments), ["+4.00 Loyalty", "+9.00 Freight"]);
}

#[test]
fn an_invoice_of_300_lines_keeps_every_line_in_order() {
    let line = |n| format!("<a:InvoiceLine><b:LineExtensionAmount>{n}.50</b:LineExtensionAmount></a:InvoiceLine>");
    let lines: String = (1..=300).map(line).collect();
    let p = read(&edited(&without(UBL, "a:InvoiceLine"), &[("</Invoice>", &format!("{lines}</Invoice>"))]));
    assert!(p.lines.into_iter().map(|line| line.amount.text).eq((1..=300).map(|n| format!("{n}.50"))));
}

#[test]
fn na_is_an_invoice_number_but_no_order_number() {
    let p = read(&edited(UBL, &[(">0042<", ">NA<"), (">PO-118<", ">NA<")]));
    assert_eq!(texts([&p.number, &p.order_number]), ["NA", ""]);
}

#[test]
fn a_credit_note_has_its_lines_and_no_account_to_pay_into() {
    let p = read(&edited(UBL, &[("InvoicedQ", "CreditedQ"), ("Invoice", "CreditNote"), (">380<", ">381<")]));
    assert_eq!((p.kind, p.doubts.len(), p.iban), (Kind::CreditNote, 0, None));
    assert_eq!(texts([&p.total, &p.lines[0].quantity]), ["164.60", "2500"]);
}

#[test]
fn the_type_code_and_the_root_give_the_kind() {
    for (code, kind) in [("381", Kind::CreditNote), ("325", Kind::ProForma), ("386", Kind::Invoice)] {
        assert_eq!(read(&edited(UBL, &[(">380<", &format!(">{code}<"))])).kind, kind);
    }
    for (root, kind) in [
        ("Order", Kind::Other),
        ("DespatchAdvice", Kind::DeliveryNote),
        ("Quotation", Kind::Quote),
        ("Reminder", Kind::Reminder),
        ("Statement", Kind::Statement),
    ] {
        let xml = edited(UBL, &[("<Invoice ", &format!("<{root} ")), ("</Invoice>", &format!("</{root}>"))]);
        assert_eq!(read(&xml).kind, kind);
    }
}

#[test]
fn what_could_be_booked_twice_or_the_wrong_way_is_doubted() {
    for (edits, doubt) in [
        (&[(">380<", ">384<")][..], "corrected invoice"),
        (&[(">380<", ">220<")], "type code 220"),
        (&[(">380<", ">381<"), (">164.58<", ">-164.58<")], "a refund or a charge"),
        (&[("Invoice", "CreditNote")], "type code 380 is an invoice's"),
    ] {
        let doubts = read(&edited(UBL, edits)).doubts;
        assert!(matches!(&doubts[..], [only] if only.contains(doubt)), "{doubts:?}");
    }
    assert!(read(&edited(UBL, &[(">380<", ">384<"), (">164.58<", ">-164.58<")])).doubts.is_empty());
}

#[test]
fn a_peppol_envelope_is_opened() {
    let invoice = UBL.split_once("?>").unwrap().1;
    let envelope = |payload: &str| {
        format!("<StandardBusinessDocument><StandardBusinessDocumentHeader/>{payload}</StandardBusinessDocument>")
    };
    assert_eq!(read(&envelope(invoice)), read(UBL));
    assert!(read(&envelope(&invoice.repeat(2))).several);
}

#[test]
fn other_ways_to_save_the_file_read_the_same() {
    let utf16 = |xml: String| format!("\u{feff}{xml}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = |xml: String| xml.chars().map(|c| u8::try_from(c).unwrap()).collect();
    let files: [Vec<u8>; 7] = [
        format!("\u{feff}{}", UBL.replace('\n', "\r\n")).into(),
        format!("\n\n{UBL}").into(),
        utf16(edited(UBL, &[("UTF-8", "UTF-16")])),
        edited(UBL, &[("UTF-8", "utf-16")]).into(),
        latin1(edited(UBL, &[("UTF-8", "ISO-8859-1")])),
        edited(UBL, &[(">164.58<", "> +16<!-- c -->4.58\n<"), (">0042<", "><![CDATA[0042]]><")]).into(),
        edited(UBL, &[("2026-03-04", "2026-03-04+13:00"), ("2026-04-03", "2026-04-03T23:30:00Z")]).into(),
    ];
    for (index, file) in files.iter().enumerate() {
        assert_eq!(countersign_reader::einvoice::read(file), Ok(read(UBL)), "file {index}");
    }
}
