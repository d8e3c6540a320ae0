//! Whether an order's tax column holds percentages or amounts.

use countersign_formats::import::orders;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_decimal::{Decimal, RoundingStrategy, dec};

/// Each row is `quantity;price;tax`, and the answer is each row's percentage.
fn read(header: &str, currency: &str, rows: &[&str]) -> Result<String, String> {
    let rows = rows.iter().zip(1..).map(|(row, item)| format!("O-1;Elbe AG;{currency};A{item};{row}\n"));
    let file = format!("order;vendor;currency;item;quantity;price;{header}\n{}", rows.collect::<String>());
    let lines = orders(file.as_bytes()).map_err(|error| error.to_string())?;
    Ok(lines.iter().map(|line| line.tax_percent.normalize().to_string()).collect::<Vec<_>>().join(" "))
}

fn assert_reads(cases: &[(&str, &str, &[&str], &str)]) {
    for (header, currency, rows, percents) in cases {
        assert_eq!(read(header, currency, rows).as_deref(), Ok(*percents), "{header} {rows:?}");
    }
}

#[test]
fn amounts_under_a_bare_header_give_their_rates() {
    assert_reads(&[
        ("VAT", "EUR", &["50;4.60;43.70"], "19"),
        ("VAT", "EUR", &["3;12,35;7,04", "2;41,10;5,75", "1;30;0"], "19 7 0"),
        ("Tax", "GBP", &["10;125;250"], "20"),
        ("Tax", "USD", &["12;18.40;16.01", "3;7.15;1.56"], "7.25 7.25"),
        ("VAT", "JPY", &["7;1234;864"], "10"),
        ("VAT", "EUR", &["0;4.60;43.70", "50;4.60;43.70"], "0 19"),
    ]);
}

#[test]
fn percentages_under_a_bare_header_stay_percentages() {
    assert_reads(&[
        ("VAT", "EUR", &["50;4.60;19"], "19"),
        ("VAT", "EUR", &["4;25;19"], "19"),
        ("VAT", "EUR", &["10;19;19", "3;12.35;7", "1;30;0", "0;5;19"], "19 7 0 19"),
        ("VAT", "GBP", &["10;20;20"], "20"),
        ("VAT", "CHF", &["6;33.30;8.1"], "8.1"),
        ("Tax", "USD", &["900;2.10;8.875"], "8.875"),
        ("Tax", "USD", &["12;18.40;8.38", "3;70.15;8.38"], "8.38 8.38"),
        ("VAT", "EUR", &["10;19;0"], "0"),
    ]);
}

#[test]
fn a_header_or_a_unit_settles_what_the_numbers_leave_open() {
    assert_reads(&[
        ("VAT rate", "EUR", &["10;19;19"], "19"),
        ("VAT %", "EUR", &["10;19;19"], "19"),
        ("VAT", "EUR", &["10;19;19%"], "19"),
        ("tax_amount", "EUR", &["10;19;19"], "10"),
        ("VAT (€)", "EUR", &["10;19;19"], "10"),
        ("VAT", "EUR", &["10;19;19 €", "1;5;0"], "10 0"),
        ("VAT €;VAT %", "EUR", &["10;19;36.10;19"], "19"),
        ("VAT;VAT amount", "EUR", &["10;19;19;36.10"], "19"),
    ]);
}

#[test]
fn a_column_in_doubt_is_refused_with_the_headers_that_settle_it() {
    for (currency, rows) in [
        ("EUR", &["10;19;19"][..]),
        ("USD", &["4;20;5"]),
        ("EUR", &["3;12.35;7.04"]),
        ("EUR", &["3;50;10"]),
        ("EUR", &["40;12.35;2.35", "25;41.10;7.81"]),
        ("EUR", &["50;4.60;0.19"]),
        ("EUR", &["50;4.60;43.70", "1;10;19%"]),
        ("EUR", &["50;4.60;-43.70"]),
    ] {
        let refusal = read("VAT", currency, rows).expect_err(&rows.join(" "));
        assert!(refusal.starts_with("row 2: column VAT: "), "{refusal}");
        assert!(refusal.contains("tax_percent") && refusal.contains("tax_amount"), "{refusal}");
    }
}

#[test]
fn an_amount_that_gives_no_one_rate_is_refused() {
    for row in ["50;4.60;77.77", "1;0.11;0.02", "50;4.60;19%"] {
        assert!(read("VAT amount", "EUR", &[row]).unwrap_err().contains("gives no one usual rate"), "{row}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(14), ..ProptestConfig::default() })]

    #[test]
    fn a_bare_column_is_read_right_or_refused(
        lines in prop::collection::vec((1..200i64, 20..50_000i64, prop::sample::select(vec![dec!(0), dec!(7), dec!(19)])), 1..5),
        holds_amounts: bool,
    ) {
        let row = |&(quantity, cents, rate): &(i64, i64, Decimal)| {
            let amount = (Decimal::new(quantity * cents, 4) * rate).round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
            format!("{quantity};{};{}", Decimal::new(cents, 2), if holds_amounts { amount } else { rate })
        };
        let rows: Vec<String> = lines.iter().map(row).collect();
        let rates: Vec<String> = lines.iter().map(|(_, _, rate)| rate.to_string()).collect();
        match read("VAT", "EUR", &rows.iter().map(String::as_str).collect::<Vec<_>>()) {
            Ok(percents) => prop_assert_eq!(percents, rates.join(" ")),
            Err(refusal) => prop_assert!(refusal.contains("tax_amount"), "{}", refusal),
        }
    }
}
