//! An e-invoice, laid out as the invoice that its XML describes.

use countersign_core::proposal::{Adjustment, AdjustmentKind, Kind, Line, Party, Printed, Proposal};
use maud::{Markup, html};

use crate::view::format;

/// More would not fit into a Function URL's answer.
const MAX_LINES_SHOWN: usize = 2000;

pub fn sheet(invoice: &Proposal) -> Markup {
    let facts = [
        ("Number", text(&invoice.number)),
        ("Date", day(&invoice.date)),
        ("Due", day(&invoice.due_date)),
        ("Order", text(&invoice.order_number)),
        ("Currency", text(&invoice.currency)),
        ("Pay to", text(&invoice.iban)),
    ];
    html! {
        article.sheet.invoice {
            header {
                h2 { @if invoice.kind == Kind::CreditNote { "Credit note" } @else { "Invoice" } }
                span.tag.plain { "E-invoice, drawn from its XML" }
            }
            .parties {
                (party("From", &invoice.seller))
                (party("To", &invoice.buyer))
                dl.facts { @for (name, value) in facts { @if let Some(value) = value { dt { (name) } dd { (value) } } } }
            }
            .sideways { table.grid {
                thead { tr { th { "Item" } th.right { "Quantity" } th.right { "Price" } th.right { "Tax" } th.right { "Amount" } } }
                tbody { @for line in invoice.lines.iter().take(MAX_LINES_SHOWN) { (row(line)) } }
            } }
            @if invoice.lines.len() > MAX_LINES_SHOWN {
                p.hint { "The original has " (invoice.lines.len() - MAX_LINES_SHOWN) " more lines." }
            }
            (sums(invoice))
        }
    }
}

fn party(role: &str, party: &Party) -> Markup {
    html! {
        div {
            p.hint { (role) }
            strong { (text(&party.name).unwrap_or(format::NOTHING.to_owned())) }
            @for detail in [&party.address, &party.country, &party.tax_number].into_iter().flatten() { p { (detail.text) } }
        }
    }
}

fn row(line: &Line) -> Markup {
    let cell = |value: Option<String>| html! { td.right { (value.unwrap_or_default()) } };
    let per = text(&line.base_quantity).map(|base| format!(" per {base}")).unwrap_or_default();
    html! {
        tr {
            td {
                (text(&line.description).unwrap_or_default())
                @if let Some(code) = text(&line.code) { small { (code) } }
                @for adjustment in &line.adjustments { small { (adjustment.label) " " (signed(adjustment)) } }
            }
            (cell(text(&line.quantity)))
            (cell(line.unit_price.as_ref().map(|price| number(price) + &per)))
            (cell(text(&line.tax_percent).map(|percent| percent + "%")))
            (cell(Some(number(&line.amount))))
        }
    }
}

fn sums(invoice: &Proposal) -> Markup {
    let row = |name: &str, amount: &Option<Printed>| {
        html! { @if let Some(amount) = amount { dt { (name) } dd { (number(amount)) } } }
    };
    let is_part_paid = invoice.amount_due.is_some() && text(&invoice.amount_due) != text(&invoice.total);
    html! {
        dl.sums {
            (row("Subtotal", &invoice.subtotal))
            @for adjustment in &invoice.adjustments { dt { (adjustment.label) } dd { (signed(adjustment)) } }
            @for tax in &invoice.taxes {
                (row(&text(&tax.percent).map_or("Tax".to_owned(), |percent| format!("Tax {percent}%")), &tax.amount))
            }
            (row("Rounding", &invoice.rounding))
            div.grand { (row("Total", &invoice.total)) }
            @if is_part_paid { (row("Paid before", &invoice.prepaid)) (row("To pay", &invoice.amount_due)) }
        }
    }
}

fn text(printed: &Option<Printed>) -> Option<String> {
    printed.as_ref().map(|printed| printed.text.clone())
}

fn day(printed: &Option<Printed>) -> Option<String> {
    text(printed).map(|text| text.parse().map_or(text, format::day))
}

fn number(printed: &Printed) -> String {
    printed.text.parse().map_or_else(|_| printed.text.clone(), format::number)
}

fn signed(adjustment: &Adjustment) -> String {
    format!("{}{}", if adjustment.kind == AdjustmentKind::Discount { "−" } else { "+" }, number(&adjustment.amount))
}
