//! What a document is about: its parties, days and sums. They become the wording's facts, and the label.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::wording::{UNPRINTED, Wording, coined};

/// Settles every fact that the wording may name, and returns the label.
pub fn strike(seed: u16, words: &mut Wording) -> Value {
    for key in ["thousands", "money", "date_form", "colon", "w_tax", "seller_place", "number"] {
        words.settle(key);
    }
    let mut label = json!({
        "file": seed.to_string(),
        "labelled_by": "generator",
        "genre": words.genre,
        "kind": words.say("kind"),
        "language": words.say("language"),
        "currency": words.say("currency"),
        "seller_place": words.say("seller_place"),
    });
    seller(seed, words, &mut label);
    buyer(words, &mut label);
    let (day, sums) = (days(words), Sums::draw(words));
    sums.word(words);
    if words.say("bookable") == "no" {
        label["never_book"] = true.into();
        return label;
    }
    let sign = if label["kind"] == "credit_note" { -1 } else { 1 };
    label["date"] = day.to_string().into();
    let signed = |cents: i64| json!(Decimal::new(sign * cents, 2));
    label["items"] = sums.items.iter().map(|(quantity, price)| signed(quantity * price)).collect();
    let amounts = [("off", sums.off), ("net", sums.net), ("tax", sums.tax), ("tip", sums.tip), ("total", sums.total())];
    for (key, cents) in amounts {
        label[key] = signed(cents);
    }
    label
}

fn seller(seed: u16, words: &mut Wording, label: &mut Value) {
    words.set("own", coined(seed));
    let brand = words.settle("brand");
    let name = words.settle("seller");
    words.set("domain", coined(seed).to_lowercase());
    for key in ["street", "town", "tax_id"] {
        words.settle(key);
    }
    if label["seller_place"] == "logo" {
        label["logo"] = name.into();
        for key in ["brand", "seller", "domain"] {
            words.set(key, UNPRINTED);
        }
    } else {
        (label["vendor"], label["trading_name"]) = (name.into(), brand.into());
    }
}

/// The label's country and `home_currency` are the buyer's, since the books are.
fn buyer(words: &mut Wording, label: &mut Value) {
    let sellers_country = words.country;
    if words.genre == "subscription" {
        words.country = words.pick("buyers_country");
    }
    (label["country"], label["home_currency"]) = (words.country.into(), words.say("currency").into());
    let name = words.settle("buyer");
    for key in ["buyer_address", "buyer_tax"] {
        words.settle(key);
    }
    if !words.is_till() {
        label["buyer"] = name.into();
    }
    words.country = sellers_country;
}

fn days(words: &mut Wording) -> Date {
    let day = date(2019, 1, 1).saturating_add(words.dice.i32(0..2850).days());
    let (term, lead) = (words.number("term"), words.dice.i64(1..6));
    words.set("term", term.to_string());
    for (key, days) in [("date", 0), ("due", term), ("earlier", -lead), ("month_ago", -lead - 30)] {
        let printed = words.day(day.saturating_add(days.days()));
        words.set(key, printed);
    }
    day
}

/// In hundredths. A rate is in hundredths of a percent.
struct Sums {
    /// The quantity and the price of each item.
    items: Vec<(i64, i64)>,
    /// A discount, or an agency's commission.
    off: i64,
    rate: i64,
    net: i64,
    tax: i64,
    tip: i64,
}

fn part(cents: i64, numerator: i64, denominator: i64) -> i64 {
    (cents * numerator + denominator / 2) / denominator
}

impl Sums {
    fn draw(words: &mut Wording) -> Self {
        let (count, scale) = (words.number("item_count"), words.number("price_scale"));
        let items: Vec<_> = (0..count).map(|_| (words.number("quantity"), words.number("price") * scale)).collect();
        let listed = items.iter().map(|(quantity, price)| quantity * price).sum();
        let (percent_off, rate) = (words.number("percent_off"), words.number("rate"));
        words.set("percent_off", percent_off.to_string());
        let off = part(listed, percent_off, 100);
        let is_included = words.say("prices") == "gross";
        let tax = part(listed - off, rate, if is_included { 10_000 + rate } else { 10_000 });
        let net = listed - off - if is_included { tax } else { 0 };
        let tip = part(net, words.number("percent_tip"), 100);
        Self { items, off, rate, net, tax, tip }
    }

    fn total(&self) -> i64 {
        self.net + self.tax + self.tip
    }

    fn word(&self, words: &mut Wording) {
        let (total, sign) = (self.total(), words.number("printed_sign"));
        let listed = self.items.iter().map(|(quantity, price)| quantity * price).sum();
        let (cash, before) = ((total / 1000 + words.dice.i64(1..3)) * 1000, part(total, words.dice.i64(60..150), 100));
        let marks_all = words.chance(if words.is_till() { 15 } else { 60 });
        let amounts = [
            ("listed", listed),
            ("off", -self.off),
            ("net", self.net),
            ("tax", self.tax),
            ("tip", self.tip),
            ("before_tip", total - self.tip),
            ("gross", total),
            ("less_total", -total),
            ("zero", 0),
            ("cash", cash),
            ("change", cash - total),
            ("before", before),
            ("less_before", -before),
            ("with_before", total + before),
            ("early", part(total, 98, 100)),
            ("late", total + 500),
            ("with_18", part(total, 118, 100)),
            ("with_20", part(total, 120, 100)),
        ];
        for (key, cents) in amounts {
            let printed = if marks_all { words.money(sign * cents) } else { words.figure(sign * cents) };
            words.set(key, if cents == 0 && ["off", "tip"].contains(&key) { UNPRINTED.into() } else { printed });
        }
        let printed = if words.is_till() && words.chance(50) { words.say("gross") } else { words.money(sign * total) };
        words.set("total", printed);
        let rate = if self.rate % 100 == 0 { (self.rate / 100).to_string() } else { words.figure(self.rate) };
        words.set("rate", rate);
        self.word_items(words, sign);
    }

    fn word_items(&self, words: &mut Wording, sign: i64) {
        let meter = words.dice.i64(1000..90_000);
        words.set("meter_before", meter.to_string());
        words.set("meter_now", (meter + self.items.iter().map(|(used, _)| used).sum::<i64>()).to_string());
        let form = words.pick("item_form");
        let mut lines = vec![words.say(&format!("{form}_head"))];
        for &(quantity, price) in &self.items {
            let (each, amount) = (words.figure(price), words.figure(sign * quantity * price));
            words.set("count", quantity.to_string());
            words.set("each", each);
            words.set("amount", amount);
            lines.push(words.say(form));
        }
        words.set("items", lines.join(";"));
    }
}
