use countersign_formats::import::{deliveries, orders};
use rust_decimal::{Decimal, dec};

const HEADER: &str = "order;vendor;currency;item;description;quantity;unit_price;tax_percent;position\n";

fn refusal(rows: &str) -> String {
    orders(format!("{HEADER}{rows}").as_bytes()).unwrap_err().to_string()
}

fn delivered(rows: &str) -> Result<Vec<Decimal>, String> {
    let read = deliveries(format!("delivery;order;item;quantity;batch\n{rows}").as_bytes());
    Ok(read.map_err(|error| error.to_string())?.iter().map(|row| row.quantity).collect())
}

#[test]
fn the_column_decides_between_thousands_and_decimals() {
    assert_eq!(delivered("D;O;A;1.250\nD;O;B;2,5"), Ok(vec![dec!(1250), dec!(2.5)]));
    assert_eq!(delivered("D;O;A;1.250\nD;O;B;2.5"), Ok(vec![dec!(1.25), dec!(2.5)]));
    assert_eq!(delivered("D;O;A;1,250\nD;O;B;1.000.000"), Ok(vec![dec!(1.25), dec!(1000000)]));
    for open in ["D;O;A;1.250\nD;O;B;25", "D;O;A;1.250\nD;O;B;2.5\nD;O;C;2,5"] {
        assert!(delivered(open).unwrap_err().starts_with("row 2: column quantity: \"1.250\" could be thousands"));
    }
}

#[test]
fn a_return_is_negative_in_any_spelling() {
    assert_eq!(delivered("D;O;A;-5\nD;O;B;5-\nD;O;C;(5)"), Ok(vec![dec!(-5); 3]));
}

#[test]
fn a_repeated_row_counts_once_and_batches_add_up() {
    assert_eq!(delivered("D;O;A;5\nD;O;A;5;"), Ok(vec![dec!(5)]));
    assert_eq!(delivered("D;O;A;5;x\nD;O;A;5;y\nD;O;A;5;y"), Ok(vec![dec!(10)]));
    assert_eq!(delivered("D;O;A;5\nd;o;a;5"), Ok(vec![dec!(5)]));
    assert!(delivered("D;O;A;5\nD;O;A;6").unwrap_err().starts_with("row 3: it repeats row 2 with another quantity"));
}

#[test]
fn a_line_without_a_code_goes_by_its_description() {
    let rows = orders(format!("{HEADER}O;Elbe AG;€;;Wartung  März;1;90;0").as_bytes()).unwrap();
    assert_eq!((rows[0].item.as_str(), rows[0].currency.as_str()), ("Wartung März", "EUR"));
}

#[test]
fn what_cannot_be_an_order_is_refused_with_its_row() {
    for (rows, cause) in [
        ("O;Elbe AG;EUR;A;;1;9;0,19", "row 2: column tax_percent: \"0,19\" could be a fraction: write 19 or 0,19%"),
        ("O;Elbe AG;EUR;A;;1;9;", "row 2: column tax_percent: the cell is empty"),
        ("O;Elbe AG;EUR;A;;1;$9;19", "row 2: column unit_price: \"$9\" is not a number"),
        ("O;Elbe AG;$;A;;1;9;19", "row 2: column currency: \"$\" is no currency code"),
        ("O;Elbe AG;EUR;A;;-1;9;19", "row 2: the quantity and the price must not be negative"),
        ("O;Elbe AG;EUR;A;;999999999;999999999;19", "row 2: quantity x price is more than"),
        ("O;Elbe AG;EUR;4,00638E+12;;1;9;19", "row 2: column item: a spreadsheet may have cut digits"),
        ("O;Elbe AG;EUR;A;;1;1,96E+04;19", "row 2: column unit_price: a spreadsheet may have cut digits"),
        ("O;Elbe AG;EUR;A;;1;9;19\nO;Saale AG;EUR;B;;1;9;19", "row 3: row 2 gives order O another vendor"),
        ("O;Elbe AG;EUR;A;;1;9;19;1\nO;Elbe AG;EUR;A;;1;8;19;2", "row 3: row 2 has A on order O at another price"),
    ] {
        assert!(refusal(rows).starts_with(cause), "{}", refusal(rows));
    }
}
