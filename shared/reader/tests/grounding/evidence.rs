//! Doubt, tax rates, and the evidence for a currency and a date.

use countersign_core::proposal::{Origin, Party, Proposal};
use countersign_core::reason::Code;
use countersign_rules::examine::examine;
use countersign_rules::facts::ConfirmedVendor;
use jiff::civil::date;
use rust_decimal::dec;

use super::honest::{GRILL, INVOICE, codes, examined, grill, invoice, p};
use crate::grounded;
use countersign_rules::corrections::Corrections;
use countersign_testing::page::{embedded, scanned};

fn kiosk(address: &str, day: &str) -> (Proposal, countersign_core::page::Witness) {
    let proposal = Proposal {
        origin: Origin::Model,
        seller: Party { name: p("Puffin Kiosk"), ..Party::default() },
        date: p(day),
        total: p("$4.50"),
        ..Proposal::default()
    };
    (proposal, scanned(&format!("Puffin Kiosk\n{address}\n{day}\n\nTea    4.50\nTotal    $4.50")))
}

#[test]
fn an_address_or_a_telephone_number_settles_the_dollar_and_the_date() {
    for (address, currency, month) in [
        ("7 Elm Street, Salem, OR 97301", "USD", 2),
        ("(503) 555-0142", "USD", 2),
        ("7 Elm Street, Sydney NSW 2000", "AUD", 3),
        ("7 Elm Street, Singapore 238801", "SGD", 3),
        ("Tel +64 9 555 0142", "NZD", 3),
    ] {
        let (proposal, witness) = kiosk(address, "02/03/2026");
        let found = examined(&proposal, &witness);
        assert_eq!(found.reasons, [], "{address}");
        assert_eq!(
            (found.document.currency.unwrap().as_str(), found.document.date.unwrap().month()),
            (currency, month)
        );
    }
}

#[test]
fn two_readings_are_never_guessed() {
    let (proposal, witness) = kiosk("7 Elm Street", "02/03/2026");
    assert_eq!(codes(&examined(&proposal, &witness)), [Code::AmbiguousDate, Code::AmbiguousCurrency]);
    let (proposal, witness) = kiosk("7 Elm Street, Toronto ON M5H 1K4", "02/03/2026");
    let in_canada = examined(&proposal, &witness);
    assert_eq!(codes(&in_canada), [Code::AmbiguousDate]);
    assert_eq!(in_canada.document.possible_dates, [date(2026, 2, 3), date(2026, 3, 2)]);
}

#[test]
fn a_models_word_is_no_evidence() {
    let (mut proposal, witness) = kiosk("7 Elm Street", "02/03/2026");
    (proposal.currency, proposal.seller.country, proposal.date) = (p("USD"), p("US"), p("2026-02-03"));
    assert_eq!(codes(&examined(&proposal, &witness)), [Code::AmbiguousDate, Code::AmbiguousCurrency]);
}

#[test]
fn what_a_reviewer_confirmed_is_evidence_where_the_page_has_none() {
    let confirmed = ConfirmedVendor { country: "AU".parse().ok(), currency: "AUD".parse().ok(), ..Default::default() };
    for (address, currency, day) in
        [("7 Elm Street", "AUD", date(2026, 3, 2)), ("Salem, OR 97301", "USD", date(2026, 2, 3))]
    {
        let (proposal, witness) = kiosk(address, "02/03/2026");
        let found = examine(&grounded(&proposal, &witness), &Corrections::default(), &confirmed);
        assert_eq!(found.reasons, []);
        assert_eq!((found.document.currency.unwrap().as_str(), found.document.date), (currency, Some(day)));
    }
}

#[test]
fn a_reviewers_correction_needs_no_witness() {
    let (proposal, witness) = kiosk("7 Elm Street", "02/03/2026");
    let corrections = Corrections {
        total: Some(dec!(1.250)),
        date: Some(date(2026, 1, 9)),
        currency: "KWD".parse().ok(),
        vendor: Some("Auk Kiosk".into()),
        country: "KW".parse().ok(),
        ..Corrections::default()
    };
    let found = examine(&grounded(&proposal, &witness), &corrections, &ConfirmedVendor::default());
    assert_eq!(found.reasons, []);
    assert_eq!((found.document.total, found.document.date), (Some(dec!(1.25)), Some(date(2026, 1, 9))));
}

#[test]
fn doubt_only_adds_scrutiny() {
    let (proposal, witness) = grill();
    let doubting = Proposal { doubts: vec!["The paper is torn.".into()], ..proposal.clone() };
    assert_eq!(codes(&examined(&doubting, &witness)), [Code::LowConfidence]);
    let faint_date = scanned(&GRILL.replace("03/05/2026 ", "03/05/2026?"));
    assert_eq!(codes(&examined(&proposal, &faint_date)), [Code::LowConfidence]);
    let (proposal, _) = kiosk("Salem, OR 97301", "02/03/2026");
    let unproved = "Puffin Kiosk\nSalem, OR 97301\n02/03/2026\nTotal    $4.50";
    assert_eq!(codes(&examined(&proposal, &scanned(unproved))), [Code::LowConfidence]);
    assert_eq!(codes(&examined(&proposal, &embedded(unproved))), []);
}

#[test]
fn a_tax_rate_must_have_applied_on_the_day() {
    let (mut proposal, _) = invoice();
    (proposal.date, proposal.due_date) = (p("04.09.2020"), None);
    let found = examined(&proposal, &embedded(&INVOICE.replace("04.03.2026", "04.09.2020")));
    assert_eq!(codes(&found), [Code::TaxRate]);
    assert_eq!(found.reasons[0].to_string(), "19% was no tax rate in DE on 2020-09-04.");
}

#[test]
fn missing_fields_are_named_and_no_total_is_derived() {
    let (proposal, witness) = grill();
    let found = examined(&Proposal { total: None, date: None, seller: Party::default(), ..proposal }, &witness);
    assert_eq!(found.reasons.iter().filter(|reason| reason.code() == Code::MissingField).count(), 3);
    assert_eq!((found.document.total, found.document.number.as_deref()), (None, Some("0041877")));
}
