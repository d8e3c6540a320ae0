//! What a page would say if its seller's country were known. The reader works that out for each country in advance,
//! so that the vendor's record or a reviewer can settle it later, with no table of the reader's.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::sparse::sparse;
use crate::country::Country;
use crate::money::Currency;

/// Empty where the country changes nothing. A last entry with no countries is for all the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByCountry<T>(Vec<(Vec<Country>, T)>);

impl<T> Default for ByCountry<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> ByCountry<T> {
    pub fn of(answers: impl IntoIterator<Item = (Country, T)>) -> Self {
        let mut groups: Vec<(Vec<Country>, T)> = Vec::new();
        for (country, answer) in answers {
            match groups.iter_mut().find(|(_, known)| *known == answer) {
                Some((countries, _)) => countries.push(country),
                None => groups.push((vec![country], answer)),
            }
        }
        groups.sort_by_key(|(countries, _)| countries.len());
        let has_all = groups.iter().map(|(countries, _)| countries.len()).sum::<usize>() == Country::all().count();
        if let Some((countries, _)) = groups.last_mut().filter(|_| has_all) {
            countries.clear();
        }
        Self(groups)
    }

    pub fn get(&self, country: Country) -> Option<&T> {
        let found = self.0.iter().find(|(countries, _)| countries.is_empty() || countries.contains(&country));
        found.map(|(_, answer)| answer)
    }
}

sparse! {
    pub struct Dates {
        pub issued: Field<Date>,
        pub due: Field<Date>,
    }
}

sparse! {
    /// Those that the amounts can be in.
    pub struct Currencies {
        /// The country's own is one of them.
        pub own: bool,
        pub others: Vec<Currency>,
    }
}

impl Currencies {
    pub fn of(possible: impl IntoIterator<Item = Currency>, country: Country) -> Self {
        let local = country.currency();
        let (own, others): (Vec<Currency>, _) = possible.into_iter().partition(|currency| Some(*currency) == local);
        Self { own: !own.is_empty(), others }
    }

    pub fn in_country(&self, country: Country) -> Vec<Currency> {
        let mut all: Vec<Currency> =
            self.others.iter().copied().chain(country.currency().filter(|_| self.own)).collect();
        all.sort();
        all
    }
}
