use countersign_core::bill::Period;
use countersign_core::document::Document;
use countersign_core::proposal::{Origin, Printed, PrintedBill, PrintedService, Proposal};
use countersign_core::reason::Code;
use countersign_telecom::{Audit, period};
use jiff::civil::date;
use rust_decimal::dec;

use super::cases::{charge, contract};
use crate::steps::{audit_page, witness};

const PAGE: &str = "
Account   4402-1187          Period   Feb 1 - Feb 28, 2026          Issued   Mar 3, 2026
Subtotal                                     92.00
Tax                                           9.20
Line 303-555-0140
    Work 10GB                                40.00
    Cloud storage (one-time)                  9.00
    Data used: 5.7 GB of 10 GB       Voice used: 486 min
    Line total                               49.00
=== page
Number           Plan fee    Minutes    Data (MB)
303-555-0141        43.00         12        7,000
";

fn proposed() -> PrintedBill {
    let service = |number: &str, charges: &[(&str, &str)], data: &str, minutes: &str| PrintedService {
        number: Printed::new(number),
        charges: charges.iter().map(charge).collect(),
        data_used: Some(Printed::new(data)),
        minutes_used: Some(Printed::new(minutes)),
        total: None,
    };
    PrintedBill {
        period_start: Some(Printed::new("Feb 1")),
        period_end: Some(Printed::new("Feb 28, 2026")),
        subtotal: Some(Printed::new("92.00")),
        services: vec![
            service("303-555-0140", &[("Work 10GB", "40.00"), ("Cloud storage", "9.00")], "5.7 GB", "486 min"),
            service("303-555-0141", &[("Plan fee", "43.00")], "7,000", "12"),
        ],
        ..PrintedBill::default()
    }
}

fn read(origin: Origin, change: impl FnOnce(&mut PrintedBill)) -> Result<Audit, Vec<Code>> {
    let mut bill = proposed();
    change(&mut bill);
    let contract = contract("plan = \"Work 10GB\"\n[[lines]]\nnumber = \"303-555-0141\"\nplan = \"Work 10GB\"");
    let document = Document { total: Some(dec!(101.20)), tax: dec!(9.20), ..Document::default() };
    let proposal = Proposal { origin, bill: Some(bill), ..Proposal::default() };
    let audited = audit_page(&proposal, &witness(PAGE), &document, contract);
    audited.map_err(|reasons| reasons.iter().map(|reason| reason.code()).collect())
}

fn refusal(change: impl FnOnce(&mut PrintedBill)) -> Code {
    read(Origin::Model, change).unwrap_err()[0]
}

#[test]
fn a_models_bill_takes_its_pages_units_and_descriptions_from_the_page() {
    let audit = read(Origin::Model, |bill| bill.services[0].data_used = Some(Printed::new("5.7 MB"))).unwrap();
    let [first, second] = &audit.bill.services[..] else { panic!("two lines") };
    assert_eq!(first.charges[1].description, "Cloud storage (one-time)");
    assert_eq!((first.usage.data_mb, first.usage.minutes), (Some(dec!(5700)), Some(dec!(486))));
    assert_eq!((second.usage.data_mb, second.usage.minutes), (Some(dec!(7000)), Some(dec!(12))));
    assert_eq!(audit.findings.len(), 1);
    assert_eq!((audit.findings[0].amount, audit.findings[0].rows[0].page), (dec!(3), 2));
}

#[test]
fn the_page_is_the_witness_of_each_charge_under_its_own_line() {
    let moved = refusal(|bill| {
        let extra = bill.services[0].charges.pop().unwrap();
        bill.services[1].charges.push(extra);
    });
    assert_eq!(moved, Code::Unwitnessed);
    for charges in [
        &[("Work 10GB", "9.00"), ("Cloud storage", "40.00")][..],
        &[("Work 10GB", "40.00"), ("Premium pack", "9.00")],
        &[("Work 10GB", "44.00"), ("Cloud storage", "5.00")],
        &[("Work 10GB", "40.00"), ("Work 10GB", "40.00")],
        &[("Line total", "49.00")],
    ] {
        assert_eq!(
            refusal(|bill| bill.services[0].charges = charges.iter().map(charge).collect()),
            Code::Unwitnessed,
            "{charges:?}"
        );
    }
}

#[test]
fn the_page_is_the_witness_of_use_and_period() {
    for wrong in ["0.01 GB", "10 GB", "486 MB", "7,000 MB"] {
        assert_eq!(
            refusal(|bill| bill.services[0].data_used = Some(Printed::new(wrong))),
            Code::Unwitnessed,
            "{wrong}"
        );
    }
    assert_eq!(refusal(|bill| bill.services[1].data_used = Some(Printed::new("12"))), Code::Unwitnessed);
    assert_eq!(refusal(|bill| bill.services[1].minutes_used = Some(Printed::new("7,000"))), Code::Unwitnessed);
    assert_eq!(refusal(|bill| bill.period_end = Some(Printed::new("Mar 3, 2026"))), Code::Unwitnessed);
}

#[test]
fn a_line_cannot_be_left_out() {
    let short = refusal(|bill| {
        bill.services.pop();
        bill.subtotal = Some(Printed::new("49.00"));
    });
    assert_eq!(short, Code::Arithmetic);
    assert_eq!(refusal(|bill| bill.account_charges = bill.services.pop().unwrap().charges), Code::MissingField);
}

#[test]
fn a_bill_that_is_not_read_far_enough_is_never_clean() {
    let reasons = |change: fn(&mut PrintedBill)| {
        let with_unit = |bill: &mut PrintedBill| {
            bill.services[1].data_used = Some(Printed::new("7 GB"));
            change(bill);
        };
        read(Origin::Builtin, with_unit).err().unwrap_or_default()
    };
    assert_eq!(reasons(|_| {}), []);
    assert_eq!(reasons(|bill| bill.subtotal = None), []);
    assert_eq!(reasons(|bill| bill.subtotal = Some(Printed::new("92.01"))), [Code::Arithmetic]);
    assert_eq!(reasons(|bill| bill.services[0].total = Some(Printed::new("48.00"))), [Code::Arithmetic]);
    assert_eq!(reasons(|bill| bill.services.clear()), [Code::MissingField]);
    assert_eq!(reasons(|bill| bill.period_start = None), [Code::MissingField]);
    let without_use = |bill: &mut PrintedBill| {
        bill.services.iter_mut().for_each(|line| (line.data_used, line.minutes_used) = (None, None))
    };
    assert_eq!(reasons(without_use), [Code::MissingField]);
}

#[test]
fn a_period_is_read_in_its_usual_spellings() {
    let february = Period { start: date(2026, 2, 1), end: date(2026, 2, 28) };
    for text in [
        "Billing period: Feb 1, 2026 - Feb 28, 2026",
        "Feb 1 - 28, 2026",
        "1 – 28 February 2026",
        "from 1st Feb to 28th Feb 2026",
        "02/01/26-02/28/26",
        "01.02. - 28.02.2026",
        "du 01/02/2026 au 28/02/2026",
        "2026-02-01 - 2026-02-28",
        "01-Feb-2026 to 28-Feb-2026",
    ] {
        assert_eq!(
            period::find(text, Some(date(2026, 3, 3))).map(|found| found.readings),
            Some(vec![february]),
            "{text}"
        );
    }
    assert_eq!(period::named("February 2026"), Some(february));
    assert_eq!(period::readings("Dec 15", "Jan 14, 2026", None)[0].start, date(2025, 12, 15));
    assert_eq!(
        period::readings("05/02/2026", "04/03/2026", None),
        [Period { start: date(2026, 2, 5), end: date(2026, 3, 4) }]
    );
    assert_eq!(period::find("303-555-0140", Some(date(2026, 3, 3))), None);
}
