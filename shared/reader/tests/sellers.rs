//! Which name on a page is the seller's.

use countersign_core::page::{Artwork, Witness};
use countersign_core::reason::{Code, Reason};
use countersign_reader::Reader;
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

/// A letter whose text names only its addressee.
fn with_artwork(artwork: Artwork) -> Witness {
    let mut witness = embedded(&format!("Morgenrot Trading Ltd\n8 Market Street, Bristol BS1 4NT\nInvoice{BILL}"));
    witness.pages[0].artwork = Some(artwork);
    witness
}

fn drawn(text: &str) -> Artwork {
    Artwork::Read(scanned(text).pages.remove(0).rows)
}

fn seller(witness: &Witness) -> (String, bool) {
    let name = extracted(witness).seller.name;
    (name.best().unwrap().clone(), name.doubts.is_empty())
}

#[test]
fn a_seller_in_a_logo_is_read_and_the_addressee_is_not_booked() {
    let unread = with_artwork(Artwork::Unread);
    assert!(Reader::builtin().wants_artwork(&unread));
    assert!(!seller(&unread).1);
    assert_eq!(seller(&with_artwork(drawn("Eschen Tools Ltd"))), ("Eschen Tools Ltd".into(), true));
    assert!(!seller(&with_artwork(drawn("Eschen"))).1);
    assert!(!seller(&with_artwork(drawn("BRISTOL"))).1);
    for harmless in ["", "MORGENROT", "VISA", "Xqz?"] {
        assert_eq!(seller(&with_artwork(drawn(harmless))), ("Morgenrot Trading Ltd".into(), true), "{harmless}");
    }
}

#[test]
fn a_seller_that_the_text_vouches_for_needs_no_ocr() {
    let mut witness =
        embedded(&format!("Eschen Tools Ltd\n4 Quarry Street, Bristol BS1 4NT\nwww.eschen-tools.example{BILL}"));
    witness.pages[0].artwork = Some(Artwork::Unread);
    assert!(!Reader::builtin().wants_artwork(&witness));
    assert_eq!(seller(&witness), ("Eschen Tools Ltd".into(), true));
}

#[test]
fn a_slogan_under_an_illegible_logo_is_not_booked() {
    for slogan in ["MADE WITH LOVE", "FAMILY OWNED SINCE 1987", "Einfach gut"] {
        assert!(!seller(&scanned(&format!("{slogan}\n52 Quarry Street, Dayton, OH 45402{BILL}"))).1, "{slogan}");
    }
}

#[test]
fn nothing_else_is_booked_in_place_of_an_illegible_logo() {
    let wide = " ".repeat(50);
    let heads = [
        "Unit 1, 42 Quarry Way\nDayton, OH 45402".to_owned(),
        "PO BOX 7186\nQUARRYTON OH 45402".to_owned(),
        "PO BOX 7186\nQUARRYTON NSW 2198".to_owned(),
        "PO BOX 7186\nQUARRYTON BS9 2LT".to_owned(),
        "BANCO CANTERA\nCalle Cantera, 87\n24665 Villanueva".to_owned(),
        "12 Rue des Lilas\n69003 Lyon\nVENTE".to_owned(),
        "Via Cava 4\nDOCUMENTO COMMERCIALE\nDI VENDITA O PRESTAZIONE".to_owned(),
        "Ground coffee\n3 x 8.89    26.67".to_owned(),
        "Calle Cantera, 87\n24665 Villanueva".to_owned(),
        "52 Quarry Street\nDayton, OH 45402\nReceipt\nGround coffee\n3 x 8.89    26.67".to_owned(),
        "Powered by Tern Software Inc".to_owned(),
        "HAVE A NICE DAY".to_owned(),
        format!("Morgenrot Trading Ltd{wide}Invoice 88\nAttn: Purchasing\n8 Market Street\nDayton, OH 45402"),
        format!("\n\n\n\n\n\n\nMorgenrot Trading Ltd{wide}Invoice 88\n8 Market Street\nDayton, OH 45402"),
    ];
    let paid = "\nPaid by card    16.00\nIBAN GB29 NWBK 6016 1331 9268 19";
    let pages = heads.iter().flat_map(|head| ["", paid].map(|end| format!("{head}{BILL}{end}")));
    let booked = pages.filter_map(|page| {
        let name = extracted(&scanned(&page)).seller.name;
        name.best().filter(|_| name.doubts.is_empty()).map(|name| format!("{name} in {page}"))
    });
    assert_eq!(booked.collect::<Vec<_>>(), Vec::<String>::new());
}

/// Its addressee has no heading.
fn letter(addressee: &str, under_it: &str, foot: &str) -> String {
    let head = format!("{addressee:60}Invoice no: 88\n8 Market Street\nDayton, OH 45402\n\n{under_it}\n\nInvoice");
    format!("{head}\n{}\nTotal    16.00\nDate: 24 March 2026\n\n\n\n{foot}", "Rope    2.00\n".repeat(8))
}

#[test]
fn an_addressee_with_no_heading_is_not_booked_for_a_seller_further_down() {
    let company = "Morgenrot Trading Inc";
    let pages = [
        letter(company, "", "Eschen Tools · 4 Quarry Street · Akron, OH 44301"),
        letter(company, "", "Eschen Utensili, Via Cava, 43, 00597 Roma RM"),
        letter(company, "", "Eschen Tools        Capital 9,000.00\n4 Quarry Street\nAkron, OH 44301"),
        letter(company, "Remit to\nEschen Tools Inc\n4 Quarry Street\nAkron, OH 44301", ""),
        letter(company, "", "Morgenrot Trading Inc\nAttn: Purchasing\n8 Market Street\nDayton, OH 45402"),
        letter(company, "Emitente\nEschen Tools Inc\n4 Quarry Street\nAkron, OH 44301", ""),
        letter("Exmo.(s) Sr.(s): Morgenrot Trading Inc", "", ""),
        letter(company, "", "Morgenrot Trading Inc\nAtt: Purchasing\n8 Market Street\nDayton, OH 45402"),
        letter("David Morgenrot", "", "David Eschen Ltd        Tel 555 0100\n4 Quarry Street\nAkron, OH 44301"),
    ];
    let is_booked = |page: &&String| {
        let name = extracted(&embedded(page)).seller.name;
        name.doubts.is_empty() && name.best().is_some_and(|name| name.contains("Morgenrot"))
    };
    assert_eq!(pages.iter().filter(is_booked).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn of_two_bare_addresses_the_senders_is_first_or_is_its_registered_office() {
    let (own, other) = (
        ["Eschen Tools Ltd", "4 Quarry Street", "Bristol BS8 1HJ"],
        ["Morgenrot Ltd", "8 Market Street", "Bristol BS1 4NT"],
    );
    let beside: Vec<String> = other.iter().zip(own).map(|(left, right)| format!("{left:60}{right}")).collect();
    let pages = [
        format!("{}\n\n\nInvoice\n\n{:60}No. 88\n{}{BILL}", own.join("\n"), other[0], other[1..].join("\n")),
        format!("Invoice\n{}{BILL}\nRegistered office: {}", beside.join("\n"), own[1..].join(", ")),
    ];
    assert_eq!(pages.map(|page| seller(&embedded(&page))), [0, 1].map(|_| (own[0].to_owned(), true)));
}

#[test]
fn a_name_that_opens_two_pages_is_the_senders() {
    let first = format!("Eschen\n\n{}", letter("Morgenrot Trading Inc", "", ""));
    assert_eq!(seller(&embedded(&format!("{first}\u{c}Eschen    Page 2"))), ("Eschen".into(), true));
}

#[test]
fn a_company_after_to_is_the_buyer() {
    let extraction = extracted(&embedded(&letter("To: Morgenrot Trading Inc", "", "")));
    assert_eq!(extraction.buyer.name.best().map(String::as_str), Some("Morgenrot Trading Inc"));
}

#[test]
fn beside_a_company_in_a_logo_the_only_address_is_the_buyers() {
    let mut witness = embedded(&letter("Morgenrot Trading Inc", "", ""));
    witness.pages[0].artwork = Some(drawn("Eschen Tools Ltd"));
    let extraction = extracted(&witness);
    assert_eq!(extraction.buyer.name.best().map(String::as_str), Some("Morgenrot Trading Inc"));
    assert_eq!(extraction.seller.country.only(), None);
}

#[test]
fn a_web_site_is_not_booked_in_place_of_its_owner() {
    let head = "ESCHEN.CO.UK\nPizzeria Eschen\n4 Quarry Street\nBristol BS1 4NT";
    assert_eq!(seller(&scanned(&format!("{head}{BILL}"))).0, "Pizzeria Eschen");
}

#[test]
fn a_chain_gives_its_category_and_its_only_country() {
    let at = |head: &str| extracted(&scanned(&format!("{head}{BILL}")));
    let local = at("Whataburger #512");
    assert_eq!(local.category.as_deref(), Some("meals"));
    assert_eq!(local.seller.country.only().map(ToString::to_string).as_deref(), Some("US"));
    assert_eq!(at("Whataburger\n4 Quarry Street, Bristol BS1 4NT").category, None);
    assert_eq!(at("Starbucks").seller.country.only(), None);
    assert_eq!(at("Sandpiper Diner").category, None);
}
