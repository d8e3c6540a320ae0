//! Payments, discounts, exchange differences, credit notes and what employees get back.

use countersign_books::documents::DocumentRecord;
use countersign_engine::commands::pay::{Order, pay, reimburse, set_off, unpay};
use countersign_engine::commands::settled::reverse;
use countersign_engine::commands::undo::undo;
use countersign_engine::queries::owed::{Age, claims, payables};
use countersign_engine::{EngineError, lookup};
use countersign_rules::corrections::Corrections;
use countersign_rules::entry::Account;
use countersign_rules::payer::Payer;
use countersign_rules::payment::{Settles, Unpayable};
use countersign_testing::invoice::Invoice;
use jiff::civil::{Date, date};
use rust_decimal::{Decimal, dec};

use crate::desk::{Desk, POLICY, because, francs};
use crate::printed::figures;

const DAY: Date = date(2026, 3, 19);

async fn desk() -> Desk {
    Desk::with_policy(&format!("recover_tax = true\n{POLICY}")).await
}

async fn paid(
    desk: &Desk,
    record: &DocumentRecord,
    amount: Decimal,
    settles: Settles,
) -> Result<DocumentRecord, EngineError> {
    pay(&desk.books, &record.id, &Order { date: DAY, amount: Some(amount), settles, payer: None }, &because("paid"))
        .await
}

async fn owed(desk: &Desk) -> Decimal {
    payables(&desk.books, DAY).await.unwrap().total
}

#[tokio::test]
async fn a_payment_lowers_what_is_owed_and_is_no_expense() {
    let desk = desk().await;
    let booked = desk.ingest(&Invoice::new("1", "100.00").xml()).await;
    assert_eq!(paid(&desk, &booked, dec!(19.00), Settles::ItsAmount).await.unwrap().payable(), dec!(100.00));
    let too_much = paid(&desk, &booked, dec!(100.01), Settles::ItsAmount).await;
    assert!(matches!(too_much, Err(EngineError::Unpayable(Unpayable::TooMuch { .. }))));
    assert!(paid(&desk, &booked, dec!(-5), Settles::ItsAmount).await.is_err());
    let aged = payables(&desk.books, date(2026, 4, 16)).await.unwrap();
    assert_eq!((aged.ages[&Age::TwoMonths], aged.documents[0].days_overdue), (dec!(100.00), 31));

    paid(&desk, &booked, dec!(100.00), Settles::ItsAmount).await.unwrap();
    assert_eq!(
        (payables(&desk.books, DAY).await.unwrap().documents, desk.total().await),
        (vec![], "119.00".to_owned())
    );
    unpay(&desk.books, &booked.id, Some(1), &because("bounced")).await.unwrap();
    assert_eq!(owed(&desk).await, dec!(19.00));
    undo(&desk.books, &booked.id, &because("it did not")).await.unwrap();
    assert_eq!(owed(&desk).await, dec!(0));
    desk.assert_sound().await;
}

#[tokio::test]
async fn a_discount_for_early_payment_corrects_the_tax() {
    let desk = desk().await;
    let booked = desk.ingest(&Invoice::new("1", "100.00").xml()).await;
    let slip = paid(&desk, &booked, dec!(11.66), Settles::RestWithDiscount).await;
    assert!(matches!(slip, Err(EngineError::Unpayable(Unpayable::Discount(_)))));
    assert_eq!(
        figures(&paid(&desk, &booked, dec!(116.62), Settles::RestWithDiscount).await.unwrap()),
        ["18.62", "0.00", "0.00"]
    );
    assert_eq!(desk.total().await, "116.62");
    desk.assert_sound().await;
}

#[tokio::test]
async fn a_foreign_invoice_is_settled_at_its_own_rate_and_the_rest_is_an_exchange_difference() {
    let desk = desk().await;
    desk.import_rate("2026-03-16", "0.952").await;
    let booked = desk.ingest(&francs("1", "100.00").xml()).await;
    assert_eq!(paid(&desk, &booked, dec!(63.00), Settles::Printed(dec!(59.50))).await.unwrap().payable(), dec!(62.50));
    let settled = paid(&desk, &booked, dec!(61.00), Settles::RestAtItsRate).await.unwrap();
    let differences: Vec<_> =
        settled.payment_entries.iter().map(|entry| entry.amount_in(Account::ExchangeDifference)).collect();
    assert_eq!((differences, settled.payable()), (vec![dec!(0.50), dec!(-1.50)], dec!(0)));
    assert_eq!(desk.total().await, "125.00");
    desk.assert_sound().await;
}

#[tokio::test]
async fn a_credit_note_is_set_off_on_both_sides() {
    let desk = desk().await;
    let (invoice, credit) =
        (desk.ingest(&Invoice::new("1", "100.00").xml()).await, desk.ingest(&Invoice::new("2", "-10.00").xml()).await);
    let set = set_off(&desk.books, [&invoice.id, &credit.id], (DAY, None), &because("credited")).await.unwrap();
    assert_eq!((set.payable(), payables(&desk.books, DAY).await.unwrap().documents.len()), (dec!(107.10), 1));
    assert!(reverse(&desk.books, &credit.id, &because("a slip")).await.unwrap_err().to_string().contains("set off"));

    undo(&desk.books, &invoice.id, &because("a slip")).await.unwrap();
    assert_eq!(lookup::document(&desk.books, &credit.id).await.unwrap().payable(), dec!(-11.90));
    assert_eq!(paid(&desk, &credit, dec!(11.90), Settles::ItsAmount).await.unwrap().payable(), dec!(0));
    desk.assert_sound().await;
}

#[tokio::test]
async fn payments_follow_their_booking_through_an_amendment_a_reversal_and_its_undoing() {
    let desk = desk().await;
    let booked = desk.ingest(&Invoice::new("1", "100.00").xml()).await;
    let before = paid(&desk, &booked, dec!(110.00), Settles::ItsAmount).await.unwrap();
    let total = |total| Corrections { total: Some(total), tax: Some(dec!(15)), ..Corrections::default() };
    assert!(matches!(desk.amend(&booked, total(dec!(109))).await, Err(EngineError::Unpayable(_))));
    let amended = desk.amend(&booked, total(dec!(130))).await.unwrap();
    assert_eq!((amended.payable(), amended.payment_entries), (dec!(20), before.payment_entries));

    assert_eq!(reverse(&desk.books, &booked.id, &because("a slip")).await.unwrap().payments, []);
    assert_eq!(owed(&desk).await, dec!(0));
    undo(&desk.books, &booked.id, &because("it was none")).await.unwrap();
    assert_eq!(owed(&desk).await, dec!(20));
    desk.assert_sound().await;
}

#[tokio::test]
async fn an_employee_who_pays_an_invoice_is_owed_until_paid_back() {
    let desk = desk().await;
    let booked = desk.ingest(&Invoice::new("1", "100.00").xml()).await;
    let order =
        Order { date: DAY, amount: None, settles: Settles::ItsAmount, payer: Some(Payer::Employee("Dana".to_owned())) };
    pay(&desk.books, &booked.id, &order, &because("urgent")).await.unwrap();
    assert_eq!((owed(&desk).await, claims(&desk.books).await.unwrap().total), (dec!(0), dec!(119.00)));

    let paid_back = reimburse(&desk.books, "dana", (DAY, Some("current")), &because("payroll")).await.unwrap();
    assert_eq!((paid_back[0].1, claims(&desk.books).await.unwrap().total), (dec!(119.00), dec!(0)));
    assert!(unpay(&desk.books, &booked.id, Some(1), &because("a slip")).await.is_err(), "it is paid back already");
    desk.assert_sound().await;
}

#[tokio::test]
async fn a_day_that_one_claim_refuses_pays_none_back() {
    for dates in [["2026-01-10", "2026-03-10"], ["2026-03-10", "2026-01-10"]] {
        let desk = desk().await;
        let payer = Some(Payer::Employee("Dana".to_owned()));
        let order = Order { date: DAY, amount: None, settles: Settles::ItsAmount, payer };
        for (number, dated) in ["1", "2"].into_iter().zip(dates) {
            let booked = desk.ingest(&Invoice { date: dated.to_owned(), ..Invoice::new(number, "100.00") }.xml()).await;
            pay(&desk.books, &booked.id, &order, &because("urgent")).await.unwrap();
        }
        let refusal = reimburse(&desk.books, "Dana", (date(2025, 3, 19), None), &because("payroll")).await.unwrap_err();
        assert!(refusal.to_string().contains("long before"), "{refusal}");
        assert_eq!(claims(&desk.books).await.unwrap().total, dec!(238.00));
    }
}
