//! After any bookings, payments, corrections and closings, the ledger balances, and the reports and exports agree with it.

mod importing;

use std::collections::BTreeMap;

use countersign_books::ledger;
use countersign_core::ids::DocumentId;
use countersign_core::money::Currency;
use countersign_engine::EngineError;
use countersign_engine::commands::amend::amend;
use countersign_engine::commands::export::{Export, Selection, export};
use countersign_engine::commands::pay::{Order, pay, reimburse, set_off, unpay};
use countersign_engine::commands::policy::close_through;
use countersign_engine::commands::resolve::resolve;
use countersign_engine::commands::settled::{reopen, reverse};
use countersign_engine::commands::undo::undo;
use countersign_engine::lookup;
use countersign_engine::queries::owed::{Payable, claims, payables};
use countersign_engine::queries::tax::{TaxReport, tax_report};
use countersign_formats::export::Format;
use countersign_rules::corrections::Corrections;
use countersign_rules::entry::{Account, Entry, EntryKind};
use countersign_rules::ledger::LedgerEntry;
use countersign_rules::part::Treatment;
use countersign_rules::payer::{Paid, Payer};
use countersign_rules::payment::Settles;
use countersign_rules::split::Split;
use countersign_testing::invoice::Invoice;
use futures::TryStreamExt;
use jiff::ToSpan;
use jiff::civil::{Date, date};
use rust_decimal::{Decimal, dec};

use crate::desk::{APPROVE, Desk, because, codes};
use importing::{Balances, CHART, amount, rows};

const SEEDS: u64 = 8;
const STEPS: u32 = 70;
const FIRST_DAY: Date = date(2025, 12, 22);
const DAYS: i32 = 85;
const POLICY: &str = "country = \"DE\"\ncurrency = \"EUR\"\nmax_age_days = 365\nrecover_tax = true\n\
                      [limits]\ndefault = 2000\ngifts = 2000\noffice = 2000\n[tax]\nblocked = [\"gifts\"]\n";
const VENDORS: [&str; 2] = ["Lindqvist Papier GmbH", "Hartwig Stahl KG"];
const EMPLOYEES: [&str; 2] = ["Ada", "Ben"];

struct Run {
    desk: Desk,
    random: fastrand::Rng,
    documents: Vec<DocumentId>,
    /// As each was when its days were closed.
    returns: Vec<TaxReport>,
    batches: u32,
}

impl Run {
    fn day(&mut self) -> Date {
        FIRST_DAY + self.random.i32(0..DAYS).days()
    }

    fn one_of<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.random.usize(..all.len())].clone()
    }

    fn some_of(&mut self, whole: Decimal, percents: std::ops::Range<i64>) -> Decimal {
        (whole * Decimal::new(self.random.i64(percents), 2)).round_dp(2)
    }

    fn payer(&mut self) -> Payer {
        let employee = Payer::Employee(self.one_of(&EMPLOYEES).to_owned());
        self.one_of(&[Payer::Account("Bank".to_owned()), employee])
    }

    async fn buy(&mut self) {
        let (day, net) = (self.day(), Decimal::new(self.random.i64(100..90_000), 2));
        let currency = self.one_of(&["EUR", "EUR", "EUR", "CHF"]).to_owned();
        self.desk.import_rate(&day.to_string(), "0.9371").await;
        let invoice = Invoice {
            vendor: self.one_of(&VENDORS).to_owned(),
            date: day.to_string(),
            currency,
            ..Invoice::new(&format!("R-{}", 1000 + self.documents.len()), &net.to_string())
        };
        let xml = String::from_utf8(invoice.xml()).unwrap();
        let type_code = self.one_of(&[">380<", ">380<", ">380<", ">381<"]);
        let record = self.desk.ingest(xml.replace(">380<", type_code).as_bytes()).await;
        assert_eq!(codes(&record), []);
        self.documents.push(record.id);
    }

    fn correction(&mut self, total: Decimal, currency: Currency) -> Corrections {
        let mut typed = Corrections { this_document_only: Some(true), ..Corrections::default() };
        match self.random.u8(0..9) {
            0 => typed.date = Some(self.day()),
            1 => typed.total = Some(self.some_of(total, 90..130)),
            2 => typed.category = Some(self.one_of(&["gifts", "office"]).to_owned()),
            3 | 4 => {
                let (some, rate) = (self.some_of(total, 10..90), self.one_of(&["gifts=@19", "office=@7", "office=@0"]));
                let parts = format!("{}; default={}@19", rate.replace('@', &format!("{some}@")), total - some);
                typed.parts = Some(Split::parse(&parts, currency).unwrap());
            }
            5 => {
                typed.country = Some(self.one_of(&["IE", "US", "DE"]).parse().unwrap());
                (typed.tax, typed.treatment) = (Some(Decimal::ZERO), Some(Treatment::ReverseCharge));
            }
            6 => {
                let deposit = Paid::Amount(self.some_of(total, 10..60));
                (typed.paid, typed.payer) = (Some(self.one_of(&[Paid::InFull, deposit])), Some(self.payer()));
            }
            7 => typed.withheld = Some(self.some_of(total, 5..15)),
            _ => typed.vendor = Some(self.one_of(&VENDORS).to_owned()),
        }
        typed
    }

    fn payment(&mut self, owed: Decimal, is_foreign: bool) -> Order {
        let (amount, settles) = match self.random.u8(0..4) {
            0 => (self.some_of(owed, 97..100), Settles::RestWithDiscount),
            _ if is_foreign => (self.some_of(owed, 95..105), Settles::RestAtItsRate),
            1 => (owed, Settles::ItsAmount),
            _ => (self.some_of(owed, 10..60), Settles::ItsAmount),
        };
        Order { date: self.day(), amount: Some(amount), settles, payer: Some(self.payer()) }
    }

    async fn act(&mut self) -> Result<(), EngineError> {
        let (books, act, documents) = (self.desk.books.clone(), because("a test"), self.documents.clone());
        let (id, day) = (self.one_of(&documents), self.day());
        let record = lookup::document(&books, &id).await?;
        let total = record.decision.document.money().unwrap();
        match self.random.u8(0..20) {
            _ if record.booking.is_none() && self.random.bool() => {
                reopen(&books, &id, &act).await.ok();
                resolve(&books, &id, APPROVE, &Corrections::default(), &act).await.map(drop)
            }
            0..=5 => amend(&books, &id, &self.correction(total.amount(), total.currency()), true, &act).await.map(drop),
            6..=9 => {
                let order = self.payment(record.payable(), total.currency().as_str() != "EUR");
                pay(&books, &id, &order, &act).await.map(drop)
            }
            10 | 11 => {
                let open = payables(&books, day).await?.documents;
                let mut pairs = open.iter().flat_map(|one| open.iter().map(move |other| [one, other]));
                let fits = |[invoice, credit]: &[&Payable; 2]| {
                    invoice.vendor == credit.vendor && invoice.payable > dec!(0) && credit.payable < dec!(0)
                };
                let pair = pairs.find(fits).map_or([&id; 2], |pair| pair.map(|open| &open.id));
                set_off(&books, pair, (day, None), &act).await.map(drop)
            }
            12 => reimburse(&books, self.one_of(&EMPLOYEES), (day, Some("Bank")), &act).await.map(drop),
            13 => unpay(&books, &id, Some(1), &act).await.map(drop),
            14 => reverse(&books, &id, &act).await.map(drop),
            15 | 16 => undo(&books, &id, &act).await.map(drop),
            17 => {
                close_through(&books, day, false, &act).await?;
                self.returns.push(tax_report(&books, FIRST_DAY, day).await?);
                Ok(())
            }
            _ => self.hand_over().await,
        }
    }

    async fn hand_over(&mut self) -> Result<(), EngineError> {
        self.batches = export(&self.desk.books, Selection::SinceLast).await?.batch.unwrap_or(self.batches);
        Ok(())
    }

    async fn reports_agree(&self, entries: &[LedgerEntry], seed: u64) {
        let books = &self.desk.books;
        let sum = |account| entries.iter().map(|posted| posted.entry.amount_in(account)).sum::<Decimal>();
        let tax = tax_report(books, FIRST_DAY, FIRST_DAY + (2 * DAYS).days()).await.unwrap().sums;
        let in_boxes = |numbers: &[&str]| {
            tax.boxes.iter().filter(|figure| numbers.contains(&figure.number)).map(|figure| figure.amount).sum()
        };
        let (claimed, owed) = (sum(Account::ReverseChargeInput), -sum(Account::ReverseChargeOutput));
        assert_eq!([tax.input_tax, in_boxes(&["66"])], [sum(Account::RecoverableTax); 2], "seed {seed}");
        assert_eq!([tax.reverse_charge_tax, in_boxes(&["47", "85"])], [owed; 2], "seed {seed}");
        assert_eq!([tax.reverse_charge_claimed, in_boxes(&["67"])], [claimed; 2], "seed {seed}");
        crate::totals::assert_tax_figures_are_the_reports(books, date(2026, 1, 1), date(2026, 2, 28)).await;
        let vendors_tax = tax.lines.iter().filter(|line| line.treatment != Treatment::ReverseCharge);
        let cost: Decimal = tax.lines.iter().map(|line| line.sum.net).chain(vendors_tax.map(|line| line.sum.tax)).sum();
        assert_eq!(cost, amount(&self.desk.total().await), "seed {seed}");
        assert_eq!(sum(Account::SetOff), Decimal::ZERO, "seed {seed}");
        for then in &self.returns {
            assert_eq!(tax_report(books, then.from, then.to).await.unwrap(), *then, "seed {seed}");
        }

        // By vendor too, since the accountant's program keeps an account for each.
        let mut owed: BTreeMap<(DocumentId, Account, String), Decimal> = BTreeMap::new();
        for LedgerEntry { document, entry, .. } in entries {
            for posting in
                entry.postings.iter().filter(|one| matches!(one.account, Account::Payable | Account::Employee))
            {
                let creditor = posting.name.clone().unwrap_or(entry.vendor.clone());
                *owed.entry((document.clone(), posting.account, creditor)).or_default() -= posting.amount;
            }
        }
        owed.retain(|_, amount| !amount.is_zero());
        let to_vendors = payables(books, FIRST_DAY).await.unwrap().documents.into_iter();
        let mut reported: BTreeMap<_, _> =
            to_vendors.map(|open| ((open.id, Account::Payable, open.vendor), open.payable)).collect();
        for employee in claims(books).await.unwrap().employees {
            let of_claim = |id| (id, Account::Employee, employee.name.clone());
            reported.extend(employee.documents.iter().map(|claim| (of_claim(claim.id.clone()), claim.amount)));
        }
        assert_eq!(reported, owed, "seed {seed}");
    }

    /// Both as one export of all days, and as the sum of the batches.
    async fn exports_agree(&self, entries: &[LedgerEntry], seed: u64) {
        let books = &self.desk.books;
        let ledger = |format| {
            let mut balances = Balances::default();
            // In Xero, the credit note itself is allocated to the bill.
            let travels = |entry: &&Entry| format != Format::Xero || entry.amount_in(Account::SetOff).is_zero();
            for entry in entries.iter().map(|posted| &posted.entry).filter(travels) {
                entry.postings.iter().for_each(|posting| balances.post(entry.posted, posting.account, posting.amount));
            }
            balances
        };
        let all_days = vec![Selection::Days { first: None, last: None }];
        for selections in [all_days, (1..=self.batches).map(Selection::Batch).collect()] {
            let mut exports = Vec::new();
            for selection in selections {
                exports.push(Export::choose(books, selection).await.unwrap());
            }
            let mut table = Vec::new();
            for format in [Format::Hledger, Format::Beancount, Format::Xero, Format::QuickBooks, Format::Datev] {
                let mut arrived = Balances::default();
                for export in &mut exports {
                    export
                        .files(books, format)
                        .await
                        .unwrap()
                        .files
                        .iter()
                        .for_each(|file| arrived.import(format, file));
                }
                assert_eq!(arrived, ledger(format), "seed {seed}, {format:?}");
            }
            for export in &mut exports {
                table.extend(rows(&String::from_utf8_lossy(
                    &export.files(books, Format::Csv).await.unwrap().files[0].bytes,
                )));
            }
            let column = |name: &str| table.iter().map(|row| amount(&row[name])).sum::<Decimal>();
            let tax: Decimal = entries.iter().map(|posted| posted.entry.amount_in(Account::RecoverableTax)).sum();
            assert_eq!([column("amount"), column("recoverable_tax")], [amount(&self.desk.total().await), tax]);
            assert_eq!(table.len(), entries.iter().filter(|posted| posted.entry.kind != EntryKind::Payment).count());
        }
    }
}

/// For more: `COUNTERSIGN_SEEDS=0..500`.
fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("COUNTERSIGN_SEEDS") else { return 0..SEEDS };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[tokio::test]
async fn after_any_work_the_ledger_balances_and_the_reports_and_every_export_agree_with_it() {
    let mut met = BTreeMap::<Account, usize>::new();
    for seed in seeds() {
        let (desk, random) = (Desk::with_policy(&format!("{POLICY}{CHART}")).await, fastrand::Rng::with_seed(seed));
        let mut run = Run { desk, random, documents: Vec::new(), returns: Vec::new(), batches: 0 };
        for step in 0..STEPS {
            if step % 8 == 0 || step < 3 {
                run.buy().await;
            } else if let Err(error @ EngineError::Store(_)) = Box::pin(run.act()).await {
                // Any other error is a refusal, which must have changed nothing.
                panic!("seed {seed}: {error}");
            }
        }
        run.hand_over().await.unwrap();

        let entries: Vec<LedgerEntry> = ledger::entries(&run.desk.books, None, None).try_collect().await.unwrap();
        for entry in entries.iter().map(|posted| &posted.entry) {
            assert_eq!(entry.postings.iter().map(|posting| posting.amount).sum::<Decimal>(), dec!(0), "seed {seed}");
            assert!(entry.is_balanced(), "seed {seed}: {entry:?}");
            entry.postings.iter().for_each(|posting| *met.entry(posting.account).or_default() += 1);
        }
        run.reports_agree(&entries, seed).await;
        run.exports_agree(&entries, seed).await;
        run.desk.assert_sound().await;
    }
    assert!(met.len() == 10 || seeds() != (0..SEEDS), "the seeds must reach every kind of account: {met:?}");
}
