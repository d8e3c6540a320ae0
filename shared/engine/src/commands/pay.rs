//! Payments that a person enters: to a vendor, to an employee, and by setting a credit note off.

use countersign_books::audit::Event;
use countersign_books::documents::DocumentRecord;
use countersign_books::{Books, open_items};
use countersign_core::ids::DocumentId;
use countersign_core::money::signed_as;
use countersign_core::names::same_vendor;
use countersign_rules::ledger::Signature;
use countersign_rules::payer::Payer;
use countersign_rules::payment::{Means, Origin, Payment, Settles};
use countersign_store::{Transaction, until_settled};
use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::act::Act;
use crate::error::EngineError;
use crate::steps::change::Change;
use crate::steps::commit::{commit, stage_with_others};

/// A deposit comes before its invoice, but a year before it is a slip in the date.
const MAX_DAYS_AHEAD_OF_DOCUMENT: i32 = 300;

#[derive(Clone, Debug)]
pub struct Order {
    pub date: Date,
    /// In the tenant's currency. `None` for all that is owed. On a credit note, its sign does not matter.
    pub amount: Option<Decimal>,
    pub settles: Settles,
    pub payer: Option<Payer>,
}

/// It needs no senior, since it decides nothing about the document.
pub async fn pay(books: &Books, id: &DocumentId, order: &Order, act: &Act) -> Result<DocumentRecord, EngineError> {
    until_settled(|| async {
        let (signature, mut transaction) = (act.signature()?, books.begin());
        let mut change = open(books, &mut transaction, id, act).await?;
        check_day(&change, order.date)?;
        let owed = change.record.payable();
        let signed = |amount: Decimal| if owed < Decimal::ZERO { signed_as(amount, owed) } else { amount };
        if order.amount.is_some_and(|amount| signed(amount) * owed < Decimal::ZERO) {
            return Err(EngineError::refused("a payment is not negative: to take one back, use `unpay`"));
        }
        if order.amount.is_none() && owed.is_zero() && change.record.booking.is_some() {
            return Err(EngineError::refused("nothing is owed on this document"));
        }
        let settles =
            if let Settles::Printed(part) = order.settles { Settles::Printed(signed(part)) } else { order.settles };
        let (amount, means) = (order.amount.map_or(owed, signed), Means::Money(order.payer.clone()));
        change.pay(Payment { date: order.date, amount, settles, means, origin: None })?;
        commit(change, transaction, Event::Paid(signature)).await
    })
    .await
}

/// Sets a credit note off against an invoice of its vendor, as far as both go or for `amount`. Gives the invoice.
pub async fn set_off(
    books: &Books,
    [invoice, credit]: [&DocumentId; 2],
    (date, amount): (Date, Option<Decimal>),
    act: &Act,
) -> Result<DocumentRecord, EngineError> {
    until_settled(|| async {
        let (signature, mut transaction) = (act.signature()?, books.begin());
        let mut owing = open(books, &mut transaction, invoice, act).await?;
        let mut owed = Change::open(books, &mut transaction, credit).await?;
        check_day(&owing, date)?;
        let most = owing.record.payable().min(-owed.record.payable());
        if most <= Decimal::ZERO {
            return Err(EngineError::refused(
                "setting off needs an invoice that is owed and a credit note that is still open",
            ));
        }
        let [one, other] =
            [&owing, &owed].map(|change| change.record.decision.document.vendor.clone().unwrap_or_default());
        if !same_vendor(&one, &other) {
            return Err(EngineError::refused(format!(
                "a credit note of {other} cannot be set off against an invoice of {one}"
            )));
        }
        let amount = amount.map_or(most, |amount| amount.abs());
        let payment = |amount, against: &DocumentId| Payment {
            date,
            amount,
            settles: Settles::ItsAmount,
            means: Means::SetOff(against.clone()),
            origin: None,
        };
        owed.pay(payment(-amount, invoice))?;
        stage_with_others(owed, &mut transaction, Event::Paid(signature.clone())).await?;
        owing.pay(payment(amount, credit))?;
        commit(owing, transaction, Event::Paid(signature)).await
    })
    .await
}

/// Pays an employee back all that they are owed. Gives the documents, each with what was paid on it.
pub async fn reimburse(
    books: &Books,
    employee: &str,
    (date, account): (Date, Option<&str>),
    act: &Act,
) -> Result<Vec<(DocumentRecord, Decimal)>, EngineError> {
    let is_theirs = |name: &&String| name.to_lowercase() == employee.trim().to_lowercase();
    let (signature, mut paid) = (act.signature()?, Vec::new());
    let mut items = open_items::claims(books).await?;
    items.retain(|item| item.owed.to_employees.keys().any(|name| is_theirs(&name)));
    if items.is_empty() {
        return Err(EngineError::refused(format!("nothing is owed to {employee}")));
    }
    // Each document has a commit of its own, so a day that one refuses must be refused before the first.
    for item in &items {
        check_day(&Change::open(books, &mut books.begin(), &item.id).await?, date)?;
    }
    for item in items {
        let pay_back = || async {
            let mut transaction = books.begin();
            let mut change = Change::open(books, &mut transaction, &item.id).await?;
            let mut sum = Decimal::ZERO;
            for (employee, amount) in change.record.owed().to_employees.into_iter().filter(|(name, _)| is_theirs(&name))
            {
                let means = Means::Reimbursement { employee, account: account.map(str::to_owned) };
                change.pay(Payment { date, amount, settles: Settles::ItsAmount, means, origin: None })?;
                sum += amount;
            }
            commit(change, transaction, Event::Paid(signature.clone())).await.map(|record| (record, sum))
        };
        paid.push(until_settled(pay_back).await?);
    }
    Ok(paid)
}

/// Takes back the payment with this number, counted from 1, or else the last.
pub async fn unpay(
    books: &Books,
    id: &DocumentId,
    number: Option<usize>,
    act: &Act,
) -> Result<DocumentRecord, EngineError> {
    until_settled(|| async {
        let (signature, mut transaction) = (act.signature()?, books.begin());
        let mut change = open(books, &mut transaction, id, act).await?;
        let mut payments = change.record.payments.clone();
        let index = number.unwrap_or(payments.len()).checked_sub(1).filter(|index| *index < payments.len());
        let index = index.ok_or_else(|| EngineError::refused("this document has no such payment"))?;
        if let Some(Origin::Line(_)) = payments.remove(index).origin {
            return Err(EngineError::refused("a bank line made this payment: undo that match"));
        }
        replace_payments(&mut change, &mut transaction, payments, Event::Unpaid, &signature).await?;
        commit(change, transaction, Event::Unpaid(signature)).await
    })
    .await
}

/// The other side of each set-off that goes or comes follows, under the same `event`.
pub(crate) async fn replace_payments(
    change: &mut Change<'_>,
    transaction: &mut Transaction,
    payments: Vec<Payment>,
    event: fn(Signature) -> Event,
    signature: &Signature,
) -> Result<(), EngineError> {
    let earlier = std::mem::replace(&mut change.record.payments, payments);
    let set_against =
        |payment: &Payment| if let Means::SetOff(other) = &payment.means { Some(other.clone()) } else { None };
    let mut others: Vec<DocumentId> = earlier.iter().chain(&change.record.payments).filter_map(set_against).collect();
    others.sort();
    others.dedup();
    for id in others {
        let ours = change.record.payments.iter().filter(|payment| payment.means == Means::SetOff(id.clone()));
        let means = Means::SetOff(change.record.id.clone());
        let mirrored: Vec<Payment> =
            ours.map(|payment| Payment { amount: -payment.amount, means: means.clone(), ..payment.clone() }).collect();
        let mut other = Change::open(change.books, transaction, &id).await?;
        if other.record.payments.iter().filter(|payment| payment.means == means).eq(&mirrored) {
            continue;
        }
        other.record.payments.retain(|payment| payment.means != means);
        mirrored.into_iter().try_for_each(|payment| other.pay(payment))?;
        stage_with_others(other, transaction, event(signature.clone())).await?;
    }
    Ok(())
}

async fn open<'a>(
    books: &'a Books,
    transaction: &mut Transaction,
    id: &DocumentId,
    act: &Act,
) -> Result<Change<'a>, EngineError> {
    let change = Change::open(books, transaction, id).await?;
    act.check_seen(&change.record).map(|()| change)
}

fn check_day(change: &Change<'_>, date: Date) -> Result<(), EngineError> {
    // Somewhere it is tomorrow already.
    if date > change.books.today().max(change.record.arrival.day).saturating_add(1.day()) {
        return Err(EngineError::refused(format!("{date} has not come yet: enter a payment once it is made")));
    }
    match change.record.decision.document.date {
        Some(dated) if date < dated.saturating_sub(MAX_DAYS_AHEAD_OF_DOCUMENT.days()) => {
            Err(EngineError::refused(format!("{date} is long before the document's date of {dated}")))
        }
        _ => Ok(()),
    }
}
