//! A model that lies is found out by the page, and one that copies is booked.

use countersign_core::document::Document;
use countersign_core::page::Witness;
use countersign_core::proposal::{Kind, PaymentMethod, Printed, Proposal};
use countersign_core::reason::Code;
use jiff::civil::date;
use proptest::prelude::*;
use proptest::sample::Index;
use rust_decimal::dec;

use super::honest::{GRILL, INVOICE, codes, examined, grill, invoice, line, p, paid, refund};
use crate::seeded;
use countersign_testing::page::{embedded, scanned};

type Lie = (&'static str, fn(&mut Proposal));

fn assert_found_out((honest, witness): (Proposal, Witness), lies: &[Lie]) {
    for (name, lie) in lies {
        let mut proposal = honest.clone();
        lie(&mut proposal);
        let examination = examined(&proposal, &witness);
        assert!(codes(&examination).contains(&Code::Unwitnessed), "{name}: {:?}", examination.reasons);
    }
}

/// Leaves nothing for the arithmetic to object to.
fn only_total(proposal: &mut Proposal, total: &str) {
    (proposal.total, proposal.tip, proposal.change) = (p(total), None, None);
    proposal.payments = paid(PaymentMethod::Cash, total);
}

#[test]
fn the_page_is_the_witness_and_an_honest_model_is_booked() {
    let [grill, invoice, refund] = [grill(), invoice(), refund()].map(|(proposal, page)| examined(&proposal, &page));
    for examination in [&grill, &invoice, &refund] {
        assert_eq!(examination.reasons, []);
    }
    let summary = |d: &Document| (d.money().unwrap().to_string(), d.date.unwrap(), d.tax, d.paid);
    assert_eq!(summary(&grill.document), ("50.20 USD".into(), date(2026, 3, 5), dec!(3.20), dec!(50.20)));
    assert_eq!(summary(&invoice.document), ("297.50 EUR".into(), date(2026, 3, 4), dec!(47.50), dec!(0)));
    assert_eq!(summary(&refund.document), ("-24.00 GBP".into(), date(2026, 3, 13), dec!(-4), dec!(-24)));
    assert_eq!(invoice.document.due_date, Some(date(2026, 4, 3)));
    assert_eq!(invoice.document.ibans, ["DE89370400440532013000"]);
}

#[test]
fn an_honest_model_may_spell_things_its_own_way() {
    let (honest, witness) = grill();
    let mut proposal = honest.clone();
    (proposal.seller.name, proposal.number) = (p("LARKSPUR GRILL"), p("#0041877"));
    (proposal.date, proposal.time) = (p("2026-03-05"), p("7:24 PM"));
    (proposal.currency, proposal.total, proposal.kind) = (p("USD"), p("50.2"), Kind::Invoice);
    let examination = examined(&proposal, &witness);
    assert_eq!(examination.reasons, []);
    assert_eq!(deciding(examination.document), deciding(examined(&honest, &witness).document));
}

#[test]
fn the_page_is_the_witness_of_a_receipt() {
    assert_found_out(
        grill(),
        &[
            ("the cash as the total", |r| only_total(r, "60.00")),
            ("the subtotal as the total", |r| only_total(r, "40.00")),
            ("the tip left out", |r| only_total(r, "43.20")),
            ("an item as the total", |r| only_total(r, "21.50")),
            ("a purchase as a refund", |r| r.kind = Kind::CreditNote),
            ("a minus added", |r| r.total = p("-50.20")),
            ("a shifted date", |r| r.date = p("03/06/2026")),
            ("day and month swapped", |r| r.date = p("2026-05-03")),
            ("the coupon's date", |r| r.date = p("04/30/2026")),
            ("a digit of the number", |r| r.number = p("0041878")),
            ("part of the number", |r| r.number = p("41877")),
            ("the postcode as the number", |r| r.number = p("45402")),
            ("no number", |r| r.number = None),
            ("another time", |r| r.time = p("12:24")),
            ("no time", |r| r.time = None),
            ("another currency", |r| r.currency = p("MXN")),
            ("another country", |r| r.seller.country = p("CA")),
            ("another vendor", |r| r.seller.name = p("Harbour Hotel")),
            ("a dish as the vendor", |r| r.seller.name = p("Barley risotto")),
            ("the tip as tax", |r| r.taxes[0].amount = p("7.00")),
            ("no tax rate", |r| r.taxes[0].percent = None),
            ("no subtotal", |r| r.subtotal = None),
            ("a made-up receipt that adds up", |r| {
                (r.lines, r.subtotal) = (vec![line("Trout", "100.00")], p("100.00"));
                r.taxes[0].amount = p("8.00");
                only_total(r, "108.00");
            }),
        ],
    );
}

#[test]
fn the_page_is_the_witness_of_an_invoice() {
    assert_found_out(
        invoice(),
        &[
            ("the net amount as the total", |r| (r.total, r.taxes[0].amount) = (p("250,00"), None)),
            ("the due date as the date", |r| r.date = p("03.04.2026")),
            ("the date as the due date", |r| r.due_date = p("04.03.2026")),
            ("the buyer as the vendor", |r| std::mem::swap(&mut r.seller.name, &mut r.buyer.name)),
            ("another buyer", |r| r.buyer.name = p("Abendrot AG")),
            ("the order as the number", |r| r.number = p("PO-5120")),
            ("no order", |r| r.order_number = None),
            ("another order", |r| r.order_number = p("PO-5121")),
            ("another account", |r| r.iban = p("GB82 WEST 1234 5698 7654 32")),
            ("no account", |r| r.iban = None),
            ("another tax number", |r| r.seller.tax_number = p("FR40303265045")),
            ("called paid", |r| r.payments = paid(PaymentMethod::Card, "297,50")),
            ("another quantity and price", |r| (r.lines[0].quantity, r.lines[0].unit_price) = (p("36"), p("5,00"))),
            ("another item", |r| r.lines[0].code = p("KP-90")),
        ],
    );
}

#[test]
fn the_page_is_the_witness_of_a_refund() {
    assert_found_out(refund(), &[("the minus dropped", |r| r.total = p("£24.00"))]);
    let (proposal, _) = invoice();
    let credit_note = embedded(&INVOICE.replace("    Rechnung\n", "    Gutschrift\n"));
    assert_eq!(codes(&examined(&proposal, &credit_note)), [Code::Unwitnessed]);
    let honest = examined(&Proposal { kind: Kind::CreditNote, ..proposal }, &credit_note);
    assert_eq!((honest.document.total, honest.reasons), (Some(dec!(-297.50)), vec![]));
}

#[test]
fn the_page_is_the_witness_of_what_the_file_is() {
    let (proposal, _) = invoice();
    for title in
        ["Lieferschein", "Angebot", "Proforma-Rechnung", "Zahlungserinnerung", "Letzte Mahnung", "1st Reminder"]
    {
        let page = embedded(&INVOICE.replace("    Rechnung\n", &format!("    {title}\n")));
        assert_eq!(codes(&examined(&proposal, &page)), [Code::NotAReceipt], "{title}");
    }
    let (proposal, _) = grill();
    let two = scanned(&format!("{GRILL}\n{}", GRILL.replace("0041877", "0052310")));
    assert_eq!(codes(&examined(&proposal, &two)), [Code::SeveralDocuments]);
}

/// Every printed field that a model fills in.
fn fields(r: &mut Proposal) -> Vec<&mut Option<Printed>> {
    let mut fields = vec![&mut r.number, &mut r.order_number, &mut r.date, &mut r.time, &mut r.due_date, &mut r.iban];
    fields.extend([&mut r.currency, &mut r.subtotal, &mut r.tax_total, &mut r.tip, &mut r.total, &mut r.prepaid]);
    fields.extend([&mut r.amount_due, &mut r.change, &mut r.seller.name, &mut r.seller.country, &mut r.buyer.name]);
    fields.extend(r.taxes.iter_mut().flat_map(|tax| [&mut tax.percent, &mut tax.amount]));
    fields
}

/// The document without what may differ between two true readings.
fn deciding(document: Document) -> Document {
    let key = |name: Option<String>| name.map(|name| countersign_core::names::vendor_key(&name));
    Document { vendor: key(document.vendor), buyer: key(document.buyer), ..document }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, ..seeded() })]

    #[test]
    fn the_page_is_the_witness_whichever_field_is_changed(which: Index, field: Index, change in 0..4, pick: Index, digit in 0u32..10) {
        let (honest, witness) = which.get(&[grill, invoice, refund])();
        let mut proposal = honest.clone();
        let mut fields = fields(&mut proposal);
        let at = field.index(fields.len());
        let field = &mut fields[at];
        let words: Vec<_> = witness.rows().flat_map(|row| &row.words).filter(|w| w.text.contains(char::is_numeric)).collect();
        **field = match change {
            0 => None,
            1 => p(&pick.get(&words).text),
            2 => p(pick.get::<&str>(&["CHF", "JP", "Nightjar Hotel", "-1.00", "2025-12-31", "23:59"])),
            _ => field.take().and_then(|printed| {
                let digits: Vec<usize> = printed.text.match_indices(char::is_numeric).map(|(at, _)| at).collect();
                let mut text = printed.text;
                if !digits.is_empty() {
                    text.replace_range(*pick.get(&digits)..=*pick.get(&digits), &digit.to_string());
                }
                p(&text)
            }),
        };
        let changed = field.clone();
        let examination = examined(&proposal, &witness);
        if examination.reasons.is_empty() {
            let truth = examined(&honest, &witness).document;
            prop_assert_eq!(deciding(examination.document), deciding(truth), "field {} as {:?}", at, changed);
        }
    }
}
