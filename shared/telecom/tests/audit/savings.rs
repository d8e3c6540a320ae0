use countersign_core::bill::Bill;

use super::cases::{WORK, bill, found};

const LITE: &str = r#"plan = "Lite""#;
const LARGE: &str = r#"plan = "Work 30GB""#;

/// Three months at `fee`, of which the first has the peak.
fn quarter(fee: &str, peak_mb: u32, peak_minutes: u32) -> [Bill; 3] {
    [(1, peak_mb, peak_minutes), (2, 0, 0), (3, 1, 1)]
        .map(|(month, mb, min)| bill(month, &[("Monthly plan", fee)], mb, min))
}

fn idle(month: i8) -> Bill {
    bill(month, &[("Work 10GB", "40.00")], 0, 0)
}

fn overage(amounts: [&str; 3], mb: u32) -> Vec<Bill> {
    (1..)
        .zip(amounts)
        .map(|(month, amount)| bill(month, &[("Lite", "20.00"), ("Data overage", amount)], mb, 100))
        .collect()
}

#[test]
fn a_zombie_uses_at_most_50_mb_and_15_minutes() {
    assert_eq!(found(LITE, &quarter("20.00", 50, 15)), "zombie_line 20.00");
    assert_eq!(found(LITE, &quarter("20.00", 51, 15)), "");
    assert_eq!(found(LITE, &quarter("20.00", 50, 16)), "");
}

#[test]
fn a_zombie_saves_its_undisputed_fees_and_is_not_also_oversized() {
    let charges =
        [("Work 30GB", "68.00"), ("Work 30GB", "68.00"), ("Handset cover", "9.00"), ("Cloud storage", "5.00")];
    assert_eq!(
        found(&format!("{LARGE}\naddons = [\"Handset cover\"]"), &[1, 2, 3].map(|month| bill(month, &charges, 0, 0))),
        "rate_drift 3.00, orphan_addon 5.00, duplicate_charge 68.00, zombie_line 74.00"
    );
}

#[test]
fn a_plan_is_oversized_up_to_30_percent_of_its_data() {
    assert_eq!(found(LARGE, &quarter("65.00", 1000, 100)), "oversized_plan 45.00");
    let small_print = "[[plans]]\nname = \"Work 15GB\"\nfee = 50\ndata_gb = 15\nminutes = 1000";
    assert_eq!(found(&format!("{LARGE}\n{small_print}"), &quarter("65.00", 9000, 100)), "oversized_plan 15.00");
    assert_eq!(found(&format!("{LARGE}\n{small_print}"), &quarter("65.00", 9001, 100)), "");
}

#[test]
fn the_cheaper_plan_covers_a_quarter_more_than_the_peak() {
    assert_eq!(found(WORK, &quarter("40.00", 1600, 400)), "oversized_plan 20.00");
    assert_eq!(found(WORK, &quarter("40.00", 1601, 400)), "");
    assert_eq!(found(WORK, &quarter("40.00", 1600, 401)), "");
}

#[test]
fn overage_is_chronic_in_three_cycles_when_a_larger_plan_costs_less() {
    assert_eq!(found(LITE, &overage(["30.00", "45.00", "60.00"], 6000)), "chronic_overage 25.00");
    assert_eq!(found(LITE, &overage(["0.00", "60.00", "60.00"], 6000)), "");
    assert_eq!(found(LITE, &overage(["20.00", "20.00", "20.00"], 4000)), "");
    assert_eq!(found(LITE, &overage(["20.00", "20.00", "20.03"], 4000)), "chronic_overage 0.01");
    assert_eq!(found(LITE, &overage(["90.00"; 3], 8000)), "chronic_overage 70.00");
    assert_eq!(found(LITE, &overage(["90.00"; 3], 8001)), "chronic_overage 45.00");
}

#[test]
fn overage_that_is_disputed_is_not_also_saved() {
    assert_eq!(found(LITE, &overage(["36.00"; 3], 4000)), "rate_drift 6.00, chronic_overage 10.00");
}

#[test]
fn a_contracted_addon_is_no_overage_whatever_its_name() {
    let terms = format!("{LITE}\naddons = [\"Extra data\"]\n[[addons]]\nname = \"Extra data\"\nfee = 30");
    assert_eq!(
        found(&terms, &[1, 2, 3].map(|month| bill(month, &[("Lite", "20.00"), ("Extra data", "30.00")], 3000, 100))),
        ""
    );
}

#[test]
fn history_goes_by_period() {
    assert_eq!(found(WORK, &[3, 5, 1, 2, 4].map(idle)), "zombie_line 40.00");
    assert_eq!(found(WORK, &[1, 2, 4].map(idle)), "", "a month is missing");
    assert_eq!(found(WORK, &[1, 3, 4].map(idle)), "", "a month is missing");
    assert_eq!(found(WORK, &[2, 2, 3, 3].map(idle)), "", "a duplicate counts once");
    assert_eq!(found(WORK, &[2, 3, 1].map(idle)), "", "later bills are no history");
}

#[test]
fn use_that_is_not_printed_is_not_taken_for_none() {
    let mut bills = [1, 2, 3].map(idle);
    bills[1].services[0].usage.minutes = None;
    assert_eq!(found(WORK, &bills), "");
}

#[test]
fn a_line_that_is_ending_has_nothing_to_save() {
    assert_eq!(found(&format!("{WORK}\ncancelled = 2026-03-31"), &[1, 2, 3].map(idle)), "");
}
