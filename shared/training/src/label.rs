//! A document's known answers, and what counts as right. The meaning is that of the acceptance checks' `score.py`.

use countersign_core::names::fold;
use difflib::sequencematcher::SequenceMatcher;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

const SAME_NAME_RATIO: f32 = 0.8;

/// A line of `labels.jsonl`. Each `is_` method gives `None` where its field has no label.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Label {
    pub vendor: Option<String>,
    pub trading_name: Option<String>,
    /// A seller's name that is only drawn, and so in none of the words. There is then no `vendor`.
    pub logo: Option<String>,
    pub date: Option<Date>,
    pub other_dates: Vec<Date>,
    pub total: Option<Decimal>,
    pub rounded_total: Option<Decimal>,
    pub other_totals: Vec<Decimal>,
    pub currency: Option<String>,
    pub country: Option<String>,
    /// That of the buyer's books, where it is not the document's.
    pub home_currency: Option<String>,
    pub never_book: bool,
}

impl Label {
    pub fn is_bookable(&self) -> bool {
        self.date.is_some() && self.total.is_some() && self.logo.is_none()
    }

    pub fn is_total(&self, read: Option<Decimal>) -> Option<bool> {
        let mut totals = [self.total?].into_iter().chain(self.rounded_total).chain(self.other_totals.iter().copied());
        Some(totals.any(|total| Some(total) == read))
    }

    pub fn is_date(&self, read: Option<Date>) -> Option<bool> {
        Some([self.date?].iter().chain(&self.other_dates).any(|date| Some(*date) == read))
    }

    pub fn is_currency(&self, read: Option<&str>) -> Option<bool> {
        Some(Some(self.currency.as_deref()?) == read)
    }

    /// Strictly, a piece of the label such as its legal form is not the name.
    pub fn is_vendor(&self, read: Option<&str>, strict: bool) -> Option<bool> {
        let mut names = [self.vendor.as_ref().or(self.logo.as_ref())?].into_iter().chain(&self.trading_name);
        Some(names.any(|name| read.is_some_and(|read| same_name(read, name, strict))))
    }
}

fn same_name(read: &str, label: &str, strict: bool) -> bool {
    let (read, label) = (fold(read), fold(label));
    let (a, b): (Vec<char>, Vec<char>) = (read.chars().collect(), label.chars().collect());
    let is_telling =
        a.len() >= 3 && label.contains(&read) && (label.starts_with(&read) || 2 * a.len() >= b.len() || !strict);
    let is_contained = is_telling || read.starts_with(&label) || b.len() >= 3 && read.contains(&label);
    a.len().min(b.len()) >= 2 && (is_contained || SequenceMatcher::new(&a, &b).ratio() >= SAME_NAME_RATIO)
}

#[cfg(test)]
mod tests {
    use super::same_name;

    #[test]
    fn a_piece_of_a_name_counts_only_loosely() {
        assert!(same_name("Mobel", "Eschen Möbel GmbH", false));
        assert!(!same_name("Mobel", "Eschen Möbel GmbH", true));
        assert!(same_name("Eschcn Mobel GmbH", "Eschen Möbel GmbH", true));
        assert!(!same_name("Ground Beef", "Eschen Möbel GmbH", false));
    }
}
