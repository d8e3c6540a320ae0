use countersign_telecom::{Audit, Term};
use rust_decimal::dec;

use super::cases::{WORK, audit_of, bill, found};

const COVERED: &str = "plan = \"Work 10GB\"\naddons = [\"Handset cover\"]";
const PLAN: (&str, &str) = ("Monthly plan Work 10GB", "40.00");

fn february(terms: &str, charges: &[(&str, &str)]) -> String {
    found(terms, &[bill(2, charges, 6000, 400)])
}

#[test]
fn a_fee_drifts_from_two_cents_above_the_contract() {
    for (billed, wanted) in [("39.00", ""), ("40.00", ""), ("40.01", ""), ("40.02", "rate_drift 0.02")] {
        assert_eq!(february(WORK, &[("Work 10 GB", billed)]), wanted);
    }
    assert_eq!(february(COVERED, &[PLAN, ("HANDSET COVER", "9.01")]), "");
    assert_eq!(february(COVERED, &[PLAN, ("HANDSET COVER", "11.00")]), "rate_drift 2.00");
    assert_eq!(february(WORK, &[("Work 30GB", "65.00")]), "rate_drift 25.00");
}

#[test]
fn a_plan_or_an_addon_under_another_name_is_still_the_contracted_one() {
    assert_eq!(february(COVERED, &[("Care+", "9.00"), ("Line rental", "42.00")]), "rate_drift 2.00");
    assert_eq!(february(WORK, &[("Device protection plan", "9.00"), ("Access charge", "40.00")]), "orphan_addon 9.00");
}

#[test]
fn a_lump_sum_for_plan_and_addons_is_no_drift() {
    assert_eq!(february(COVERED, &[("Monthly charges", "49.00")]), "");
    assert_eq!(february(COVERED, &[("Monthly fee", "43.00"), ("Add-ons", "9.00")]), "rate_drift 3.00");
    assert_eq!(february(WORK, &[("Monthly charges", "49.00")]), "rate_drift 9.00");
}

#[test]
fn an_overage_rate_drifts_from_two_cents_a_gigabyte() {
    let overage = |row, mb| found(r#"plan = "Lite""#, &[bill(2, &[("Lite", "20.00"), row], mb, 100)]);
    assert_eq!(overage(("Data overage 2 GB", "30.02"), 4000), "");
    assert_eq!(overage(("Data overage 2 GB", "30.04"), 4000), "rate_drift 0.04");
    assert_eq!(overage(("Extra data 500 MB", "9.00"), 2500), "rate_drift 1.50");
    // With no quantity, a started gigabyte may count in full.
    assert_eq!(overage(("Data overage", "30.00"), 3100), "");
    assert_eq!(overage(("Data overage", "36.00"), 3100), "rate_drift 6.00");
    assert_eq!(overage(("Data over 2 GB", "60.00"), 6000), "");
    assert_eq!(overage(("Roaming data overage 1 GB", "50.00"), 3000), "");
}

#[test]
fn the_words_of_a_contracted_name_mean_nothing_else() {
    let terms = "plan = \"Daily Data\"\n[[plans]]\nname = \"Daily Data\"\nfee = 30\ndata_gb = 5\nminutes = 500";
    assert_eq!(february(terms, &[("Daily Data", "32.00")]), "rate_drift 2.00");
    assert_eq!(february(r#"plan = "Lite""#, &[("Lite", "20.00"), ("Extra Lite data", "30.00")]), "");
}

#[test]
fn a_charge_for_part_of_a_month_is_no_drift_and_no_repeat() {
    for part in ["Work 10GB (prorated)", "Work 10GB, 12 days", "Work 10GB Jan 20 - Jan 31", "Work 10GB 01/20-01/31"] {
        assert_eq!(february(WORK, &[(part, "15.48"), PLAN]), "", "{part}");
        assert_eq!(february(WORK, &[(part, "55.48")]), "", "{part}");
    }
    assert_eq!(february(WORK, &[("Work 10GB", "15.48"), PLAN]), "");
    assert_eq!(february(WORK, &[("Work 10GB", "20.00"), ("Work 10GB", "20.00")]), "");
    assert_eq!(february(WORK, &[("Work 10GB 20 Jan - 28 Feb", "55.48")]), "");
    assert_eq!(february(WORK, &[("Work 10GB 1 Feb - 28 Feb", "41.00")]), "rate_drift 1.00");
}

#[test]
fn only_a_recurring_extra_that_the_line_lacks_is_an_orphan() {
    assert_eq!(february(COVERED, &[PLAN, ("Handset cover", "9.00")]), "");
    for extra in
        ["Handset cover", "International calling pack", "StreamBox Premium", "Roaming bundle", "Extra data pack"]
    {
        assert_eq!(february(WORK, &[PLAN, (extra, "9.00")]), "orphan_addon 9.00", "{extra}");
    }
    for once in
        ["Activation fee", "International calls", "Roaming", "Replacement SIM", "One-time data pack", "State tax"]
    {
        assert_eq!(february(WORK, &[PLAN, (once, "9.00")]), "", "{once}");
    }
    assert_eq!(audit_of(WORK, &[bill(2, &[PLAN, ("Roaming", "9.00")], 1, 1)]).unpriced[0].description, "Roaming");
}

#[test]
fn a_line_is_billed_after_cancellation_once_the_period_starts_after_it() {
    let charges = [("Work 10GB", "43.00"), PLAN, ("Cloud storage", "5.00"), ("Sales tax", "2.00")];
    assert_eq!(february(&format!("{WORK}\ncancelled = 2026-01-31"), &charges), "billed_after_cancellation 88.00");
    assert_eq!(february(&format!("{WORK}\ncancelled = 2026-02-01"), &[PLAN]), "");
    assert_eq!(february(&format!("{WORK}\ncancelled = 2026-01-20"), &[("Unused days", "-14.19")]), "");
}

#[test]
fn a_recurring_charge_is_due_once_for_its_days() {
    assert_eq!(february(WORK, &[PLAN, PLAN]), "duplicate_charge 40.00");
    assert_eq!(february(WORK, &[PLAN, ("M onthly plan W ork 10GB", "40.00")]), "duplicate_charge 40.00");
    assert_eq!(february(WORK, &[PLAN, PLAN, PLAN]), "duplicate_charge 40.00, duplicate_charge 40.00");
    assert_eq!(february(WORK, &[("Work 10GB Feb 1 - Feb 28", "40.00"), ("Work 10GB Mar 1 - Mar 31", "40.00")]), "");
    assert_eq!(february(WORK, &[PLAN, ("Directory enquiry call", "2.00"), ("Directory enquiry call", "2.00")]), "");
    assert_eq!(february(WORK, &[PLAN, PLAN, ("Credit", "-40.00")]), "");
    assert_eq!(february(WORK, &[PLAN, PLAN, ("Credit for last month", "-40.00")]), "duplicate_charge 40.00");
}

#[test]
fn no_charge_is_counted_twice() {
    let (dear, extra) = (("Work 10GB", "43.00"), ("Cloud storage", "5.00"));
    assert_eq!(
        february(WORK, &[dear, dear, extra, extra]),
        "rate_drift 3.00, orphan_addon 5.00, duplicate_charge 43.00, duplicate_charge 5.00"
    );
}

#[test]
fn prices_bind_only_within_the_term() {
    let mut late = bill(2, &[("Work 10GB", "50.00"), ("Work 10GB", "50.00")], 6000, 400);
    late.period.start = "2027-06-01".parse().unwrap();
    late.period.end = "2027-06-30".parse().unwrap();
    assert_eq!(found(WORK, &[late]), "duplicate_charge 50.00");
}

#[test]
fn a_finding_carries_its_term_and_its_row_and_survives_storage() {
    let audit = audit_of(WORK, &[bill(2, &[("Work 10GB", "43.13")], 6000, 400)]);
    let finding = &audit.findings[0];
    assert_eq!(finding.service, "303-555-0140");
    assert_eq!(finding.term, Term::Fee { name: "Work 10GB".to_owned(), fee: dec!(40) });
    assert_eq!((finding.rows[0].amount, finding.rows[0].page, finding.due), (dec!(43.13), 1, dec!(40)));
    assert_eq!(serde_json::from_str::<Audit>(&serde_json::to_string(&audit).unwrap()).unwrap(), audit);
}
