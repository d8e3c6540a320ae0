//! What kind of document a page is.

use super::figures::{self, Figure, Role};
use super::marks;
use super::sheet::{Cell, Sheet, Span};
use super::words::Term;
use countersign_core::proposal::Kind;

/// Beside its known words, a title may name a company or a project.
const MAX_TITLE_LETTERS: usize = 20;
const HEAD_ROWS: usize = 30;
const TITLES: [(Term, Kind); 10] = [
    (Term::ProForma, Kind::ProForma),
    (Term::Reminder, Kind::Reminder),
    (Term::CreditNote, Kind::CreditNote),
    (Term::Invoice, Kind::Invoice),
    (Term::Receipt, Kind::Receipt),
    (Term::DeliveryNote, Kind::DeliveryNote),
    (Term::Quote, Kind::Quote),
    (Term::Statement, Kind::Statement),
    (Term::PurchaseOrder, Kind::Other),
    (Term::OtherDocument, Kind::Other),
];

/// The kind, with the title that gives it where there is one.
pub fn kind(sheet: &Sheet, figures: &[Figure]) -> (Kind, Option<Span>) {
    if let Some(mark) = marks::void(sheet, figures) {
        return (Kind::ProForma, Some(mark.clone()));
    }
    if let Some(row) = list_of_invoices(sheet, figures) {
        return (Kind::Statement, sheet.rows[row].cells.first().map(|cell| cell.span.clone()));
    }
    if let Some(mark) = card_account(sheet, figures) {
        return (Kind::Statement, Some(mark.clone()));
    }
    let mut titles: Vec<(&Cell, Kind, bool)> = sheet.cells().filter_map(|cell| title(sheet, cell)).collect();
    let mut bills = titles.iter().filter(|(_, kind, _)| is_bill(*kind));
    let bill_height = bills.clone().map(|(cell, _, _)| cell.region.height()).max().unwrap_or_default();
    let is_named_bill = bills.clone().any(|(cell, _, bare)| {
        *bare || cell.phrase.has_any(&[Term::Number, Term::Date]) || sheet.text(&cell.span).contains(char::is_numeric)
    });
    let (billed, is_headed_bill) = (bills.clone().next().is_some(), bills.any(|(_, _, bare)| *bare));
    let heads_figures = |cell: &Cell| figures.first().is_none_or(|first| first.row() > cell.span.row);
    let (is_letter, is_exact) = (sheet.is_letter, sheet.rows.iter().all(|row| row.exact));
    let has = |roles: &[Role]| figures.iter().any(|figure| figure.is(roles));
    let has_own_charges =
        has(&[Role::Tax]) && (has(&[Role::Subtotal, Role::Net]) || figures.iter().any(|f| f.label.has(Term::Current)));
    if let Some((title, ..)) = titles.iter().find(|(cell, kind, _)| *kind == Kind::Statement && heads_figures(cell))
        && !is_headed_bill
        && has_table_of_invoices(sheet, title.span.row)
    {
        return (Kind::Statement, Some(title.span.clone()));
    }
    let has_bill_heading =
        is_headed_bill || titles.iter().any(|(cell, kind, _)| is_bill(*kind) && is_numbered_heading(sheet, cell));
    for (cell, kind, bare) in titles.iter_mut().filter(|(cell, ..)| !has_bill_heading && heads_figures(cell)) {
        *bare |= !is_bill(*kind) && is_numbered_heading(sheet, cell) && has_own_number(sheet, cell);
    }
    // An invoice cites delivery notes, quotes and orders by number, and a receipt may be paid with a credit note.
    titles.retain(|(cell, kind, bare)| match kind {
        // A remittance advice lists invoices by number, and an invoice may end in one to tear off.
        Kind::Other if cell.phrase.has(Term::OtherDocument) && heads_figures(cell) => {
            *bare && !is_headed_bill || !billed
        }
        // A till calls its place in the queue an order number.
        Kind::Other => *bare && !billed && (is_letter || is_exact || cell.phrase.has(Term::OtherDocument)),
        Kind::DeliveryNote | Kind::Quote if !is_letter && has(&[Role::Change]) => false,
        // A form for invoices has a field for the delivery note, among others.
        Kind::DeliveryNote if billed && is_among_fields(sheet, cell) => false,
        // Its table has a column for the invoices that it lists.
        Kind::Statement if heads_figures(cell) && billed && !is_named_bill => true,
        // Carriers and utilities call their bills statements.
        Kind::Statement if has_own_charges => false,
        // Programs print a quote on their form for invoices, and change only its large heading.
        Kind::DeliveryNote | Kind::Quote | Kind::Statement => {
            *bare || !billed || is_letter && cell.region.height() * 4 > bill_height * 5
        }
        Kind::CreditNote if is_for_both(sheet, cell) && has(&[Role::Due]) => false,
        // A hotel's bill has a column of credits.
        Kind::CreditNote if sheet.rows[cell.span.row].phrase.has(Term::Description) && !bare => false,
        // Over all other amounts it is the heading, whatever shares its row.
        Kind::CreditNote if is_letter && *bare && figures::above(figures, cell.span.row).is_empty() => true,
        Kind::CreditNote => figures::in_row(figures, cell.span.row).is_empty(),
        _ => true,
    });
    let overrides = |kind: Kind| matches!(kind, Kind::ProForma | Kind::Reminder | Kind::CreditNote);
    let tallest = titles.iter().map(|(cell, _, _)| cell.region.height()).max().unwrap_or_default();
    let best = titles.iter().rev().max_by_key(|(cell, kind, bare)| {
        (overrides(*kind), *bare, is_letter && cell.region.height() * 10 >= tallest * 8)
    });
    let is_slip = sheet.cells().any(|cell| cell.phrase.has(Term::CardSlip))
        && !has(&[Role::Unlabelled, Role::Subtotal, Role::Tax, Role::TaxTable]);
    let heads_page = |mark: &&Span| figures.iter().all(|figure| figure.row() > mark.row);
    let refunded =
        figures.iter().filter(|f| f.label.has(Term::Refund) && f.label.has(Term::Total) && f.label.is_plain());
    let is_all = |refund: &&Figure| {
        figures.iter().all(|f| f.role != Role::Total || f.size() <= refund.size()) && !refund.value.is_zero()
    };
    if let Some(mark) =
        marks::refund(sheet).filter(heads_page).or(refunded.take(1).find(is_all).map(|total| &total.span))
    {
        return (Kind::CreditNote, Some(mark.clone()));
    }
    if let Some(other) = never_called_a_bill(sheet, figures).filter(|_| is_letter && best.is_none()) {
        return other;
    }
    let kind = match best.map(|(_, kind, _)| *kind) {
        // Tills print "tax invoice" too.
        Some(Kind::Invoice) if (is_letter || is_exact) && !has(&[Role::Change]) => Kind::Invoice,
        Some(Kind::Invoice | Kind::Receipt) | None if is_slip => Kind::CardSlip,
        // Invoices call their number a receipt's or a voucher's, too.
        Some(Kind::Receipt) if is_letter && !has(&[Role::Payment]) && best.is_some_and(|(_, _, bare)| !bare) => {
            Kind::Invoice
        }
        None if is_letter && (has(&[Role::Previous, Role::Due]) || !has(&[Role::Payment])) => Kind::Invoice,
        Some(Kind::Invoice) | None => Kind::Receipt,
        Some(kind) => kind,
    };
    (kind, best.map(|(cell, _, _)| cell.span.clone()))
}

fn is_bill(kind: Kind) -> bool {
    matches!(kind, Kind::Invoice | Kind::Receipt | Kind::CreditNote)
}

/// As "Quote 118" is, and "Quote no. 118" or "Invoice date 1 May" is not.
fn is_numbered_heading(sheet: &Sheet, title: &Cell) -> bool {
    first_number(sheet.text(&title.span)).is_some() && !title.phrase.has_any(&[Term::Number, Term::Date])
}

/// Whether a title's number is in the field for an invoice's or, with no such field, is printed again in the head.
fn has_own_number(sheet: &Sheet, title: &Cell) -> bool {
    let number = first_number(sheet.text(&title.span));
    let head = || sheet.cells().take_while(|cell| cell.span.row < HEAD_ROWS).filter(|cell| cell.span != title.span);
    match head().find(|cell| cell.phrase.has(Term::Invoice) && cell.phrase.has(Term::Number)) {
        Some(field) => first_number(&sheet.rows[field.span.row].text[field.span.range.start..]) == number,
        None => head().any(|cell| first_number(sheet.text(&cell.span)) == number),
    }
}

fn first_number(text: &str) -> Option<&str> {
    text.split([' ', '\t']).find(|word| word.contains(char::is_numeric))
}

/// Whether a caption stands under the invoice's number, and is no larger than that.
fn is_among_fields(sheet: &Sheet, caption: &Cell) -> bool {
    let mut above = sheet.cells().take_while(|cell| cell.span.row < caption.span.row);
    above.any(|cell| {
        let is_in_line = (cell.region.left - caption.region.left).abs() <= cell.region.height();
        let is_as_large = cell.region.height() * 5 >= caption.region.height() * 4;
        cell.phrase.has(Term::Invoice) && cell.phrase.has(Term::Number) && is_in_line && is_as_large
    })
}

/// The second of several rows that each give an invoice with its date and amount, on a page that charges no tax.
fn list_of_invoices(sheet: &Sheet, figures: &[Figure]) -> Option<usize> {
    let names_invoice = |cell: &Cell| {
        cell.phrase.has(Term::Invoice)
            && !cell.phrase.has_any(&[Term::Date, Term::Total, Term::Due])
            && sheet.text(&cell.span).contains(char::is_numeric)
    };
    let mut rows: Vec<usize> =
        figures.iter().filter(|figure| figure.role == Role::Unlabelled).map(Figure::row).collect();
    rows.dedup();
    rows.retain(|row| !sheet.rows[*row].dates.is_empty() && sheet.rows[*row].cells.iter().any(names_invoice));
    rows.get(1).copied().filter(|_| !figures.iter().any(|figure| figure.is(&[Role::Tax, Role::TaxTable])))
}

/// A card's statement has a limit or a least payment, and no tax. Each of its charges has a receipt of its own.
fn card_account<'a>(sheet: &'a Sheet, figures: &[Figure]) -> Option<&'a Span> {
    let mark = sheet.cells().find(|cell| cell.phrase.has(Term::CardAccount) && cell.phrase.is_plain())?;
    let has_tax = figures.iter().any(|figure| figure.is(&[Role::Tax, Role::TaxTable]) && !figure.value.is_zero());
    let mut titles = sheet.cells().filter_map(|cell| title(sheet, cell));
    let is_headed_bill = titles.any(|(_, kind, bare)| bare && matches!(kind, Kind::Invoice | Kind::Receipt));
    (!has_tax && !is_headed_bill).then_some(&mark.span)
}

/// Whether a table below this row has columns for invoices, their dates and their amounts, and none for what was bought.
fn has_table_of_invoices(sheet: &Sheet, below: usize) -> bool {
    let is_header = |at: usize| {
        let (row, has) = (&sheet.rows[at], |term| sheet.rows[at].cells.iter().any(|cell| cell.phrase.has(term)));
        let has_no_value = row.cells.iter().all(|cell| !sheet.text(&cell.span).contains(char::is_numeric));
        row.cells.len() >= 3
            && has_no_value
            && has(Term::Date)
            && has(Term::Invoice)
            && !has(Term::Due)
            && !has(Term::Description)
    };
    let has_items = sheet.rows.iter().any(|row| row.phrase.has(Term::Description) && row.cells.len() >= 2);
    !has_items
        && (below + 1..sheet.rows.len())
            .any(|at| is_header(at) && sheet.rows.get(at + 1).is_some_and(|next| !next.dates.is_empty()))
}

/// A letter that nowhere speaks of an invoice or a receipt is whatever else it mentions. With no payment
/// either, its total may be of anything: estimates and notices show taxes too.
fn never_called_a_bill(sheet: &Sheet, figures: &[Figure]) -> Option<(Kind, Option<Span>)> {
    let is_called_so = |cell: &Cell| {
        cell.phrase.has_any(&[Term::Invoice, Term::Receipt, Term::Statement])
            && cell.phrase.unknown_letters <= MAX_TITLE_LETTERS
    };
    if sheet.cells().any(is_called_so) {
        return None;
    }
    let mut short = sheet.cells().filter(|cell| cell.phrase.unknown_letters <= MAX_TITLE_LETTERS);
    let mentioned = short.find_map(|cell| {
        let (_, kind) = TITLES.iter().find(|(term, _)| cell.phrase.has(*term) && *term != Term::CreditNote)?;
        Some((*kind, Some(cell.span.clone())))
    });
    let is_billed = figures.iter().any(|f| f.is(&[Role::Payment, Role::Change, Role::Due]));
    // A photo of a till roll can be as wide as a letter, but only a till prints the time.
    let is_from_till = sheet.rows.iter().any(|row| !row.exact && !row.times.is_empty());
    mentioned.or((!is_billed && !is_from_till && !sheet.rows.is_empty()).then_some((Kind::Other, None)))
}

/// The kind that a cell names, and whether the name stands bare, as a heading does.
fn title<'a>(sheet: &Sheet, cell: &'a Cell) -> Option<(&'a Cell, Kind, bool)> {
    let (_, kind) = TITLES.iter().find(|(term, _)| cell.phrase.has(*term))?;
    let text = sheet.text(&cell.span).trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
    let number =
        text.find(|c: char| c.is_ascii_digit()).map(|digit| text[..digit].rfind([' ', '.', '#']).unwrap_or(digit));
    let words = text[..number.unwrap_or(text.len())].split(':').next().unwrap_or_default();
    let phrase = sheet.phrase(words);
    let titles = TITLES.map(|(term, _)| term);
    let allowed = [&titles[..], &[Term::Number, Term::Date, Term::Tax, Term::Paid, Term::Cash]].concat();
    let has_heading_beside = sheet.rows[cell.span.row].cells.iter().filter(|c| c.phrase.has_terms()).count() > 2;
    let bare = words.len() == text.len() && !phrase.has_any(&[Term::Number, Term::Date]) && !has_heading_beside;
    // Reminders are counted and qualified in many ways: "1st reminder", "Letzte Mahnung".
    let is_qualified = phrase.has_any(&[Term::Reminder, Term::ProForma]) && words.split_whitespace().count() <= 3;
    (is_qualified || phrase.has_any(&titles) && phrase.has_only(&allowed) && phrase.is_plain())
        .then_some((cell, *kind, bare))
}

/// Whether a heading calls the page an invoice. One that only cites a credit note is no refund.
pub fn is_headed_invoice(sheet: &Sheet) -> bool {
    let mut titles = sheet.cells().filter_map(|cell| title(sheet, cell));
    titles.any(|(cell, kind, bare)| bare && (kind == Kind::Invoice || is_for_both(sheet, cell)))
}

/// A form headed "invoice / credit note" is either.
fn is_for_both(sheet: &Sheet, title: &Cell) -> bool {
    let names_invoice = |part: &str| sheet.phrase(part).has(Term::Invoice) && !sheet.phrase(part).has(Term::CreditNote);
    sheet.text(&title.span).contains('/') && sheet.text(&title.span).split('/').any(names_invoice)
}
