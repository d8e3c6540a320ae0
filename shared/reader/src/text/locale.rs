//! The country, currency and order of day and month that a page gives evidence of.

use std::collections::BTreeSet;

use super::blocks::block_under;
use super::currency::Sign;
use super::date::Order;
use super::dating::Dated;
use super::naming::is_address;
use super::parties::Parties;
use super::sheet::{Cell, Sheet, Span, TextRow};
use super::shops::Chain;
use super::words::Term;
use super::{places, signs, towns};
use countersign_core::country::Country;
use countersign_core::money::Currency;
use countersign_core::single::single;

/// The recogniser can mistake one sign for another, but hardly this often on a page.
const SURE_SIGN_COUNT: usize = 3;
const SENTENCE_LETTERS: usize = 24;
const LIKELY_SELLER: f32 = 0.7;
/// The name, the street and the town.
const OWN_ADDRESS_CELLS: usize = 3;
const USD: Currency = Currency::known(b"USD");

#[derive(Clone, Debug, Default)]
pub struct Locale {
    /// Those that the seller may be in. None where the page gives no evidence.
    pub countries: Vec<Country>,
    pub buyer_countries: Vec<Country>,
    pub signs: Vec<(Span, &'static Sign)>,
    exact: bool,
    /// Its one sign stands in a sentence.
    is_in_passing: bool,
}

impl Locale {
    pub fn of(sheet: &Sheet, parties: &Parties) -> Self {
        let signs = signs::find(sheet);
        let (mut sellers, mut addresses, mut buyers) = (String::new(), String::new(), String::new());
        let is_priced =
            |row: &TextRow| row.numerals.iter().any(|n| n.decimals == 2 || row.sign_beside(&n.range).is_some());
        for (index, row) in sheet.rows.iter().enumerate() {
            // Dishes and restaurants are named after places too.
            let is_item = is_priced(row)
                || row.numerals.is_empty() && sheet.rows.get(index + 1).is_some_and(is_priced) && !row.exact;
            for cell in &row.cells {
                let text = format!("{}\t", sheet.text(&cell.span));
                if parties.is_buyers(&cell.span) {
                    buyers += &text;
                } else {
                    sellers += &text;
                    let is_name = parties.seller() == Some(&cell.span) && !cell.phrase.has(Term::LegalForm);
                    addresses += if is_item || is_name { "" } else { &text };
                }
            }
            [&mut sellers, &mut addresses, &mut buyers].into_iter().for_each(|text| text.push('\n'));
        }
        // A code in passing, such as CNY for the Chinese New Year, does not place the seller.
        let is_used = |span: &Span| {
            is_priced(&sheet.rows[span.row]) || sheet.cell_of(span).is_some_and(|cell| cell.phrase.is_plain())
        };
        let clear = signs.iter().filter(|(span, sign)| sign.currencies.len() == 1 && is_used(span));
        let mut currencies: BTreeSet<Currency> = clear.flat_map(|(_, sign)| sign.currencies.clone()).collect();
        currencies.retain(|currency| !is_outnumbered(&signs, *currency));
        let is_sentence = |cell: &Cell| match sheet.rows[cell.span.row].exact {
            true => cell.phrase.unknown_letters > SENTENCE_LETTERS,
            false => !cell.phrase.is_plain(),
        };
        let is_in_sentence =
            |span: &Span| sheet.cell_of(span).is_some_and(is_sentence) && !is_priced(&sheet.rows[span.row]);
        let mut countries = places::countries_by_town(&sellers, &addresses, &currencies, &with_town(sheet, parties));
        // An addressee with no heading may give more signs of a country than the seller does.
        let own = by_own_address(sheet, parties);
        if !own.iter().any(|country| countries.contains(country)) {
            countries.extend(own);
        }
        Self {
            countries: narrowed(countries, parties),
            buyer_countries: places::countries(&buyers, &buyers, &BTreeSet::new()),
            is_in_passing: matches!(&signs[..], [(span, _)] if is_in_sentence(span)),
            signs,
            exact: sheet.rows.iter().all(|row| row.exact),
        }
    }

    pub fn country(&self) -> Option<Country> {
        single(self.countries.iter().copied())
    }

    /// Whether the seller can be in `country`.
    pub fn allows(&self, country: Country) -> bool {
        self.countries.is_empty() || self.countries.contains(&country)
    }

    /// The currencies that the amount on `row` can be in. None where nothing says.
    pub fn currencies(&self, row: Option<usize>, year: Option<i16>) -> BTreeSet<Currency> {
        let meanings = |on_row: bool| -> BTreeSet<Currency> {
            let signs = self.signs.iter().filter(|(span, _)| !on_row || Some(span.row) == row);
            signs.flat_map(|(_, sign)| sign.currencies.clone()).collect()
        };
        let count = |currency: &Currency| {
            let rows = self.signs.iter().filter(|(_, sign)| sign.currencies == [*currency]).map(|(span, _)| span.row);
            rows.collect::<BTreeSet<usize>>().len()
        };
        let local: Option<BTreeSet<Currency>> = self.countries.iter().map(|c| places::currency_in(*c, year)).collect();
        let mut local = local.unwrap_or_default();
        if self.bills_abroad() && !local.is_empty() && !meanings(false).iter().any(|it| count(it) > 0) {
            local.extend(self.buyer_countries.iter().filter_map(|country| places::currency_in(*country, year)));
            local.extend(meanings(false).get(&USD));
        }
        let beside = meanings(true);
        let signed = if beside.is_empty() { meanings(false) } else { beside.clone() };
        let named: BTreeSet<Currency> = signed.iter().filter(|currency| count(currency) > 0).copied().collect();
        let signed_and_local: BTreeSet<Currency> = signed.intersection(&local).copied().collect();
        let spelt_out =
            self.signs.iter().any(|(span, sign)| Some(span.row) == row && sign.text.len() == 3 && sign.text.is_ascii());
        let names_foreign = meanings(false).iter().any(|it| count(it) > 0 && !local.contains(it));

        match single(named.iter().copied()) {
            _ if signed.is_empty() => local,
            // `SDN BND` is a slip for `SDN BHD`, and does not choose between Malaysia and Brunei.
            Some(only) if local.contains(&only) && self.is_in_passing => local,
            Some(only) if local.contains(&only) => named,
            Some(only) if !self.exact && is_outnumbered(&self.signs, only) => {
                signed.union(&meanings(false)).copied().collect()
            }
            Some(only) if local.is_empty() && (self.exact || !beside.is_empty() || count(&only) > 1) => named,
            Some(_) if local.is_empty() => BTreeSet::new(),
            Some(only)
                if self.exact && !self.is_in_passing
                    || spelt_out
                    || count(&only) >= SURE_SIGN_COUNT && !beside.is_empty() =>
            {
                named
            }
            Some(_) => named.union(&local).copied().collect(),
            None if named.is_empty() && !signed_and_local.is_empty() => signed_and_local,
            // Some tills print `$` for any currency on a few rows.
            None if named.is_empty() && beside.is_empty() && !self.exact && self.countries.len() == 1 => local,
            None if named.is_empty() && !self.exact && self.writes_dollar() && !names_foreign => local,
            None if named.is_empty() => signed,
            // Several currencies are named: a conversion is printed beside the amount in the local one.
            None if beside.is_empty() && !self.exact && signed_and_local.len() == 1 => signed_and_local,
            None => named,
        }
    }

    /// Such a seller may price in the buyer's currency, and its `$` is as likely the American one.
    fn bills_abroad(&self) -> bool {
        !self.buyer_countries.is_empty() && !self.buyer_countries.iter().any(|country| self.allows(*country))
    }

    /// Whether its country's tills print `$` for a currency that is no dollar.
    fn writes_dollar(&self) -> bool {
        self.country().is_some_and(places::tills_print_dollar)
    }

    /// The orders in which the page's dates in digits can be written.
    pub fn date_orders(&self, dates: &[Dated], separator: Option<char>, decimal_mark: Option<char>) -> Vec<Order> {
        let mut usual: BTreeSet<Order> = self.countries.iter().flat_map(|c| places::date_orders(*c)).collect();
        if usual.is_empty() {
            let in_euros = self.signs.iter().any(|(_, sign)| sign.text == "€");
            usual.insert(Order::DayFirst);
            usual.extend(
                (decimal_mark != Some(',') && !(in_euros && separator == Some('.'))).then_some(Order::MonthFirst),
            );
        }
        // American tills keep their own settings abroad, and their clock gives them away.
        let has_such_clock = self.countries.iter().all(|country| places::has_twelve_hour_clock(*country));
        let is_american = |d: &Dated| {
            d.twelve_hours && d.date.separator == Some('/') && (d.unpadded || d.has_american_clock && !has_such_clock)
        };
        if separator == Some('/') && dates.iter().any(is_american) {
            usual.insert(Order::MonthFirst);
        }
        // A date such as 25/03/2026 shows how its neighbours are written.
        let shown_by = |is_witness: &dyn Fn(&Dated) -> bool| -> BTreeSet<Order> {
            let in_digits = dates.iter().filter(|dated| dated.date.separator.is_some() && is_witness(dated));
            let orders = in_digits.filter_map(|dated| {
                let orders = dated.date.readings.iter().map(|(order, _)| *order);
                single(orders.filter(|order| *order != Order::YearFirst || usual.contains(order)))
            });
            orders.filter(|order| *order != Order::YearFirst).collect()
        };
        let shown = shown_by(&|dated| dated.date.separator == separator);
        // A web page may write its dates as the browser that printed it does.
        usual.extend(shown_by(&|dated| dated.is_of_printing));
        let is_news = !shown.is_subset(&usual) && !self.exact;
        match () {
            () if is_news => shown.union(&usual).copied().collect(),
            () if shown.is_empty() => usual.into_iter().collect(),
            () => shown.into_iter().collect(),
        }
    }
}

/// By the first cells of a letter's seller.
fn by_own_address(sheet: &Sheet, parties: &Parties) -> Vec<Country> {
    let first = parties.seller().filter(|_| sheet.is_letter).and_then(|name| sheet.cell_of(name));
    let cells = first.into_iter().flat_map(|first| block_under(sheet, first)).take(OWN_ADDRESS_CELLS);
    let cells = cells.filter(|cell| !parties.is_buyers(&cell.span));
    let text: String = cells.map(|cell| format!("{}\t\n", sheet.text(&cell.span))).collect();
    places::countries(&text, "", &BTreeSet::new())
}

/// The countries that have the town in a till's address. On a letter, that could be the buyer's.
fn with_town(sheet: &Sheet, parties: &Parties) -> BTreeSet<Country> {
    let is_street = |row: &TextRow| row.phrase.has(Term::Street) || is_address(sheet, &row.text, &row.phrase);
    let rows = sheet.rows.windows(2).filter(|pair| !sheet.is_letter && is_street(&pair[0]) && !pair[0].has_cents());
    let parts = rows.flat_map(|pair| pair[0].text.split(',').skip(1).chain(pair[1].text.split(',')));
    let is_seller = |part: &str| parties.names.first().is_some_and(|name| name.text == part);
    let towns = parts.filter(|part| !is_seller(part) && !sheet.phrase(part).is_plain());
    towns.flat_map(towns::countries).collect()
}

/// A chain that trades in few countries settles what the page leaves open.
fn narrowed(shown: Vec<Country>, parties: &Parties) -> Vec<Country> {
    let seller = parties.names.first().filter(|name| name.probability >= LIKELY_SELLER);
    let chain = seller.and_then(|name| Chain::of_seller(&name.text)).filter(|chain| chain.is_distinct());
    let mut possible = chain.map(Chain::countries).unwrap_or_default();
    possible.retain(|country| shown.is_empty() || shown.contains(country));
    if possible.is_empty() { shown } else { possible }
}

/// One `£` on a page of `$` may be a misread sign.
fn is_outnumbered(signs: &[(Span, &Sign)], currency: Currency) -> bool {
    signs.iter().filter(|(_, sign)| sign.currencies.contains(&currency)).count() * 2 < signs.len()
}
