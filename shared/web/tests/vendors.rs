//! The vendors' pages.

use countersign_testing::invoice::Invoice;

use crate::site::Site;

#[tokio::test]
async fn a_vendor_that_a_reviewer_booked_can_be_renamed_and_forgotten() {
    let site = Site::new().await;
    let (reviewer, task) = (site.reviewer("Auditor").await, site.task(1).await);
    reviewer.get("/vendors").await.is(200, "No vendor found");
    reviewer.document(&task).await.press("approve").await;
    reviewer.get("/vendors?q=lindq").await.is(200, "Lindqvist Papier GmbH");

    let form = async || reviewer.open("/vendor?vendor=Lindqvist+Papier").await;
    form().await.set("country", "Germany").press("save").await.is(422, "no country code");
    let saved = form().await.set("name", "<LP> & Co").set("country", "at").press("save").await;
    assert_eq!(reviewer.follow(&saved).await.is(200, "Saved").inputs()["country"], "AT");
    let later = site.ingest(Invoice::new("B-2", "10.00").xml()).await;
    assert_eq!(site.record(&later).await.booking.unwrap().entry.vendor, "<LP> & Co");

    reviewer.follow(&form().await.press("forget").await).await.is(200, "No vendor found");
}

#[tokio::test]
async fn a_card_charge_that_is_far_from_the_rate_is_still_shown_once_it_is_saved() {
    let site = Site::new().await;
    site.import_franc().await;
    let task = site.ingest(Invoice { currency: "CHF".to_owned(), ..Invoice::new("F-1", "1000.00") }.xml()).await;
    let reviewer = site.reviewer("Auditor").await;
    let saved = reviewer.document(&task).await.set("charged", "2000.00").press("correct").await;
    reviewer.follow(&saved).await.is(200, "The card charge of 2000.00 EUR is far from");
}
