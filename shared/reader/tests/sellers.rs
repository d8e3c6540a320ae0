//! Which name on a page is the seller's.

use countersign_core::reason::{Code, Reason};
use countersign_rules::corrections::Corrections;
use countersign_rules::examine::examine;
use countersign_rules::facts::ConfirmedVendor;

use crate::page::{embedded, scanned};
use crate::{cases, extracted, proposed, uncorrected};

const BILL: &str = "\nRope    14.00\nTwine    2.00\nTotal    16.00\nDate: 24 March 2026";

#[test]
fn the_seller_is_no_slogan_note_town_or_addressee() {
    let read = cases(include_str!("pages/sellers.txt"))
        .into_iter()
        .map(|(name, seller, page)| (name, seller, proposed(&scanned(page)).seller.name.unwrap().text));
    assert_eq!(read.filter(|(_, seller, read)| seller != read).collect::<Vec<_>>(), []);
}

#[test]
fn a_doubtful_name_waits_until_a_reviewer_gives_one() {
    let extraction = extracted(&scanned(&format!("Dayton, OH 45402\nseat two?\nwindow side?\nfor here?{BILL}")));
    let codes: Vec<Code> = uncorrected(&extraction).reasons.iter().map(Reason::code).collect();
    assert_eq!(codes, [Code::LowConfidence]);
    let candidates = &extraction.seller.name.candidates;
    assert!(candidates.len() > 1 && candidates.is_sorted_by(|one, next| one.probability >= next.probability));
    assert!(candidates.iter().map(|candidate| candidate.probability).sum::<u16>() < 1000);
    let typed = Corrections { vendor: Some("Sandpiper Diner".into()), ..Corrections::default() };
    assert_eq!(examine(&extraction, &typed, &ConfirmedVendor::default()).reasons, []);
}

#[test]
fn a_tax_number_that_is_called_yours_is_the_buyers() {
    let head = "Eschen Tools Ltd\n4 Quarry Street, Bristol BS1 4NT\nInvoice\nYour VAT No: GB246817973";
    let extraction = extracted(&embedded(&format!("{head}{BILL}\nVAT No: GB927110645")));
    assert_eq!(extraction.seller.tax_number.as_deref(), Some("GB927110645"));
    assert_eq!(extraction.buyer.tax_number.as_deref(), Some("GB246817973"));
}
