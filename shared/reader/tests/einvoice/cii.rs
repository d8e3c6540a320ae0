//! CII and the profiles of ZUGFeRD. The fixture states the same invoice as the UBL one.

use countersign_core::proposal::Kind;

use super::{CII, UBL, edited, read, signed, texts, without};

#[test]
fn both_syntaxes_give_one_proposal() {
    assert_eq!(read(CII), read(UBL));
}

#[test]
fn zugferd_1_gives_it_too() {
    let older_names = [
        ("rsm:CrossIndustryInvoice", "rsm:CrossIndustryDocument"),
        ("rsm:ExchangedDocument>", "rsm:HeaderExchangedDocument>"),
        ("rsm:SupplyChain", "rsm:SpecifiedSupplyChain"),
        ("ApplicableHeaderTrade", "ApplicableSupplyChainTrade"),
        ("SpecifiedLineTrade", "SpecifiedSupplyChainTrade"),
        ("HeaderMonetary", "Monetary"),
        ("LineMonetary", "Monetary"),
        ("RateApplicablePercent", "ApplicablePercent"),
        ("IssuerAssignedID", "ID"),
    ];
    assert_eq!(read(&edited(CII, &older_names)), read(UBL));
}

#[test]
fn a_profile_without_lines_keeps_its_sums() {
    let details =
        ["IncludedSupplyChainTradeLineItem", "SpecifiedTradeAllowanceCharge", "SpecifiedLogisticsServiceCharge"];
    let p = read(&details.iter().fold(CII.to_owned(), |xml, name| without(&xml, name)));
    assert!(p.lines.is_empty() && !p.lines_complete);
    assert_eq!(signed(&p.adjustments), ["-4.00 Allowance", "+9.00 Charge"]);
    assert_eq!(texts([&p.net_total, &p.tax_total, &p.total]), ["142.60", "21.98", "164.60"]);
}

#[test]
fn a_line_without_an_amount_makes_the_lines_incomplete() {
    let p = read(&edited(CII, &[("<LineTotalAmount>95.00</LineTotalAmount>", "")]));
    assert_eq!((p.lines.len(), p.lines_complete), (1, false));
}

#[test]
fn an_order_that_every_line_cites_is_the_invoices() {
    let open = "<SpecifiedLineTradeAgreement>";
    let cited = format!("{open}<BuyerOrderReferencedDocument><ID>PO-9</ID></BuyerOrderReferencedDocument>");
    let xml = edited(&without(CII, "BuyerOrderReferencedDocument"), &[(open, &cited)]);
    assert_eq!(texts([&read(&xml).order_number]), ["PO-9"]);
    assert_eq!(read(&xml.replacen("PO-9", "PO-8", 1)).order_number, None);
}

#[test]
fn credit_notes_orders_and_tests_are_told_from_invoices() {
    assert_eq!(read(&edited(CII, &[(">380<", ">381<")])).kind, Kind::CreditNote);
    assert_eq!(
        read(&edited(CII, &[("rsm:CrossIndustryInvoice", "rsm:SCRDMCCBDACIOMessageStructure")])).kind,
        Kind::Other
    );
    let test = edited(CII, &[("<TestIndicator><u:Indicator>false", "<TestIndicator><u:Indicator>true")]);
    assert_eq!(read(&test).doubts, ["Its sender marked it as a test."]);
}
