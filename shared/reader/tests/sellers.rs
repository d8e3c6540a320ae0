//! Which name on a page is the seller's.

use crate::cases;
use crate::page::scanned;

#[test]
fn the_seller_is_no_slogan_note_town_or_addressee() {
    for (name, seller, page) in cases(include_str!("pages/sellers.txt")) {
        assert_eq!(crate::proposed(&scanned(page)).seller.name.unwrap().text, seller, "{name}");
    }
}
