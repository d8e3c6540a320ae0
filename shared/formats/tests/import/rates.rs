use countersign_formats::import::rates;
use jiff::civil::{Date, date};

fn quotes(file: &str) -> Vec<String> {
    let rates = rates(file.as_bytes()).unwrap();
    rates
        .iter()
        .flat_map(|(day, quotes)| quotes.iter().map(move |(code, rate)| format!("{day} {code} {rate}")))
        .collect()
}

fn days(cells: &[&str]) -> Result<Vec<Date>, String> {
    let rows: String = cells.iter().map(|cell| format!("{cell};1,15\n")).collect();
    Ok(rates(format!("Date;USD\n{rows}").as_bytes()).map_err(|error| error.to_string())?.into_keys().collect())
}

#[test]
fn the_history_and_the_daily_file_are_read_as_published() {
    let expected = ["2026-03-31 DKK 7.473", "2026-03-31 USD 1.1498"];
    assert_eq!(quotes("Date,USD,CYP,DKK,\n2026-03-31,1.1498,N/A,7.473,\n"), expected);
    assert_eq!(quotes("Date, USD, DKK, \n31 March 2026, 1.1498, 7.473, \n"), expected);
    assert_eq!(quotes("DATE;usd;dkk\n31.03.2026;1,1498;7,473\n"), expected);
    assert_eq!(quotes("Date,DKK\n2026-03-31,7.473\n"), expected[..1]);
}

#[test]
fn a_date_is_read_in_any_spelling_that_has_one_reading() {
    for cell in [
        "2026/3/4",
        "04.03.26",
        "4-Mar-26",
        "March 4th, 2026",
        "4. März 2026",
        "mercredi 4 mars 2026",
        "20260304",
        "46085",
        "2026-03-04T00:00:00Z",
        "4.3.2026 0:00",
        "2026年3月4日",
    ] {
        assert_eq!(days(&[cell]), Ok(vec![date(2026, 3, 4)]), "{cell}");
    }
}

#[test]
fn the_column_decides_between_day_and_month() {
    let expected = Ok(vec![date(2026, 3, 4), date(2026, 3, 13)]);
    assert_eq!(days(&["04/03/2026", "13/03/2026"]), expected);
    assert_eq!(days(&["3/4/26 12:00 AM", "3/13/26"]), expected);
    assert!(
        days(&["04/03/2026", "05/03/2026"]).unwrap_err().starts_with("row 2: column Date: \"04/03/2026\" could have")
    );
    assert!(days(&["13/03/2026", "03/14/2026"]).unwrap_err().contains("both the day and the month first"));
}

#[test]
fn what_cannot_be_a_rate_is_refused_with_its_row() {
    for (file, cause) in [
        ("Date,USD\n2026-02-30,1.15", "row 2: column Date: \"2026-02-30\" is not a date"),
        ("Date,USD\n2026-03-31,0", "row 2: column USD: a rate of 0 is not above zero"),
        ("Date,USD\n2026-03-31,1.15\n2026-03-31,1.16", "row 3: column USD: an earlier row gives 1.15"),
        ("Date,USD,JPY\n2026-03-31,1.1", "row 2: column JPY: the row ends before this column"),
        ("Date,EUR,JPY\n2026-03-31,0.87,159.5", "row 2: column EUR: rates must say what one EUR buys"),
        ("Date,UDS\n2026-03-31,1.15", "row 1: \"UDS\" is no currency code"),
        ("Date;DKK\n2026-03-31;7,473", "row 2: column DKK: \"7,473\" could be thousands or decimals"),
        ("Date,Rate\n2026-03-31,1.15", "the file has no header with a column for each currency"),
    ] {
        let error = rates(file.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}
