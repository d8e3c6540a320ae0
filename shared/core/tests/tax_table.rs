//! The dated table of tax rates.

use countersign_core::tax_table::{FIRST_DAY, rates};
use jiff::ToSpan;
use rust_decimal::{Decimal, dec};

fn on(country: &str, day: &str) -> Option<Vec<Decimal>> {
    rates(country.parse().unwrap(), day.parse().unwrap())
}

#[test]
fn a_rate_changes_on_its_day() {
    for (country, eve, day, old, new) in [
        ("DE", "2020-06-30", "2020-07-01", dec!(19), dec!(16)),
        ("DE", "2020-12-31", "2021-01-01", dec!(5), dec!(7)),
        ("CH", "2023-12-31", "2024-01-01", dec!(7.7), dec!(8.1)),
        ("FI", "2024-08-31", "2024-09-01", dec!(24), dec!(25.5)),
        ("IE", "2021-02-28", "2021-03-01", dec!(21), dec!(23)),
        ("NL", "2018-12-31", "2019-01-01", dec!(6), dec!(9)),
        ("RO", "2025-07-31", "2025-08-01", dec!(19), dec!(21)),
    ] {
        let (before, after) = (on(country, eve).unwrap(), on(country, day).unwrap());
        assert!(before.contains(&old) && !before.contains(&new), "{country} on {eve}: {before:?}");
        assert!(after.contains(&new) && !after.contains(&old), "{country} on {day}: {after:?}");
    }
}

#[test]
fn regional_rates_and_zero_are_listed_once_in_order() {
    let portugal = [0, 4, 6, 9, 12, 13, 16, 22, 23].map(Decimal::from);
    assert_eq!(on("PT", "2026-03-01").unwrap(), portugal);
}

#[test]
fn other_countries_and_earlier_days_are_not_covered() {
    assert_eq!(on("US", "2026-03-01"), None);
    assert_eq!(on("DE", "2012-12-31"), None);
}

#[test]
fn every_covered_country_has_a_standard_rate_on_every_day() {
    let union = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK";
    for (countries, least) in [(union, 15), ("GB NO NZ", 15), ("AU", 10), ("CH", 7), ("JP", 5)] {
        for country in countries.split(' ').map(|code| code.parse().unwrap()) {
            for day in FIRST_DAY.series(1.day()).take_while(|day| day.year() < 2028) {
                let highest = rates(country, day).and_then(|percents| percents.last().copied());
                assert!(highest >= Some(least.into()), "{country} on {day}: {highest:?}");
            }
        }
    }
}
