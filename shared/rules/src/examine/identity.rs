//! The names and numbers by which a document is recognised, matched and paid.

use super::Case;
use countersign_core::document::Document;
use countersign_core::names::{self, fold};
use countersign_core::proposal::{Kind, Origin, Printed};
use countersign_core::reason::Code;
use countersign_reader::text::naming;
use countersign_reader::text::references::{self, Names};
use countersign_reader::text::sheet::{Sheet, Span};

/// A model reads a logo better than the recogniser does, so a name may differ by this much.
const MIN_NAME_SIMILARITY: f64 = 0.8;
/// A shop's brand, its company and its branch can each be called the vendor.
const MAX_SELLER_NAMES: usize = 4;

pub fn read(case: &mut Case, document: &mut Document) {
    let (proposal, survey) = (case.proposal, case.survey);
    document.vendor = vendor(case);
    document.buyer = buyer(case);
    let numbers: Vec<&Span> = survey.numbers().into_iter().map(|number| &number.span).collect();
    document.number = reference(case, "the document's number", proposal.number.as_ref(), &numbers);
    let orders: Vec<&Span> = survey.order().into_iter().map(|order| &order.span).collect();
    let order = reference(case, "the order number", proposal.order_number.as_ref(), &orders);
    // A till's order number is a place in the queue.
    let is_called_so = survey.named(Names::PurchaseOrder).next().is_some();
    let is_corrected = proposal.order_number.as_ref().is_some_and(|order| order.canonical);
    document.order_number =
        order.filter(|_| is_called_so || is_corrected || !matches!(document.kind, Kind::Receipt | Kind::CardSlip));
    document.vendor_tax_number = tax_number(case, proposal.seller.tax_number.as_ref(), false);
    document.buyer_tax_number = tax_number(case, proposal.buyer.tax_number.as_ref(), true);
    document.ibans = iban(case, document.kind).into_iter().collect();
}

fn given(printed: Option<&Printed>) -> Option<&Printed> {
    printed.filter(|printed| !printed.text.trim().is_empty())
}

fn text(printed: &Printed) -> String {
    printed.text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn vendor(case: &mut Case) -> Option<String> {
    let Some(name) = given(case.proposal.seller.name.as_ref()) else {
        case.object(Code::MissingField, "No vendor's name was found.", None);
        return None;
    };
    let (sheet, sellers) = (&case.survey.sheet, &case.survey.parties.sellers);
    let is_shown = sellers.iter().take(MAX_SELLER_NAMES).any(|seller| is_name_at(sheet, seller, &name.text));
    if case.needs_witness(name) && !is_shown {
        case.not_on_page("the vendor", name);
    }
    Some(text(name))
}

/// Whether `name` is the one at `span`, its opening words, or runs on over the rows around it.
fn is_name_at(sheet: &Sheet, span: &Span, name: &str) -> bool {
    let (shown, read) = (names::vendor_key(sheet.text(span)), names::vendor_key(name));
    let around: String =
        sheet.rows.iter().skip(span.row.saturating_sub(1)).take(3).map(|row| fold(&row.text)).collect();
    let is_misread =
        !sheet.rows[span.row].exact && strsim::normalized_levenshtein(&shown, &read) >= MIN_NAME_SIMILARITY;
    let opens_it = shown.starts_with(&read) && read.len() * 2 >= shown.len();
    !read.is_empty() && (opens_it || is_misread || read.contains(&shown) && around.contains(&read))
}

/// Where the page names a buyer, leaving it out does not hide it.
fn buyer(case: &mut Case) -> Option<String> {
    let (sheet, parties) = (&case.survey.sheet, &case.survey.parties);
    let Some(name) = given(case.proposal.buyer.name.as_ref()) else {
        let shown = parties.buyer.as_ref().filter(|_| case.proposal.origin != Origin::EInvoice);
        return shown.map(|span| sheet.text(span).to_owned());
    };
    let holds_name = |text: &str| fold(text).contains(&names::vendor_key(&name.text));
    let is_shown = match &parties.buyer {
        // The block may name a company and a person, and the company is the buyer.
        Some(buyer)
            if case.needs_witness(name)
                && (is_name_at(sheet, buyer, &name.text)
                    || parties.buyer_cells.iter().any(|c| holds_name(sheet.text(c)))) =>
        {
            let is_company = naming::has_legal_form(&name.text) && !naming::has_legal_form(sheet.text(buyer));
            return Some(if is_company { text(name) } else { sheet.text(buyer).to_owned() });
        }
        Some(_) => false,
        None => {
            name.text.matches(char::is_alphabetic).count() > 2 && sheet.rows.iter().any(|row| holds_name(&row.text))
        }
    };
    if case.needs_witness(name) && !is_shown {
        case.not_on_page("the buyer", name);
    }
    Some(text(name))
}

/// Folded, with the characters that look alike made the same.
fn shape(text: &str) -> String {
    fold(text).replace('o', "0").replace(['i', 'l'], "1")
}

/// Whether `text` is a run of whole words on the page.
fn is_on_page(sheet: &Sheet, text: &str) -> bool {
    let wanted = shape(text);
    let in_row = |row: &str| {
        let words: Vec<String> = row.split(|c: char| !c.is_alphanumeric()).map(shape).collect();
        (0..words.len()).any(|start| {
            let mut runs = words[start..].iter().scan(String::new(), |run, word| {
                run.push_str(word);
                wanted.starts_with(run.as_str()).then_some(run.len())
            });
            runs.any(|length| length == wanted.len())
        })
    };
    !wanted.is_empty() && sheet.rows.iter().any(|row| in_row(&row.text))
}

/// Where the page labels a number it must be that one, and the page's spelling is kept, so that no
/// reading can spell its way around a claim.
fn reference(case: &mut Case, what: &str, printed: Option<&Printed>, labelled: &[&Span]) -> Option<String> {
    let sheet = &case.survey.sheet;
    let Some(printed) = given(printed) else {
        let shown = labelled.first().filter(|_| case.proposal.origin != Origin::EInvoice)?;
        case.left_out(what, shown);
        return Some(sheet.text(shown).to_owned());
    };
    if !case.needs_witness(printed) {
        return Some(text(printed));
    }
    let (read, is_printed) = (shape(&printed.text), is_on_page(sheet, &printed.text));
    let is_it = |span: &&Span| read == shape(sheet.text(span)) || is_printed && read.contains(&shape(sheet.text(span)));
    match labelled.first() {
        Some(first) if labelled.iter().any(is_it) => return Some(sheet.text(first).to_owned()),
        None if is_printed || printed.region.is_some() && case.proposal.origin == Origin::Builtin => {}
        _ => case.not_on_page(what, printed),
    }
    Some(text(printed))
}

fn tax_number(case: &mut Case, printed: Option<&Printed>, of_buyer: bool) -> Option<String> {
    let survey = case.survey;
    let numbers = || survey.named(Names::Taxpayer).map(|number| &number.span);
    let Some(printed) = given(printed) else {
        let shown = numbers().find(|span| of_buyer && survey.parties.is_buyers(span));
        return shown
            .filter(|_| case.proposal.origin != Origin::EInvoice)
            .map(|span| survey.sheet.text(span).to_owned());
    };
    let is_it = |span: &&Span| shape(survey.sheet.text(span)) == shape(&printed.text);
    let is_buyers = numbers().filter(is_it).map(|span| survey.parties.is_buyers(span)).min();
    let is_shown =
        is_buyers.map_or_else(|| is_on_page(&survey.sheet, &printed.text), |is_buyers| of_buyer || !is_buyers);
    if case.needs_witness(printed) && !is_shown {
        case.not_on_page(if of_buyer { "the buyer's tax number" } else { "the vendor's tax number" }, printed);
    }
    Some(text(printed))
}

fn iban(case: &mut Case, kind: Kind) -> Option<String> {
    let sheet = &case.survey.sheet;
    let shown: Vec<&Span> = case.survey.named(Names::Iban).map(|iban| &iban.span).collect();
    let Some(printed) = given(case.proposal.iban.as_ref()) else {
        let shown = shown.first().filter(|_| kind == Kind::Invoice && case.proposal.origin != Origin::EInvoice)?;
        case.left_out("the account", shown);
        return references::iban(sheet.text(shown));
    };
    let iban = references::iban(&printed.text);
    let is_shown =
        shown.iter().any(|span| references::iban(sheet.text(span)) == iban) || is_on_page(sheet, &printed.text);
    if case.needs_witness(printed) && !is_shown {
        case.not_on_page("the account to pay into", printed);
    }
    // An account number in another form does not hide the page's IBAN.
    iban.or_else(|| references::iban(sheet.text(shown.first().filter(|_| case.needs_witness(printed))?)))
}
