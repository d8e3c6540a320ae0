//! Where and when: the country, the dates and the currency. A fact can settle what the page leaves open.

use countersign_core::country::Country;
use countersign_core::document::Document;
use countersign_core::extraction::{Dates, Extraction, Source};
use countersign_core::money::Currency;
use countersign_core::reason::{ReadingFault, Reason};

use crate::corrections::{Correctable, Corrections};
use crate::facts::ConfirmedVendor;

#[derive(Clone)]
pub struct Setting<'a> {
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    possible_currencies: Vec<Currency>,
    dates: &'a Dates,
}

impl<'a> Setting<'a> {
    /// By the page, and by the vendor's record where the page allows what that says.
    pub fn read(extraction: &'a Extraction, confirmed: &ConfirmedVendor) -> Self {
        let shown = &extraction.seller.country;
        let is_possible = |country: &Country| shown.best().is_none() || shown.values().any(|shown| shown == country);
        let assumed = confirmed
            .country
            .filter(|_| matches!(extraction.source, Source::Page | Source::Nothing))
            .filter(is_possible);
        Self::given(extraction, confirmed, assumed)
    }

    fn given(extraction: &'a Extraction, confirmed: &ConfirmedVendor, assumed: Option<Country>) -> Self {
        let there = assumed.and_then(|country| Some(extraction.currency_by_country.get(country)?.in_country(country)));
        let possible = there.unwrap_or_else(|| extraction.currency.values().copied().collect());
        let is_possible = |known: &Currency| {
            let is_open = possible.is_empty() || extraction.currency_is_presumed || possible.contains(known);
            is_open && !matches!(extraction.source, Source::Recorded { .. })
        };
        let only = possible.first().copied().filter(|_| possible.len() == 1);
        Self {
            country: assumed.or(extraction.seller.country.only().copied()),
            currency: confirmed.currency.filter(is_possible).or(only),
            possible_currencies: possible,
            dates: assumed.and_then(|country| extraction.dates_by_country.get(country)).unwrap_or(&extraction.dates),
        }
    }

    /// A typed country settles only what was still open.
    pub fn corrected(
        &self,
        extraction: &'a Extraction,
        confirmed: &ConfirmedVendor,
        corrections: &Corrections,
    ) -> Self {
        let mut corrected = self.clone();
        if corrections.country.is_some() {
            let there = Self::given(extraction, confirmed, corrections.country);
            if self.dates.issued.candidates.len() > 1 {
                corrected.dates = there.dates;
            }
            if self.currency.is_none() {
                (corrected.currency, corrected.possible_currencies) = (there.currency, there.possible_currencies);
            }
        }
        corrected.country = corrections.replace(Correctable::Country, &corrections.country, self.country);
        corrected.currency = corrections.currency.or(corrected.currency);
        corrected
    }

    pub fn fill(&self, document: &mut Document, corrections: &Corrections) {
        let Dates { issued, due } = self.dates;
        document.country = self.country;
        document.currency = self.currency;
        document.date = corrections.date.or(issued.only().copied());
        document.possible_dates = issued.values().copied().filter(|_| document.date.is_none()).collect();
        document.due_date = corrections.replace(Correctable::DueDate, &corrections.due_date, due.best().copied());
    }

    pub fn reasons(&self, extraction: &Extraction, corrections: &Corrections) -> Vec<Reason> {
        let by_field = [
            (corrections.names(Correctable::Country), extraction.seller.country.doubts.clone()),
            (corrections.date.is_some(), self.date_reasons()),
            (corrections.names(Correctable::DueDate), self.dates.due.doubts.clone()),
            (corrections.currency.is_some(), self.currency_reasons(extraction)),
        ];
        by_field.into_iter().filter(|(is_corrected, _)| !is_corrected).flat_map(|(_, reasons)| reasons).collect()
    }

    fn date_reasons(&self) -> Vec<Reason> {
        let date = &self.dates.issued;
        match (date.candidates.len(), &date.printed) {
            (0, read) => date.doubts_with(ReadingFault::NoDate { read: read.clone() }.into()),
            (2.., Some(shown)) => {
                let open = ReadingFault::TwoDates { shown: shown.clone(), days: date.values().copied().collect() };
                date.doubts_with(Reason::from(open).at(date.region()))
            }
            // The page does not show it at all, which its doubts say.
            (2.., None) if !date.doubts.is_empty() => date.doubts.clone(),
            (2.., None) => vec![ReadingFault::NoDate { read: None }.into()],
            (1, _) => date.doubts.clone(),
        }
    }

    fn currency_reasons(&self, extraction: &Extraction) -> Vec<Reason> {
        let field = &extraction.currency;
        let Some(shown) = self.currency else {
            let open =
                ReadingFault::OpenCurrency { possible: self.possible_currencies.clone(), sign: field.printed.clone() };
            return field.doubts_with(Reason::from(open).at(extraction.total.region()));
        };
        let misnamed = extraction.named_currency.as_ref().filter(|named| !named.meanings.contains(&shown));
        let misnamed = misnamed.map(|named| {
            Reason::from(ReadingFault::OtherCurrency { read: named.text.clone(), shown }).at(named.region)
        });
        field.doubts.iter().cloned().chain(misnamed).collect()
    }
}
