//! A person gets what they saw, and no control can be passed.

use countersign_access::reviewers;
use countersign_books::documents::DocumentRecord;
use countersign_books::{audit, notes, policy, tasks};
use countersign_core::reason::Code;
use countersign_engine::commands::act::{Act, Sight};
use countersign_engine::commands::amend::amend;
use countersign_engine::commands::ingest::ingest;
use countersign_engine::commands::policy::{close_through, set_policy};
use countersign_engine::commands::resolve::Resolution;
use countersign_engine::commands::settled::{reopen, reverse};
use countersign_engine::commands::undo::undo;
use countersign_engine::jobs::recheck::recheck;
use countersign_engine::queries::present::present;
use countersign_engine::reading::Upload;
use countersign_engine::{EngineError, lookup};
use countersign_rules::booking::{Refusal, Terms};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::Outcome;
use countersign_rules::policy::Policy;
use countersign_rules::shown::{Shown, Unseen};
use countersign_testing::invoice::Invoice;
use countersign_testing::pdf;
use futures::{StreamExt, TryStreamExt};
use jiff::civil::date;
use rust_decimal::dec;

use crate::desk::{APPROVE, Desk, PAY_SHORT, POLICY, because, codes, francs, ordered, tenant, upload};

const BRITISH: &str =
    "country = \"GB\"\ncurrency = \"GBP\"\nmax_age_days = 500\n[limits]\ndefault = 250\nmeals = 250\n";

fn none() -> Corrections {
    Corrections::default()
}

async fn page(desk: &Desk, record: &DocumentRecord) -> Act {
    let record = lookup::document(&desk.books, &record.id).await.unwrap();
    on(present(&desk.books, record, &none()).await.unwrap().shown)
}

fn on(shown: Shown) -> Act {
    Act { sight: Sight::Page(shown), ..because("checked") }
}

/// What the reviewer is asked, and the act of the page that asks it.
fn asked(answer: Result<DocumentRecord, EngineError>) -> (String, Act) {
    let Err(EngineError::Unseen { unseen, now }) = answer else { panic!("it did not ask: {answer:?}") };
    (unseen.iter().map(Unseen::to_string).collect::<Vec<_>>().join(" "), on(*now))
}

/// An invoice for work, below these rows.
fn invoice(head: &[&str], number: &str, day: &str, pounds: u32) -> Vec<u8> {
    let (number, day) = (format!("Invoice number: {number}"), format!("Date: {day}"));
    let [net, tax, total] = [10, 2, 12].map(|tenths| format!("GBP {}.{}0", pounds * tenths / 10, pounds * tenths % 10));
    let head = head.iter().copied().chain(["Invoice", &number, &day]).map(|row| (row, ""));
    let sums = [("Work as agreed", &net), ("Subtotal", &net), ("VAT at 20%", &tax), ("Total", &total)];
    pdf::rows(&head.chain(sums.map(|(label, amount)| (label, amount.as_str()))).collect::<Vec<_>>())
}

const WREN: [&str; 5] =
    ["Wren Joinery Ltd", "4 Mill Lane, York YO1 7HH", "VAT No. GB484077915", "Bill to", "Example Trading Ltd"];

#[tokio::test]
async fn a_person_gets_what_they_saw_a_typed_total_keeps_its_sign() {
    let desk = Desk::with_policy(BRITISH).await;
    let head =
        [("Heron Outdoor", ""), ("52 Quarry Street, York YO1 9TT", ""), ("16/03/2026 12:41", ""), ("RETURN", "")];
    let swap = [("Boots", "-600.00"), ("Waders", "925.00"), ("Total", "GBP 325.00")];
    let task = desk.ingest(&pdf::rows(&[&head[..], &swap].concat())).await;
    desk.settle(&task, APPROVE, Corrections { total: Some(dec!(325.00)), ..none() }, &because("an exchange"))
        .await
        .unwrap();
    assert_eq!(desk.total().await, "325.00");
}

#[tokio::test]
async fn a_person_gets_what_they_saw_a_short_payment_that_a_delivery_changed_is_refused_with_the_new_amount() {
    for through_a_page in [true, false] {
        let desk = Desk::new().await;
        desk.deliver("D-1", 60).await;
        let task = desk.ingest(&ordered("1", 100).xml()).await;
        let act = if through_a_page { page(&desk, &task).await } else { because("short") };
        desk.deliver("D-2", 30).await;

        let (question, again) = asked(desk.settle(&task, Resolution::Approve(PAY_SHORT), none(), &act).await);
        assert_eq!(
            (question.as_str(), desk.total().await.as_str()),
            ("It would book 214.20 EUR, and not 142.80 EUR.", "0.00")
        );
        desk.settle(&task, Resolution::Approve(PAY_SHORT), none(), if through_a_page { &again } else { &act })
            .await
            .unwrap();
        assert_eq!(desk.total().await, "214.20");
        assert!(
            audit::history(&desk.books, &task.id)
                .await
                .unwrap()
                .pop()
                .unwrap()
                .to_string()
                .starts_with("Paid short by")
        );
        desk.assert_sound().await;
    }
}

#[tokio::test]
async fn a_person_gets_what_they_saw_and_no_rate_or_name_that_came_since() {
    let desk = Desk::new().await;
    desk.import_rate("2026-03-13", "0.95").await;
    let (task, other) =
        (desk.ingest(&francs("1", "1000.00").xml()).await, desk.ingest(&francs("2", "900.00").xml()).await);
    let act = page(&desk, &task).await;
    desk.import_rate("2026-03-16", "1.00").await;
    let renamed = Corrections { vendor: Some("LP Office".to_owned()), ..none() };
    let named = Act { sight: Sight::Amount(dec!(1071.00)), ..because("checked") };
    desk.settle(&other, APPROVE, renamed, &named).await.unwrap();

    let (question, _) = asked(desk.settle(&task, APPROVE, none(), &act).await);
    assert_eq!(question, "Vendor: Lindqvist Papier GmbH → LP Office. It would book 1190.00 EUR, and not 1252.63 EUR.");
    assert!(asked(desk.settle(&task, APPROVE, none(), &named).await).0.contains("1190.00 EUR, and not 1071.00 EUR"));
}

#[tokio::test]
async fn a_total_typed_with_a_short_payment_books_no_other_amount() {
    let desk = Desk::new().await;
    desk.deliver("D-1", 60).await;
    let task = desk.ingest(&ordered("1", 100).xml()).await;
    let typed = Corrections { total: Some(dec!(150.00)), ..none() };
    let refused = desk.settle(&task, Resolution::Approve(PAY_SHORT), typed, &because("short")).await;
    assert!(refused.unwrap_err().to_string().contains("works out its own amount"));
}

#[tokio::test]
async fn what_no_document_can_say_is_refused_in_a_task_and_in_an_amendment() {
    let slips = [
        (Corrections { charged: Some(dec!(5251.00)), ..none() }, "cannot be for 47.60 CHF"),
        (Corrections { charged: Some(dec!(0)), ..none() }, "charge of 0"),
        (Corrections { charged: Some(dec!(-52.51)), ..none() }, "is negative"),
        (Corrections { total: Some(dec!(0)), ..none() }, "total of 0"),
        (Corrections { tax: Some(dec!(9999)), ..none() }, "the most is 7.60"),
        (Corrections { tax: Some(dec!(12.00)), ..none() }, "the most is 7.60"),
        (Corrections { date: Some(date(2027, 3, 16)), ..none() }, "in the future"),
        (Corrections { due_date: Some(date(2025, 4, 16)), ..none() }, "before its date"),
        (Corrections { currency: "JPY".parse().ok(), ..none() }, "more decimals"),
        (Corrections { currency: "EUR".parse().ok(), charged: Some(dec!(50)), ..none() }, "needs no card charge"),
        (Corrections { category: Some("travle".to_owned()), ..none() }, "no category \"travle\""),
    ];
    let desk = Desk::new().await;
    let task = desk.ingest(&francs("1", "40.00").xml()).await;
    for (slip, words) in slips.clone() {
        for resolution in [APPROVE, Resolution::Correct] {
            let refused = desk.settle(&task, resolution, slip.clone(), &because("typed")).await.unwrap_err();
            assert!(refused.to_string().contains(words), "{refused}");
        }
    }
    desk.settle(&task, APPROVE, Corrections { charged: Some(dec!(52.51)), ..none() }, &because("typed")).await.unwrap();
    for (slip, words) in slips {
        let refused = desk.amend(&task, slip).await.unwrap_err();
        assert!(refused.to_string().contains(words), "{refused}");
    }
    assert_eq!(desk.total().await, "52.51");
}

#[tokio::test]
async fn a_page_asks_once_more_where_an_edit_raises_a_reason_or_is_far_from_the_rate() {
    let desk = Desk::new().await;
    desk.import_rate("2026-03-16", "1.00").await;
    let edits = [
        (Invoice::new("1", "268.02"), Corrections { total: Some(dec!(31894)), ..none() }, "far from the 318.94"),
        (Invoice::new("2", "300.00"), Corrections { total: Some(dec!(375.00)), ..none() }, "but comes to 357.00"),
        (Invoice::new("3", "400.00"), Corrections { date: Some(date(2025, 3, 16)), ..none() }, "the policy allows 90"),
        (francs("4", "500.00"), Corrections { charged: Some(dec!(695.00)), ..none() }, "far from the 595.00 EUR"),
    ];
    for (invoice, edits, words) in edits {
        let task = desk.ingest(&invoice.xml()).await;
        let (question, again) = asked(desk.settle(&task, APPROVE, edits.clone(), &page(&desk, &task).await).await);
        assert!(question.contains(words), "{question}");
        assert_eq!(desk.settle(&task, APPROVE, edits, &again).await.unwrap().outcome, Outcome::Booked);
    }

    let task = desk.ingest(&francs("5", "600.00").xml()).await;
    let plain = Corrections { number: Some("5a".to_owned()), charged: Some(dec!(720.10)), ..none() };
    let booked = desk.settle(&task, APPROVE, plain, &page(&desk, &task).await).await.unwrap();
    let far = Corrections { charged: Some(dec!(920.10)), ..none() };
    let (_, again) = asked(amend(&desk.books, &booked.id, &far, false, &page(&desk, &booked).await).await);
    amend(&desk.books, &booked.id, &far, false, &again).await.unwrap();
}

#[tokio::test]
async fn the_command_books_a_total_without_its_decimal_mark_only_where_the_amount_is_named() {
    let desk = Desk::new().await;
    let task = desk.ingest(&Invoice::new("1", "268.02").xml()).await;
    let slip = Corrections { total: Some(dec!(31894.00)), ..none() };
    asked(desk.settle(&task, APPROVE, slip.clone(), &because("typed")).await);
    desk.approve(&task, Terms::default()).await.unwrap();
    asked(desk.amend(&task, slip.clone()).await);
    amend(&desk.books, &task.id, &slip, false, &Act { sight: Sight::Amount(dec!(31894)), ..because("it is") })
        .await
        .unwrap();
}

#[tokio::test]
async fn a_file_of_several_invoices_is_approved_only_as_one_purchase() {
    let desk = Desk::new().await;
    let [one, other] = [("1", "10.00"), ("2", "20.00")]
        .map(|(number, net)| String::from_utf8(Invoice::new(number, net).xml()).unwrap());
    let task =
        desk.ingest(format!("<StandardBusinessDocument>{one}{other}</StandardBusinessDocument>").as_bytes()).await;
    assert_eq!(codes(&task), [Code::SeveralDocuments]);
    assert!(matches!(
        desk.approve(&task, Terms::default()).await,
        Err(EngineError::NotBookable(Refusal::SeveralDocuments))
    ));
    desk.approve(&task, Terms { one_purchase: true, ..Terms::default() }).await.unwrap();
}

#[tokio::test]
async fn a_task_that_a_person_saved_or_reopened_is_booked_by_no_recheck() {
    let desk = Desk::new().await;
    let [saved, reopened, untouched] = ["1", "2", "3"].map(|number| francs(number, &format!("{number}0.00")).xml());
    let (saved, reopened, untouched) =
        (desk.ingest(&saved).await, desk.ingest(&reopened).await, desk.ingest(&untouched).await);
    desk.settle(&saved, Resolution::Correct, Corrections { number: Some("7".to_owned()), ..none() }, &because("saved"))
        .await
        .unwrap();
    desk.settle(&reopened, Resolution::Reject, none(), &because("no")).await.unwrap();
    reopen(&desk.books, &reopened.id, &because("a slip")).await.unwrap();

    desk.import_rate("2026-03-16", "1.00").await;
    let changed: Vec<_> = recheck(&desk.books, Some(&desk.readers)).try_collect().await.unwrap();
    let booked: Vec<_> =
        changed.iter().filter(|record| record.outcome == Outcome::Booked).map(|record| &record.id).collect();
    assert_eq!((changed.len(), booked, tasks::all(&desk.books, None).count().await), (3, vec![&untouched.id], 2));
    desk.assert_sound().await;
}

#[tokio::test]
async fn no_copy_amendment_or_reversal_is_a_way_round_a_senior() {
    let (desk, invoice) = (Desk::new().await, Invoice::new("R-100", "1000.00"));
    reviewers::add(&desk.store, &tenant(), "senior", true).await.unwrap();
    let [junior, senior] = ["junior", "senior"].map(|name| Act { by: name.to_owned(), ..because("checked") });
    let is_refused = |answer: Result<_, EngineError>| answer.is_err_and(|error| error.to_string().contains("senior"));
    let copies = [
        desk.ingest(&invoice.xml()).await,
        desk.ingest(&invoice.resent(1)).await,
        desk.ingest(&invoice.resent(2)).await,
    ];
    desk.settle(&copies[1], Resolution::Escalate, none(), &junior).await.unwrap();

    let disguised = Corrections { number: Some("X".to_owned()), date: Some(date(2026, 3, 1)), ..none() };
    let separate = Resolution::Approve(Terms { separate_purchase: true, ..Terms::default() });
    for copy in &copies {
        assert!(is_refused(desk.settle(copy, separate, none(), &junior).await));
        assert!(is_refused(desk.settle(copy, APPROVE, disguised.clone(), &junior).await));
    }
    desk.settle(&copies[1], Resolution::Reject, none(), &senior).await.unwrap();
    assert!(is_refused(desk.settle(&copies[0], APPROVE, none(), &junior).await));
    assert!(is_refused(reopen(&desk.books, &copies[1].id, &junior).await));

    // This one was never escalated.
    let id = desk.settle(&copies[0], APPROVE, none(), &senior).await.unwrap().id;
    assert!(is_refused(amend(&desk.books, &id, &disguised, false, &junior).await));
    assert!(is_refused(reverse(&desk.books, &id, &junior).await) && is_refused(undo(&desk.books, &id, &junior).await));
    reverse(&desk.books, &id, &senior).await.unwrap();
}

#[tokio::test]
async fn every_account_that_is_printed_is_checked() {
    let (desk, old, new) =
        (Desk::with_policy(BRITISH).await, "IBAN: GB82 WEST 1234 5698 7654 32", "IBAN: GB33 BUKB 2020 1555 5555 55");
    assert_eq!(codes(&desk.ingest(&invoice(&[&WREN[..3], &[old]].concat(), "W-1", "2 March 2026", 10)).await), []);
    let both = desk.ingest(&invoice(&[&WREN[..3], &[old, new]].concat(), "W-2", "3 March 2026", 20)).await;
    assert_eq!(codes(&both), [Code::ChangedAccount]);
    assert!(both.decision.reasons[0].to_string().contains("payment to GB33BUKB"));
    desk.approve(&both, Terms::default()).await.unwrap();
    assert_eq!(codes(&desk.ingest(&invoice(&[&WREN[..3], &[new]].concat(), "W-3", "4 March 2026", 30)).await), []);
}

#[tokio::test]
async fn a_new_name_holds_only_where_the_seller_is_surely_the_same() {
    let renamed =
        |name: &str| Corrections { vendor: Some(name.to_owned()), category: Some("meals".to_owned()), ..none() };
    let booked_as = |record: DocumentRecord| {
        record.booking.map(|booking| format!("{}, {}", booking.entry.vendor, booking.entry.category))
    };

    // The seller is only a logo, so the buyer is read in their place, with the buyer's tax number.
    let (desk, logo) = (
        Desk::with_policy(BRITISH).await,
        ["Example Trading Ltd", "9 High Street, Leeds LS1 4AB", "VAT No. GB301722704"],
    );
    let first = desk.ingest(&invoice(&logo, "G-1", "2 March 2026", 10)).await;
    desk.amend(&first, renamed("Gannet Lighting Ltd")).await.unwrap();
    let another = desk.ingest(&invoice(&logo, "77-Z", "3 March 2026", 20)).await;
    assert_eq!((codes(&another), another.decision.category.as_str()), (vec![Code::LowConfidence], "default"));

    let first = desk.ingest(&invoice(&WREN, "W-1", "4 March 2026", 30)).await;
    let once = Corrections { this_document_only: Some(true), ..renamed("Wren for the Fair") };
    desk.amend(&first, once).await.unwrap();
    let second = desk.ingest(&invoice(&WREN, "W-2", "5 March 2026", 40)).await;
    assert_eq!(booked_as(second.clone()).unwrap(), "Wren Joinery Ltd, default");
    desk.amend(&second, renamed("The Woodshop")).await.unwrap();
    assert_eq!(
        booked_as(desk.ingest(&invoice(&WREN, "W-3", "6 March 2026", 50)).await).unwrap(),
        "The Woodshop, meals"
    );
    assert_eq!(booked_as(desk.ingest(&invoice(&WREN[..2], "W-4", "7 March 2026", 60)).await), None);
    desk.assert_sound().await;
}

#[tokio::test]
async fn one_purchase_one_booking_under_two_names_on_two_papers_and_with_a_tip() {
    let brand = ["The Woodshop", "4 Mill Lane, York YO1 7HH"];
    let receipt = |name| {
        let head =
            [name, brand[1], "Receipt", "Receipt number: R-9021", "Date: 15 March 2026", "Invoice number: WJ-2041"];
        pdf::rows(&[&head.map(|row| (row, ""))[..], &[("Amount paid", "GBP 120.00"), ("Total", "GBP 120.00")]].concat())
    };
    let grill = |time, sums: &[(&str, &str)]| {
        pdf::rows(&[&[("The Linden Grill", ""), ("4 Minster Yard, York YO1 7JN", ""), (time, "")], sums].concat())
    };
    let bill = invoice(&WREN, "WJ-2041", "3 March 2026", 100);
    let pairs = [
        [bill.clone(), invoice(&brand, "WJ-2041", "3 March 2026", 100)],
        [bill.clone(), receipt(WREN[0])],
        [bill, receipt(brand[0])],
        [
            grill("13/03/2026 20:10", &[("Steak", "28.00"), ("Wine", "12.00"), ("Total", "GBP 40.00")]),
            grill(
                "13/03/2026 20:15",
                &[("VISA ****1111", ""), ("Amount", "40.00"), ("Tip", "6.00"), ("Total", "GBP 46.00")],
            ),
        ],
    ];
    for (pair, order) in pairs.iter().enumerate().flat_map(|pair| [(pair, [0, 1]), (pair, [1, 0])]) {
        let desk = Desk::with_policy(BRITISH).await;
        assert_eq!(codes(&desk.ingest(&pair.1[order[0]]).await), [], "pair {}, {order:?}", pair.0);
        assert_eq!(codes(&desk.ingest(&pair.1[order[1]]).await), [Code::Duplicate], "pair {}, {order:?}", pair.0);
    }
}

#[tokio::test]
async fn a_short_number_may_come_again_in_another_year_and_another_vendor_may_use_a_long_one() {
    let desk = Desk::with_policy(&POLICY.replace("90", "900")).await;
    let dated = |number, day: &str, net| Invoice { date: day.to_owned(), ..Invoice::new(number, net) };
    for (invoice, is_duplicate) in [
        (dated("1", "2025-01-09", "10.00"), false),
        (dated("1", "2026-01-08", "20.00"), false),
        (dated("1", "2026-03-01", "30.00"), true),
        (dated("RE-2025-0042", "2025-01-10", "40.00"), false),
        (dated("RE-2025-0042", "2026-01-10", "50.00"), true),
        (Invoice { vendor: "Hartwig Stahl KG".to_owned(), ..dated("RE-2025-0042", "2025-02-01", "40.00") }, false),
    ] {
        assert_eq!(codes(&desk.ingest(&invoice.xml()).await) == [Code::Duplicate], is_duplicate, "{}", invoice.date);
    }
}

#[tokio::test]
async fn closing_reopening_and_a_new_policy_are_recorded_and_no_day_is_closed_before_it_has_come() {
    let (desk, act) = (Desk::new().await, Act::by("owner"));
    let ahead = Policy::parse(&format!("closed_through = 2062-03-31\n{POLICY}")).unwrap();
    assert!(close_through(&desk.books, date(2062, 3, 31), false, &act).await.is_err());
    assert!(set_policy(&desk.books, &ahead, &act).await.is_err());

    close_through(&desk.books, date(2026, 2, 28), false, &act).await.unwrap();
    close_through(&desk.books, date(2026, 1, 31), true, &act).await.unwrap();
    set_policy(&desk.books, &Policy::parse(&POLICY.replace("200", "300")).unwrap(), &act).await.unwrap();
    let history = policy::history(&desk.books).await.unwrap();
    let told: Vec<String> = history[1..].iter().map(|event| format!("{event}: {}", event.changes[0])).collect();
    let expected = [
        "Days closed by owner: closed_through: none → 2026-02-28",
        "Days reopened by owner: closed_through: 2026-02-28 → 2026-01-31",
        "Policy changed by owner: limits.default: 200 → 300",
    ];
    assert_eq!(told, expected);
}

#[tokio::test]
async fn nothing_is_lost_of_the_notes_that_came_with_a_file() {
    let (desk, file) = (Desk::new().await, Invoice::new("1", "10.00").xml());
    let mut last = None;
    for note in ["for the fair", "paid by Ada", "for the fair", "paid by Ada", "private?"] {
        let sent = Upload { note: Some(note.to_owned()), ..upload(&file) };
        last = Some(ingest(&desk.books, &sent, &desk.readers).await.unwrap().record);
    }
    assert_eq!(notes::all(&desk.books, &last.unwrap()).await.unwrap(), ["for the fair", "paid by Ada", "private?"]);
}
