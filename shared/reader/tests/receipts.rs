//! Which row of a receipt is its total.

use countersign_core::page::Witness;
use countersign_core::reason::Code;
use countersign_reader::Reader;

use crate::page::scanned;

pub fn at_the_till(rows: &str) -> Witness {
    scanned(&format!("Sandpiper Hardware\n52 Quarry Street, Dayton, OH 45402\n03/16/2026 12:41\n\n{rows}"))
}

#[test]
fn the_total_is_what_the_purchase_cost() {
    crate::assert_outcomes(include_str!("pages/receipts.txt"), at_the_till);
}

#[test]
fn every_field_has_the_box_that_it_was_read_from() {
    let page =
        at_the_till("Receipt No: 0042\nRope    14.00\nTax 5%    0.70\nTotal    $14.70\nCash    20.00\nChange    5.30");
    let read = crate::proposed(&page);
    let (tax, cash) = (read.taxes[0].amount.clone(), Some(read.payments[0].amount.clone()));
    let fields = [read.seller.name, read.number, read.date, read.time, read.total, read.change, tax, cash];
    let texts = ["Sandpiper Hardware", "0042", "03/16/2026", "12:41", "14.70", "5.30", "0.70", "20.00"];
    for (field, text) in fields.into_iter().zip(texts) {
        let printed = field.unwrap();
        let region = printed.region.unwrap();
        let inside = page.rows().flat_map(|row| &row.words).filter(|word| word.region.union(region) == region);
        let inside: Vec<&str> = inside.map(|word| word.text.trim_start_matches('$')).collect();
        assert_eq!((printed.text.as_str(), inside.join(" ").as_str()), (text, text));
    }
}

#[test]
fn a_smudge_rivals_no_clear_date_and_a_meal_is_dated_by_its_start() {
    let outcome = |dates: &str| {
        crate::outcome(&scanned(&format!("Sandpiper Hardware\nDayton, OH 45402\n{dates}\nTotal  9.00\nVisa  9.00")))
    };
    assert_eq!(outcome("03/16/2026 12:41\n03/18/2026? 12:41"), "2026-03-16 9.00 USD");
    assert_eq!(outcome("03/16/2026 12:41\n03/18/2026 12:41"), "low_confidence");
    assert_eq!(
        outcome("Start time: 03/16/2026 12:41\nSoup  7.50\nSubtotal  7.50\nService charge 20%  1.50"),
        "2026-03-16 9.00 USD"
    );
    assert_eq!(outcome("Start time: 03/16/2026 12:41"), "missing_field");
}

#[test]
fn a_file_with_no_reading_at_all_lacks_its_fields() {
    let reader = Reader::builtin();
    let extraction = reader.extract(&reader.survey(&Witness::default()), &[]);
    let reasons = crate::uncorrected(&extraction).reasons;
    assert!(reasons.iter().any(|reason| reason.code() == Code::MissingField));
}

#[test]
fn a_faint_date_names_what_else_it_may_be() {
    let reasons = |date: &str| -> Vec<String> {
        let page = scanned(&format!("Sandpiper Hardware\nDayton, OH 45402\n{date}\nTotal  9.00\nVisa  9.00"));
        crate::examined(&page).reasons.iter().map(ToString::to_string).collect()
    };
    assert_eq!(
        reasons("03/16/2026?03/18/2026?08/16/2026"),
        ["The date \"03/16/2026\" is not printed clearly, and may be 18 March 2026 or 16 August 2026."]
    );
    assert_eq!(
        reasons("06/03/18?00/03/18?08/03/18"),
        ["The date \"06/03/18\" is not printed clearly, and may be 3 August 2018."]
    );
}
