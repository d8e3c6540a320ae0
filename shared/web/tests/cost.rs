//! What a page reads follows what it shows, and not how much the books hold.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use aws_sdk_dynamodb::Client;
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use countersign_books::index;
use countersign_engine::commands::vendors::set;
use countersign_rules::corrections::Corrections;
use countersign_store::{Files, Store, embedded};
use countersign_testing::invoice::Invoice;
use countersign_web::Host;
use rust_decimal::dec;
use serde_json::Value;

use crate::site::{Browser, POLICY, Site, set_policy};

/// A filtered search is not among them: it reads the entries of its days.
const PAGES: [&str; 14] = [
    "/tax?from=2026-01-01&to=2026-03-31",
    "/vendors",
    "/queue",
    "/spot-checks",
    "/rejected",
    "/files",
    "/ledger",
    "/ledger?from=2026-01-01&to=2026-03-31",
    "/overview",
    "/documents",
    "/documents?reason=over_limit",
    "/payables",
    "/claims",
    "/month-end",
];
/// More than the longest page.
const FEW: u32 = 102;
const MORE: u32 = 130;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cost {
    requests: u64,
    items: u64,
}

#[derive(Clone, Debug)]
struct Meter(embedded::Engine, Arc<Mutex<Cost>>);

impl HttpConnector for Meter {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let response = self.0.answer(&request).unwrap();
        let answer: Value = serde_json::from_slice(response.body().bytes().unwrap()).unwrap();
        let mut cost = self.1.lock().unwrap();
        cost.requests += 1;
        cost.items += answer["ScannedCount"].as_u64().unwrap_or(answer["Item"].is_object().into());
        HttpConnectorFuture::ready(Ok(response))
    }
}

impl Meter {
    async fn of<T>(&self, work: impl Future<Output = T>) -> Cost {
        *self.1.lock().unwrap() = Cost::default();
        work.await;
        *self.1.lock().unwrap()
    }
}

/// The documents on all pages of a list.
async fn paged_through(browser: &Browser, path: &str) -> Vec<String> {
    let (mut next, mut ids) = (Some(path.to_owned()), Vec::new());
    while let Some(path) = next {
        let page = browser.get(&path).await;
        ids.extend(page.find(r#"<td class="lead"><a href="documents/(\w+)"#));
        next = page.find(r#"href="([^"]+)">(?:Next page|Older)"#).pop().map(|link| format!("/{link}"));
    }
    ids
}

#[tokio::test]
async fn status_pages_and_a_deposit_read_no_more_of_larger_books() {
    let meter = Meter(embedded::Engine::in_memory().unwrap(), Arc::default());
    let client = Client::from_conf(embedded::config(meter.clone()).build());
    let host = Host::Loopback { port: 8417, arrivals: Arc::default() };
    let site = Site::over(host, |folder| Store::new(client, embedded::TABLE, Files::Folder(folder.to_owned()))).await;
    set_policy(&site.books, &format!("spot_check_percent = 100\n{POLICY}")).await;
    let auditor = site.reviewer("Auditor").await;
    let deposit = site.ingest(Invoice { prepaid: dec!(20), ..Invoice::new("F-1", "900") }.xml()).await;
    let booked = site.ingest(Invoice::new("B-1", "400").xml()).await;

    let mut costs = Vec::new();
    for serials in [2..=FEW, FEW + 1..=MORE] {
        for serial in serials {
            site.ingest(Invoice::new(&format!("N-{serial}"), &serial.to_string()).xml()).await;
            set(
                &site.books,
                &format!("Vendor {serial:03}"),
                &Corrections { country: "DE".parse().ok(), ..Corrections::default() },
            )
            .await
            .unwrap();
        }
        assert!(meter.of(site.status()).await.items < 90, "bookings add their increments up by themselves");
        index::add_up(&site.books).await.unwrap();
        let mut now = vec![("status".to_owned(), meter.of(site.status()).await)];
        let documents = [&deposit, &booked].map(|id| format!("/documents/{id}"));
        for path in PAGES.map(str::to_owned).into_iter().chain(documents) {
            let cost = meter.of(async { assert_eq!(auditor.get(&path).await.status, 200, "{path}") }).await;
            now.push((path, cost));
        }
        costs.push(now);
    }
    assert_eq!(costs[0], costs[1]);

    for (path, count) in [("/spot-checks", MORE), ("/ledger", MORE), ("/payables", MORE), ("/documents", MORE + 1)] {
        let ids = paged_through(&auditor, path).await;
        assert_eq!([ids.len(), BTreeSet::from_iter(&ids).len()], [count as usize; 2], "{path}");
    }
}
