//! A table's columns, known by their headings.

use crate::figures::data_unit;
use crate::words::{ALLOWANCE, DATA, Label, OVERAGE, PLAN, TAX, USAGE, VOICE};
use countersign_core::page::Region;

use crate::reading::fields::{Field, Fields, Kind};
use crate::reading::usage;
use crate::reading::words::{
    AMOUNT, CALL_LIST, DATE, DESCRIPTION, GROSS, LINE, MESSAGES, MINUTES, NET, NUMBER, PERSON, QUANTITY, RATE,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Number,
    Person,
    Description,
    /// Dates and quantities, which belong to the description.
    Detail,
    /// Says only that the column holds money.
    Amount,
    Total,
    /// Data, minutes or messages.
    Use,
    /// Unit prices and allowances.
    Ignored,
    /// The heading names a charge, as `Roaming` does.
    Named,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub heading: String,
    pub label: Label,
    pub region: Region,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
}

impl Table {
    /// The table whose headings start these rows, and how many rows they take.
    pub fn headed_by(rows: &[Fields]) -> Option<(Self, usize)> {
        let first = rows.first().filter(|row| row.len() > 1 && could_head(row))?;
        let is_tight = |second: &&Fields| {
            let (upper, lower) = (first[0].region, second[0].region);
            let is_subheading = second.len() == 1 && lower.left < upper.right;
            upper.page == lower.page
                && lower.top - upper.bottom < upper.height()
                && could_head(second)
                && !is_subheading
        };
        let two_rows = rows.get(1).filter(is_tight).and_then(|second| Self::of(first, second));
        two_rows.map(|table| (table, 2)).or_else(|| Some((Self::of(first, &[])?, 1)))
    }

    fn of(upper: &[Field], lower: &[Field]) -> Option<Self> {
        let mut headings: Vec<(String, Region)> =
            upper.iter().map(|field| (field.text.clone(), field.region)).collect();
        for field in lower {
            match headings.iter_mut().find(|(_, region)| field.overlap(*region) > 0) {
                Some((text, region)) => {
                    (*text, *region) = (format!("{text} {}", field.text), region.union(field.region))
                }
                None => headings.push((field.text.clone(), field.region)),
            }
        }
        headings.sort_by_key(|(_, region)| region.left);
        let column = |(heading, region): (String, Region)| {
            let label = Label::new(&heading);
            Column { role: role_of(&heading, &label), heading, label, region }
        };
        let table = Self { columns: headings.into_iter().map(column).collect() };
        let is_charge = |column: &Column| [PLAN, OVERAGE, AMOUNT].iter().any(|list| column.label.has(list));
        let known = table.columns.iter().filter(|column| column.role != Role::Named || is_charge(column)).count();
        let has_values = [Role::Amount, Role::Total, Role::Use].iter().any(|role| table.has(*role))
            || table.columns.iter().any(|column| column.role == Role::Named && is_charge(column));
        (known >= 2 && has_values || table.lists_calls()).then_some(table)
    }

    pub fn has(&self, role: Role) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// A heading such as `Service` does not say that its column holds phone numbers. The rows do.
    pub fn learn_number_column(&mut self, row: &[Field], number: usize) {
        let stands_alone = row.len() > 2 || self.columns.len() == 2;
        let is_over = |column: &&mut Column| column.role == Role::Named && row[number].overlap(column.region) > 0;
        if stands_alone && !self.has(Role::Number) {
            self.columns.iter_mut().filter(is_over).take(1).for_each(|column| column.role = Role::Number);
        }
    }

    /// Single calls, whose numbers are other people's and whose costs another row has summed.
    pub fn lists_calls(&self) -> bool {
        let has = |list| self.columns.iter().any(|column| column.label.has(list));
        self.columns.len() > 2 && has(CALL_LIST) && has("date|datum|fecha|day")
    }

    /// Each row is one charge, as opposed to each column.
    pub fn has_row_per_charge(&self) -> bool {
        self.has(Role::Description) || self.columns.iter().any(|column| column.label.has(QUANTITY))
    }

    /// Of several amounts in a charge's row, the last is the charge, unless it includes tax.
    pub fn rank_of_amount(column: &Column) -> u8 {
        match column.role {
            Role::Use | Role::Ignored => 0,
            _ if column.label.has(NET) => 3,
            _ if column.label.has(GROSS) || column.label.has(TAX) => 1,
            _ => 2,
        }
    }

    pub fn columns_of(&self, row: &[Field]) -> Vec<&Column> {
        if row.len() == self.columns.len() {
            return self.columns.iter().collect();
        }
        let over = |field: &Field| {
            // A long text starts in its own column and may run on under the next.
            let right = if field.is_words() { field.region.left + 2 * field.region.height() } else { i32::MAX };
            let shared =
                |column: &&Column| field.overlap(Region { right: column.region.right.min(right), ..column.region });
            self.columns.iter().max_by_key(shared)
        };
        row.iter().filter_map(over).collect()
    }
}

/// Words only, though a plan's name such as `Team 10GB` may head a column.
fn could_head(row: &[Field]) -> bool {
    let is_name = |field: &Field| field.is_words() && data_unit(&field.text).is_some() && !field.text.contains(':');
    row.iter().all(|field| field.kind == Kind::Text && (!field.has_digit() || is_name(field)))
        && usage::in_row(row, None).is_empty()
}

fn role_of(heading: &str, label: &Label) -> Role {
    let is_money = label.has(AMOUNT) || heading.contains(['$', '€', '£']);
    let is_plain = |word: &str| {
        let is_currency = word.parse::<countersign_core::money::Currency>().is_ok();
        is_currency || [AMOUNT, NET, GROSS, "vat|tax|in|billed"].iter().any(|list| Label::new(word).has(list))
    };
    let has_unit = usage::unit_of_heading(heading).is_some() || label.has(MINUTES);
    let is_use = has_unit || [DATA, VOICE, USAGE, MESSAGES].iter().any(|list| label.has(list));
    if label.has(ALLOWANCE) && !label.has(OVERAGE) && !is_money && !label.has(TAX)
        || label.has(RATE) && !label.has("month")
    {
        Role::Ignored
    } else if is_use
        && !is_money
        && (has_unit || !label.has(OVERAGE))
        && !label.has(PLAN)
        && (has_unit || !label.has("date|dates"))
    {
        Role::Use
    } else if label.is_total() {
        Role::Total
    } else if label.words().all(is_plain) && !label.words().all(|word| Label::new(word).has(TAX))
        || label.words().next().is_none()
    {
        Role::Amount
    } else if label.has(DESCRIPTION) && !label.has(PLAN) {
        Role::Description
    } else if is_money || label.has(PLAN) {
        Role::Named
    } else if label.has(NUMBER) || label.has(LINE) {
        Role::Number
    } else if label.has(PERSON) {
        Role::Person
    } else if label.has(QUANTITY) || label.has(DATE) {
        Role::Detail
    } else {
        Role::Named
    }
}
