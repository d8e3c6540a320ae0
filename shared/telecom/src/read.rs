//! Parses a proposed bill, and checks it against the page and its own sums.

use rust_decimal::Decimal;

use super::bill::{Bill, Charge, Service, Usage, sum};
use super::cell::Cell;
use super::contract::MAX_LINES;
use super::figures::{data_mb, minutes};
use super::numbers::{NumberIndex, is_phone_number};
use super::period::Period;
use super::sums::{check_sum, check_usage_was_read};
use super::witnessed::Evidence;
use countersign_core::bill::{PrintedBill, PrintedCharge, PrintedService};
use countersign_core::document::Document;
use countersign_core::page::Witness;
use countersign_core::proposal::{Origin, Printed, Proposal};
use countersign_core::reason::{Code, Reason};
use countersign_reader::text::amount::Notation;

const MAX_CHARGES_OF_LINE: usize = 200;
/// A reviewer needs the kind of fault, not each of 500 lines.
const MAX_REASONS: usize = 10;

pub fn read_bill(proposal: &Proposal, witness: &Witness, document: &Document) -> Result<Bill, Vec<Reason>> {
    let missing = |what: &str| vec![Reason::new(Code::MissingField, format!("The bill has a contract, but {what}."))];
    let printed = proposal.bill.as_ref().filter(|bill| bill.services.iter().any(|line| !line.charges.is_empty()));
    let printed = printed.ok_or_else(|| missing("the charges of its lines could not be read"))?;
    let (numbers, lines) = group_by_number(&printed.services);
    let charges = |parts: &Vec<&PrintedService>| parts.iter().map(|part| part.charges.len()).sum::<usize>();
    if lines.len() > MAX_LINES
        || lines.iter().map(charges).chain([printed.account_charges.len()]).any(|count| count > MAX_CHARGES_OF_LINE)
    {
        return Err(missing(&format!(
            "an audit takes at most {MAX_LINES} lines of {MAX_CHARGES_OF_LINE} charges each"
        )));
    }
    let cells: Vec<Cell> = witness.rows().flat_map(Cell::all).collect();
    let notation = Notation::of(cells.iter().map(|cell| cell.text.as_str()), document.currency);
    let evidence = (proposal.origin == Origin::Model).then(|| Evidence::new(witness, &numbers, lines.len(), notation));
    let mut reading = Reading { notation, evidence, reasons: Vec::new() };

    let period = reading.period(printed, document);
    let services = lines.iter().enumerate().map(|(line, parts)| reading.service(line, parts)).collect();
    let account_charges =
        printed.account_charges.iter().filter_map(|charge| reading.charge(None, "the account", charge)).collect();
    let subtotal = printed.subtotal.as_ref().and_then(|subtotal| reading.amount(None, "The subtotal", subtotal));

    let mut reasons = reading.reasons;
    let bill = period.map(|period| Bill { period, account_charges, services });
    if let Some(bill) = bill.filter(|_| reasons.is_empty()) {
        reasons.extend(check_sum(&bill, subtotal, witness, document, notation));
        reasons.extend(check_usage_was_read(&bill, witness));
        if reasons.is_empty() {
            return Ok(bill);
        }
    }
    reasons.truncate(MAX_REASONS);
    Err(reasons)
}

/// A reader may give a line once for its charges and again for its use.
fn group_by_number(services: &[PrintedService]) -> (NumberIndex, Vec<Vec<&PrintedService>>) {
    let (mut numbers, mut lines) = (NumberIndex::default(), Vec::<Vec<_>>::new());
    for service in services {
        let line = numbers.find(&service.number.text).unwrap_or_else(|| {
            numbers.insert(&service.number.text, lines.len());
            lines.push(Vec::new());
            lines.len() - 1
        });
        lines[line].push(service);
    }
    (numbers, lines)
}

struct Reading<'a> {
    notation: Notation,
    /// For a model's proposal. The built-in reader takes its strings from the page.
    evidence: Option<Evidence<'a>>,
    reasons: Vec<Reason>,
}

impl Reading<'_> {
    fn refuse<T>(&mut self, code: Code, message: String, printed: Option<&Printed>) -> Option<T> {
        self.reasons.push(Reason::new(code, message).at(printed.and_then(|printed| printed.region)));
        None
    }

    fn period(&mut self, bill: &PrintedBill, document: &Document) -> Option<Period> {
        let Some(start) = &bill.period_start else {
            return self.refuse(Code::MissingField, "The bill's period could not be read.".to_owned(), None);
        };
        let (first, last) = (start.text.as_str(), bill.period_end.as_ref().unwrap_or(start).text.as_str());
        let readings = if first == last {
            Period::named(first).into_iter().collect()
        } else {
            Period::readings(first, last, document.date)
        };
        let (code, fault) = match readings[..] {
            [period]
                if self.evidence.as_ref().is_none_or(|page| page.has_period(period, [first, last], document.date)) =>
            {
                return Some(period);
            }
            [_] => (Code::Unwitnessed, "is not on the page"),
            [] => (Code::MissingField, "is no range of dates"),
            _ => (Code::AmbiguousDate, "could be day first or month first"),
        };
        self.refuse(code, format!("The bill's period, {first:?} to {last:?}, {fault}."), Some(start))
    }

    fn amount(&mut self, line: Option<usize>, what: &str, printed: &Printed) -> Option<Decimal> {
        let (code, fault) = match self.notation.money(&printed.text) {
            Some(amount) if self.evidence.as_ref().is_none_or(|page| page.has_amount(line, amount)) => {
                return Some(amount);
            }
            Some(_) => (Code::Unwitnessed, "is not on the page"),
            None => (Code::MissingField, "is no amount"),
        };
        self.refuse(code, format!("{what}, {:?}, {fault}.", printed.text), Some(printed))
    }

    fn charge(&mut self, line: Option<usize>, owner: &str, printed: &PrintedCharge) -> Option<Charge> {
        let PrintedCharge { description, amount: figure } = printed;
        let what = || format!("The charge {:?} of {:?} for {owner}", description.text, figure.text);
        let Some(amount) = self.notation.money(&figure.text) else {
            return self.refuse(Code::MissingField, format!("{} has no amount.", what()), Some(figure));
        };
        let found = match &mut self.evidence {
            Some(page) => page.take_charge(line, &description.text, amount),
            None => Some((figure.region.map_or(0, |region| region.page) + 1, description.text.clone())),
        };
        let Some((page, description)) = found else {
            return self.refuse(Code::Unwitnessed, format!("{} is not printed there.", what()), Some(figure));
        };
        Some(Charge { data_mb: data_mb(&description, self.notation), description, amount, page })
    }

    fn service(&mut self, line: usize, parts: &[&PrintedService]) -> Service {
        let number = &parts[0].number;
        let owner = format!("line {}", number.text);
        if !is_phone_number(&number.text) {
            self.refuse::<()>(Code::MissingField, format!("{:?} is no phone number.", number.text), Some(number));
        }
        let printed: Vec<&PrintedCharge> = parts.iter().flat_map(|part| &part.charges).collect();
        let charges: Vec<Charge> =
            printed.iter().filter_map(|charge| self.charge(Some(line), &owner, charge)).collect();
        if let Some(total) =
            parts.iter().find_map(|part| part.total.as_ref()).filter(|_| charges.len() == printed.len())
        {
            self.check_line_total(line, &owner, total, &charges);
        }
        let data = parts.iter().find_map(|part| part.data_used.as_ref());
        let voice = parts.iter().find_map(|part| part.minutes_used.as_ref());
        let usage = Usage {
            data_mb: data.and_then(|used| self.used(line, &owner, used, data_mb, Evidence::data_mb)),
            minutes: voice.and_then(|used| self.used(line, &owner, used, minutes, Evidence::minutes)),
        };
        Service { number: number.text.clone(), charges, usage }
    }

    fn check_line_total(&mut self, line: usize, owner: &str, printed: &Printed, charges: &[Charge]) {
        let sums = [sum(charges), sum(charges.iter().filter(|charge| !charge.is_tax()))];
        let total = self.amount(Some(line), &format!("The total of {owner}"), printed);
        if let Some(total) = total.filter(|total| !sums.contains(total)) {
            let message = format!("The charges of {owner} add up to {}, but its total is {total}.", sums[0]);
            self.refuse::<()>(Code::Arithmetic, message, Some(printed));
        }
    }
}

impl<'a> Reading<'a> {
    fn used(
        &mut self,
        line: usize,
        owner: &str,
        printed: &Printed,
        parse: fn(&str, Notation) -> Option<Decimal>,
        find: fn(&Evidence<'a>, usize, &str) -> Option<Decimal>,
    ) -> Option<Decimal> {
        let (used, code, fault) = match &self.evidence {
            Some(page) => (find(page, line, &printed.text), Code::Unwitnessed, "is not printed there"),
            None => (parse(&printed.text, self.notation), Code::MissingField, "has no number or no unit"),
        };
        used.or_else(|| self.refuse(code, format!("The use of {owner}, {:?}, {fault}.", printed.text), Some(printed)))
    }
}
