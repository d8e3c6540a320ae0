use countersign_core::proposal::{Printed, PrintedBill, Proposal};
use countersign_telecom::{account_key, account_on_page};

use crate::steps::witness;

fn billed(page: &str, named: Option<&str>) -> Option<String> {
    let accounts = ["4402-1187", "1001"].map(account_key);
    let bill = named.map(|named| PrintedBill { account: Some(Printed::new(named)), ..PrintedBill::default() });
    account_on_page(&accounts, &Proposal { bill, ..Proposal::default() }, &witness(page)).cloned()
}

#[test]
fn a_bill_whose_details_were_not_read_is_still_recognised() {
    for page in [
        "Account number   4402-1187",
        "Kundenkonto: 4402 1187",
        "Account:44021187",
        "Invoice   Account no.\nK-77      4402/1187",
        "Kestrel Mobile\nAsiakasnumero   4402-1187",
    ] {
        assert_eq!(billed(page, None).as_deref(), Some("44021187"), "{page}");
    }
    assert_eq!(billed("Kestrel Mobile\nAccount   1001", None).as_deref(), Some("1001"));
}

#[test]
fn an_unrelated_document_is_not() {
    for page in
        ["Paper Mill\nCustomer no.   1001", "Paper Mill\nInvoice   44021187", "Kestrel Mobile\nAccount   4402-11870"]
    {
        assert_eq!(billed(page, None), None, "{page}");
    }
    assert_eq!(
        billed("Kestrel Mobile\nAccount   9000-1234\nA line was moved here from 4402-1187", Some("9000-1234")),
        None
    );
}

#[test]
fn the_page_is_the_witness_of_the_account() {
    assert_eq!(billed("Account   9000-1234", Some("4402-1187")), None);
    assert_eq!(billed("Invoice   K-77\nAccount   4402-1187", Some("K-77")).as_deref(), Some("44021187"));
}
