use countersign_core::money::MAX_NUMBER;
use countersign_core::reason::Code::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn reasons(document: &Document) -> Vec<Code> {
    codes(&matched(document, &order()))
}

fn adjusted(document: &Document) -> Option<Decimal> {
    matched(document, &order()).adjusted.map(|adjusted| adjusted.total.amount())
}

fn described(description: &str) -> Document {
    invoice(vec![Item { code: None, description: description.into(), ..line("", 5, "20") }])
}

#[test]
fn a_full_match_replaces_the_limit_and_uses_up_its_quantities() {
    let found = matched(&invoice(vec![line("ch 10", 60, "50.00"), line("LA-20", 4, "18.00")]), &order());
    assert_eq!((codes(&found), found.replaces_limit, found.adjusted, found.size), (vec![], true, None, None));
    assert_eq!(found.as_billed.quantities, [("ch10".into(), dec!(60)), ("la20".into(), dec!(4))].into());
}

#[test]
fn the_tolerance_ends_at_its_percentage() {
    assert_eq!(reasons(&invoice(vec![line("CH-10", 60, "51.00")])), []);
    assert_eq!(reasons(&invoice(vec![line("CH-10", 60, "51.01")])), [PriceVariance]);
}

#[test]
fn several_exceptions_hold_at_once_and_the_adjustment_settles_them_all() {
    let lamps = Item { tax_percent: Some(dec!(25)), ..line("LA-20", 10, "18") };
    let document = invoice(vec![line("CH-10", 80, "55"), lamps, line("XX-1", 1, "9")]);
    let found = matched(&document, &order());
    let messages: Vec<String> = found.reasons.iter().map(ToString::to_string).collect();
    assert_eq!(codes(&found), [UnorderedItem, PriceVariance, QuantityVariance, TaxVariance]);
    assert_eq!(
        messages,
        [
            "Not on order PO-1: Article XX-1 for 9.00 EUR.",
            "More than 2% above order PO-1: CH-10 is billed at 55.00 EUR and was ordered at 50.00.",
            "More than is left to bill on order PO-1: 80 of CH-10 are billed, with 100 ordered, 60 delivered and 0 billed before.",
            "The tax differs from order PO-1: LA-20 is taxed at 25% and was ordered at 19%.",
        ]
    );
    // (60 x 50.00 + 10 x 18.00) x 1.19
    let offers = serde_json::to_string(&found.options(document.money().unwrap())).unwrap();
    assert_eq!(
        offers,
        r#"[{"action":"approve","amount":"5471.71"},{"action":"adjust","amount":"3784.20"},{"action":"reject","amount":"0.00"},{"action":"escalate","amount":null}]"#
    );
    let short = found.adjusted.unwrap();
    assert_eq!((short.tax, short.billing.quantities["ch10"]), (dec!(604.20), dec!(60)));
    assert_eq!(found.size.unwrap().to_string(), "1687.51 EUR (30.84% of the invoice)");
    let quantities: Vec<_> = found.rows.iter().map(|row| (row.delivered, row.billed_now)).collect();
    assert_eq!(quantities, [(Some(dec!(60)), Some(dec!(80))), (Some(dec!(10)), Some(dec!(10))), (None, Some(dec!(1)))]);
}

#[test]
fn quantities_add_up_over_lines_and_over_invoices() {
    assert_eq!(reasons(&invoice(vec![line("CH-10", 30, "50"), line("CH-10", 30, "50")])), []);
    assert_eq!(reasons(&invoice(vec![line("CH-10", 30, "50"), line("CH-10", 31, "50")])), [QuantityVariance]);
    let (document, mut order) = (invoice(vec![line("CH-10", 60, "50")]), order());
    order.bill(&matched(&document, &order).as_billed);
    let again = matched(&document, &order);
    assert_eq!((codes(&again), again.adjusted), (vec![QuantityVariance], None));
}

#[test]
fn a_delivery_of_more_than_was_ordered_raises_nothing() {
    let order = order().with_deliveries(&[delivery("D-2", "LA-20", 5)]).unwrap();
    assert_eq!(codes(&matched(&invoice(vec![line("LA-20", 15, "20")]), &order)), [QuantityVariance]);
}

#[test]
fn goods_taken_back_for_less_than_they_cost_hide_no_quantity() {
    assert_eq!(reasons(&invoice(vec![line("CH-10", 100, "50"), line("CH-10", -40, "50")])), []);
    assert_eq!(reasons(&invoice(vec![line("CH-10", 100, "50"), line("CH-10", -40, "0.01")])), [PriceVariance]);
}

#[test]
fn a_line_without_a_known_code_needs_a_description_that_only_one_order_line_has() {
    for name in ["LAMP 1,5m", "LA-20 Lamp 1.5 m", "LA-20 Floor lamp"] {
        assert_eq!(reasons(&described(name)), [], "{name}");
    }
    for name in ["Lamp 15 m", "Shade for Lamp 1.5 m", "Lamp", ""] {
        assert_eq!(reasons(&described(name)), [UnorderedItem], "{name}");
    }
    let twins = order().with_rows(&[order_row("LA-21", "Lamp 1.5 m", 10, "20")]).unwrap();
    assert_eq!(codes(&matched(&described("Lamp 1.5 m"), &twins)), [UnorderedItem]);
}

#[test]
fn freight_a_line_charge_or_a_tip_never_rides_on_a_match() {
    let freight = invoice_with(vec![line("CH-10", 10, "50")], dec!(0.50));
    assert_eq!((reasons(&freight), adjusted(&freight)), (vec![UnorderedItem], Some(dec!(595.00))));
    let charged = invoice(vec![Item { amount: dec!(530), ..line("CH-10", 10, "50") }]);
    assert_eq!((reasons(&charged), adjusted(&charged)), (vec![PriceVariance], Some(dec!(595.00))));
    let plain = invoice(vec![line("CH-10", 10, "50")]);
    assert_eq!(reasons(&Document { total: Some(dec!(596.00)), ..plain.clone() }), [UnorderedItem]);
    assert_eq!(reasons(&Document { total: Some(dec!(595.02)), ..plain }), []);
}

#[test]
fn a_discount_lowers_the_price_and_a_deducted_deposit_does_not() {
    assert_eq!(reasons(&invoice_with(vec![line("CH-10", 10, "55")], dec!(-50))), []);
    assert_eq!(adjusted(&invoice_with(vec![line("CH-10", 100, "50")], dec!(-500))), Some(dec!(3213.00)));
    assert_eq!(reasons(&invoice(vec![line("CH-10", 10, "50"), line("DEPOSIT", 1, "-100"), line("GIFT", 1, "0")])), []);
    let dearer = invoice(vec![line("CH-10", 10, "55"), line("DEPOSIT", 1, "-100")]);
    assert_eq!((reasons(&dearer), adjusted(&dearer)), (vec![PriceVariance], Some(dec!(476.00))));
}

#[test]
fn prices_with_tax_included_are_compared_without_it() {
    let gross = |price| {
        let item = Item { tax_percent: None, ..line("CH-10", 10, price) };
        let (total, tax) = (Some(item.amount), round(item.amount * dec!(19) / dec!(119), 2));
        Document { total, tax, lines_include_tax: true, ..invoice(vec![item]) }
    };
    assert_eq!(reasons(&gross("59.50")), []);
    assert_eq!((reasons(&gross("62.00")), adjusted(&gross("62.00"))), (vec![PriceVariance], Some(dec!(595.00))));
}

#[test]
fn tax_is_checked_where_no_line_prints_a_rate_and_is_never_added() {
    let plain = invoice(vec![Item { tax_percent: None, ..line("CH-10", 10, "50") }]);
    let taxed = |tax| Document { tax, total: Some(dec!(500) + tax), ..plain.clone() };
    assert_eq!(reasons(&plain), []);
    assert_eq!((reasons(&taxed(dec!(96))), adjusted(&taxed(dec!(96)))), (vec![TaxVariance], Some(dec!(595.00))));
    assert_eq!((reasons(&taxed(dec!(0))), adjusted(&taxed(dec!(0)))), (vec![TaxVariance], None));
}

#[test]
fn another_vendor_or_currency_gets_no_short_payment() {
    let document = invoice(vec![line("CH-10", 80, "50")]);
    let stranger = Document { vendor: Some("Elbtal Möbel GmbH".into()), ..document.clone() };
    let dollars = Document { currency: "USD".parse().ok(), ..document };
    assert_eq!((reasons(&stranger), adjusted(&stranger)), (vec![WrongVendor, QuantityVariance], None));
    assert_eq!((reasons(&dollars), adjusted(&dollars)), (vec![PriceVariance, QuantityVariance], None));
}

#[test]
fn what_was_not_read_is_never_a_match() {
    let document = invoice(vec![line("CH-10", 10, "50")]);
    for unread in [
        Document { lines_complete: false, ..document.clone() },
        Document { lines: Vec::new(), ..document.clone() },
        Document { vendor: None, ..document },
        invoice(vec![Item { quantity: None, ..line("CH-10", 10, "50") }]),
    ] {
        assert_eq!((reasons(&unread), adjusted(&unread)), (vec![MissingField], None));
    }
}

#[test]
fn an_approved_invoice_with_unread_lines_still_uses_up_the_delivery() {
    let (document, mut order) = (invoice(vec![line("CH-10", 60, "50")]), order());
    order.bill(&matched(&Document { lines_complete: false, ..document.clone() }, &order).as_billed);
    assert_eq!(codes(&matched(&document, &order)), [QuantityVariance]);
    assert_eq!(codes(&matched(&invoice(vec![line("LA-20", 10, "20")]), &order)), []);
}

#[test]
fn only_an_invoice_needs_an_order() {
    let judge = |kind, number: Option<&str>, cited, vendor_has_open_lines| {
        let document = Document { kind, order_number: number.map(Into::into), ..invoice(vec![line("CH-10", 1, "50")]) };
        let facts = OrderFacts { cited, vendor_has_open_lines, ..OrderFacts::default() };
        match_invoice(&document, &facts, dec!(2)).map(|found| (codes(&found), found.replaces_limit))
    };
    let only_delivered = Order::new("PO-1").with_deliveries(&[delivery("D-1", "CH-10", 1)]).ok();
    let elsewhere = Some(Order { vendor: Some("Saale AG".into()), ..order() });
    assert_eq!(judge(Kind::Invoice, Some("PO-9"), None, false), Some((vec![UnknownOrder], true)));
    assert_eq!(judge(Kind::Invoice, Some("PO-1"), only_delivered, false), Some((vec![UnknownOrder], true)));
    assert_eq!(judge(Kind::Invoice, None, None, true), Some((vec![MissingOrder], false)));
    assert_eq!(judge(Kind::Invoice, Some("N/A"), None, false), None);
    assert_eq!(judge(Kind::Receipt, Some("42"), None, true), None);
    assert_eq!(judge(Kind::Receipt, Some("PO-1"), elsewhere, false), None);
    assert_eq!(judge(Kind::Receipt, Some("PO-1"), Some(order()), true), Some((vec![], true)));
}

fn any_line() -> impl Strategy<Value = Item> {
    let code = prop::sample::select(vec!["CH-10", "CH-10", "LA-20", "XX-1"]);
    let price = prop::sample::select(vec!["-5", "0", "19.99", "20", "20.40", "50", "51", "70"]);
    let percent = prop::sample::select(vec![None, Some(dec!(19)), Some(dec!(19)), Some(dec!(7)), Some(dec!(25))]);
    (code, -5..70i64, price, percent)
        .prop_map(|(code, quantity, price, tax_percent)| Item { tax_percent, ..line(code, quantity, price) })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn matches_and_short_payments_never_add_up_to_more_than_was_delivered(
        invoices in prop::collection::vec((prop::collection::vec(any_line(), 1..4), -1..2i64), 1..8),
    ) {
        let (mut order, mut paid) = (order(), Decimal::ZERO);
        for (lines, charge) in invoices {
            let document = invoice_with(lines, Decimal::from(charge * 9));
            let found = matched(&document, &order);
            let (total, billing) = match found.adjusted {
                Some(short) => (short.total.amount(), short.billing),
                None if found.reasons.is_empty() => (document.total.unwrap(), found.as_billed),
                None => continue,
            };
            order.bill(&billing);
            paid += total;
            let [chairs, lamps] = [0, 1].map(|place| order.billed_of(&order.lines[place]));
            prop_assert!(chairs <= dec!(60) && lamps <= dec!(10));
            prop_assert!(paid <= (chairs * dec!(51) + lamps * dec!(20.40)) * dec!(1.19) + dec!(0.20));
        }
    }

    #[test]
    fn extreme_figures_get_an_answer(
        figures in prop::collection::vec(prop::sample::select(vec![MAX_NUMBER, -MAX_NUMBER, dec!(0), dec!(1e-27), dec!(-100), dec!(1)]), 9),
        lines_include_tax: bool,
    ) {
        let item = |at: usize| Item { quantity: Some(figures[at]), tax_percent: Some(figures[at + 1]), amount: figures[at + 2], ..line("CH-10", 1, "1") };
        let (lines, total) = (vec![item(0), item(3)], Some(figures[6]));
        let document = Document { lines, total, tax: figures[7], adjustments: figures[8], lines_include_tax, ..invoice(Vec::new()) };
        let order = order().with_rows(&[order_row("CH-10", "", 1, "1000000000000")]).unwrap();
        let short = matched(&document, &order).adjusted;
        prop_assert!(short.is_none_or(|short| short.total.amount() < figures[6]));
    }
}
