//! Three-way matching, from the imports to the advice.

use std::process::Stdio;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::command::{GERMAN_POLICY, Office, TODAY, codes, json_lines, sample, succeeded};
use countersign_testing::invoice::Invoice;
use countersign_testing::server::{Act, Server};

fn import(office: &Office, kind: &str, header: &str, rows: &str) {
    office.write("import.csv", format!("{header}\n{rows}"));
    office.run(&["import", kind, "import.csv"]);
}

fn import_orders(office: &Office, rows: &str) {
    let rows: String = rows.lines().map(|row| format!("Lindqvist Papier GmbH,EUR,19,{row}\n")).collect();
    import(office, "orders", "vendor,currency,tax_percent,order,item,quantity,unit_price", &rows);
}

fn import_deliveries(office: &Office, rows: &str) {
    import(office, "deliveries", "delivery,order,item,quantity", rows);
}

/// 1,000 of P-1 are ordered at 10.00.
fn office(delivered: u32) -> Office {
    let office = Office::with_policy(GERMAN_POLICY);
    import_orders(&office, "PO-1,P-1,1000,10.00");
    import_deliveries(&office, &format!("D-1,PO-1,P-1,{delivered}"));
    office
}

fn invoice(number: &str, quantity: u32, price: &str) -> Invoice {
    let lines = vec![("P-1".to_owned(), quantity.into(), price.parse().unwrap())];
    Invoice { order: Some("PO-1".to_owned()), lines, ..Invoice::new(number, "0") }
}

fn bill(office: &Office, number: &str, quantity: u32, price: &str) -> Value {
    office.ingest(&format!("{number}.xml"), invoice(number, quantity, price).xml())
}

fn id(document: &Value) -> &str {
    document["id"].as_str().unwrap()
}

fn resolving<'a>(document: &'a Value, option: &'a str, by: &'a str) -> [&'a str; 7] {
    ["review", "resolve", id(document), "--option", option, "--by", by]
}

fn resolve(office: &Office, document: &Value, option: &str) -> Value {
    office.json(&resolving(document, option, "clerk"))
}

fn reverse(office: &Office, document: &Value) {
    office.run(&["reverse", id(document), "--reason", "a mistake", "--by", "clerk"]);
}

fn advice(document: &Value) -> Value {
    let advice = &document["recommendation"];
    json!([advice["action"], advice["cites"], advice["engine"]])
}

#[test]
fn the_samples_go_from_import_to_short_payment() {
    let office = Office::with_policy(&std::fs::read_to_string(sample("policy.toml")).unwrap());
    office.run(&["import", "orders", &sample("orders/orders.csv")]);
    office.run(&["import", "deliveries", &sample("orders/deliveries.csv")]);
    let ingest = |name: &str| office.json(&["ingest", "--today", "2026-04-01", &sample(&format!("orders/{name}.pdf"))]);

    let first = ingest("1-as-delivered");
    assert_eq!((codes(&first), &first["home_total"]), (vec![], &json!("946.08")));
    let second = ingest("2-more-than-came");
    assert_eq!((codes(&second), advice(&second)), (vec!["quantity_variance"], json!(["escalate", [], "builtin"])));
    assert_eq!(resolve(&office, &second, "adjust")["home_total"], "972.00");
    assert_eq!(advice(&ingest("3-short-again")), json!(["adjust", [id(&second)], "builtin"]));
    assert_eq!(office.json(&["replay"])["changed"], 0);
}

#[test]
fn all_or_nothing_invoices_that_race_for_one_delivery_never_book_more_than_came() {
    let office = office(100);
    let start = |quantity: u32| {
        let name = format!("{quantity}.xml");
        office.write(&name, invoice(&format!("R-{quantity}"), quantity, "10.00").xml());
        let mut command = office.command(&["ingest", "--json", "--today", TODAY, &name]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let racing: Vec<_> = (51..57).map(start).collect();
    let decided: Vec<Value> =
        racing.into_iter().flat_map(|run| json_lines(&succeeded(&run.wait_with_output().unwrap()))).collect();
    let (booked, waiting): (Vec<_>, Vec<_>) = decided.iter().partition(|document| document["outcome"] == "booked");
    assert_eq!(booked.len(), 1);
    assert!(waiting.iter().all(|document| codes(document) == ["quantity_variance"]));

    let adjust = |task: &&Value| {
        office.command(&resolving(task, "adjust", "clerk")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let racing: Vec<_> = waiting.iter().map(adjust).collect();
    assert_eq!(racing.into_iter().filter_map(|mut run| run.wait().unwrap().success().then_some(())).count(), 1);
    assert_eq!(office.json(&["status"])["home_total"], "1190.00");
}

#[test]
fn an_invoice_of_300_lines_matches_and_commits() {
    let office = Office::with_policy(GERMAN_POLICY);
    let rows = |row: fn(u32) -> String| (1..=300).map(row).collect::<Vec<_>>().join("\n");
    import_orders(&office, &rows(|n| format!("PO-1,P-{n},{n},2.00")));
    import_deliveries(&office, &rows(|n| format!("D-1,PO-1,P-{n},{n}")));
    let lines: Vec<_> = (1..=300).map(|n| (format!("P-{n}"), Decimal::from(n), Decimal::TWO)).collect();
    let whole = office.ingest("whole.xml", Invoice { lines: lines.clone(), ..invoice("R-1", 0, "0") }.xml());
    assert_eq!((codes(&whole), &whole["home_total"]), (vec![], &json!("107457.00")));

    let again = office.ingest("again.xml", Invoice { lines, ..invoice("R-2", 0, "0") }.xml());
    assert_eq!(codes(&again), ["quantity_variance"]);
    assert!(again["reasons"][0]["message"].as_str().unwrap().ends_with("; and 295 more."));
}

#[test]
fn approving_and_adjusting_use_up_quantities_and_a_reversal_gives_them_back() {
    for (option, total) in [("approve", "1309.00"), ("adjust", "1190.00")] {
        let office = office(100);
        let dearer = resolve(&office, &bill(&office, "R-1", 100, "11.00"), option);
        assert_eq!(dearer["home_total"], total);
        assert_eq!(codes(&bill(&office, "R-2", 1, "10.00")), ["quantity_variance"]);
        reverse(&office, &dearer);
        assert_eq!(bill(&office, "R-3", 100, "10.00")["outcome"], "booked");
    }
}

#[test]
fn one_file_one_reading_a_recheck_settles_an_invoice_that_came_before_its_order_and_delivery() {
    let office = Office::with_policy(GERMAN_POLICY);
    assert_eq!(codes(&bill(&office, "R-1", 100, "10.00")), ["over_limit"]);
    import_orders(&office, "PO-2,P-1,5,10.00");
    assert_eq!(codes(&office.json(&["recheck"])), ["unknown_order"]);
    import_orders(&office, "PO-1,P-1,100,10.00");
    assert_eq!(codes(&office.json(&["recheck"])), ["quantity_variance"]);
    import_deliveries(&office, "D-1,PO-1,P-1,100");
    let settled = office.json(&["recheck"]);
    assert_eq!((&settled["outcome"], &settled["recommendation"]), (&json!("booked"), &Value::Null));
    assert_eq!(codes(&bill(&office, "R-2", 1, "10.00")), ["quantity_variance"]);
    assert_eq!(office.json(&["replay"])["changed"], 0);
}

#[test]
fn a_short_payment_that_a_delivery_changed_is_shown_before_it_is_booked() {
    let office = office(50);
    let task = bill(&office, "R-1", 100, "10.00");
    assert_eq!(task["options"][1], json!({"action": "adjust", "amount": "595.00"}));
    import_deliveries(&office, "D-2,PO-1,P-1,30");
    let refused =
        office.refused(&["review", "resolve", task["id"].as_str().unwrap(), "--option", "adjust", "--by", "clerk"]);
    assert!(refused.contains("952.00 EUR, and not 595.00 EUR"), "{refused}");
    assert_eq!(resolve(&office, &task, "adjust")["home_total"], "952.00");
}

#[test]
fn a_vendor_must_cite_an_order_only_while_one_is_open() {
    let office = office(1000);
    let bare = |number: &str, net| office.ingest("bare.xml", Invoice::new(number, net).xml());
    assert_eq!(codes(&bare("R-1", "10")), ["missing_order"]);
    let whole = bill(&office, "R-2", 1000, "10.00");
    assert_eq!(bare("R-3", "11")["outcome"], "booked");
    reverse(&office, &whole);
    assert_eq!(codes(&bare("R-4", "12")), ["missing_order"]);
}

#[test]
fn a_credit_note_waits_once_its_vendor_was_paid_short_or_not_at_all() {
    for option in ["adjust", "reject"] {
        let office = office(50);
        let credit = |number: &str, net| office.ingest("credit.xml", Invoice::new(number, net).xml());
        assert_eq!(credit("G-1", "-10")["outcome"], "booked");
        resolve(&office, &bill(&office, "R-1", 60, "10.00"), option);
        assert_eq!(codes(&credit("G-2", "-100")), ["missing_order"]);
    }
}

#[test]
fn a_refused_file_imports_none_of_its_orders() {
    let office = office(10);
    bill(&office, "R-1", 10, "10.00");
    let rows: String = (0..40).map(|n| format!("A-{n},Lindqvist Papier GmbH,EUR,P-1,1,10,19\n")).collect();
    office.write("new.csv", format!("order,vendor,currency,item,qty,price,tax\n{rows}PO-1,Saale AG,EUR,P-1,1,10,19"));
    assert!(office.refused(&["import", "orders", "new.csv"]).contains("invoices are booked against order PO-1"));
    let citing = Invoice { order: Some("A-0".to_owned()), ..Invoice::new("R-2", "10") };
    assert_eq!(codes(&office.ingest("citing.xml", citing.xml())), ["unknown_order"]);
}

#[test]
fn an_approval_that_was_reversed_is_no_precedent() {
    let office = office(1000);
    let approved = resolve(&office, &bill(&office, "R-1", 100, "11.00"), "approve");
    assert_eq!(advice(&bill(&office, "R-2", 50, "10.50")), json!(["approve", [id(&approved)], "builtin"]));
    reverse(&office, &approved);
    assert_eq!(advice(&bill(&office, "R-3", 40, "10.50")), json!(["escalate", [], "builtin"]));
}

#[test]
fn neither_a_clerk_nor_a_recheck_settles_an_escalated_task() {
    let office = office(50);
    let task = resolve(&office, &bill(&office, "R-1", 100, "10.00"), "escalate");
    import_deliveries(&office, "D-2,PO-1,P-1,50");
    assert_eq!(office.run(&["recheck", "--json"]), "");
    assert!(office.refused(&resolving(&task, "approve", "clerk")).contains("only a senior reviewer"));
}

/// Books with one precedent: 100 at 11.00, which is 119.00 EUR or 9.09% above the order.
struct Advised {
    office: Office,
    precedent: String,
}

const INVENTED: &str = "0123456789abcdef0123456789abcdef";

fn answer(option: &str, cites: &[&str], rationale: &str) -> Act {
    Act::call("answer", json!({"option": option, "cites": cites, "rationale": rationale}))
}

impl Advised {
    fn after(option: &str) -> Self {
        let office = office(1000);
        let task = bill(&office, "R-0", 100, "11.00");
        office.run(&[&resolving(&task, option, "clerk")[..], &["--reason", "pulp surcharge"]].concat());
        Self { precedent: id(&task).to_owned(), office }
    }

    /// Ingests `quantity` at `price`, with `first` as the chooser and `second` as its fallback.
    fn ask(&self, quantity: u32, price: &str, script: impl Into<Vec<Act>>) -> (Value, Server) {
        let server = Server::start(script);
        self.office.write("approve-me.xml", invoice(&format!("R-{quantity}"), quantity, price).xml());
        let mut command = self.office.command(&["ingest", "--json", "--today", TODAY, "approve-me.xml"]);
        command.args(["--note", "the director agreed", "--chooser", "openai:first", "--chooser", "openai:second"]);
        let output = command.env("OPENAI_BASE_URL", format!("{}/v1", server.url)).output().unwrap();
        let task = json_lines(&succeeded(&output)).remove(0);
        assert_eq!(task["outcome"], "review");
        (task, server)
    }
}

#[test]
fn a_models_advice_within_the_precedent_stands_and_is_paid_for_once() {
    let books = Advised::after("approve");
    let rationale = "119.00 EUR was approved before, and this is 4.76%.";
    let (task, server) = books.ask(50, "10.50", [answer("approve", &[&books.precedent], rationale)]);
    assert_eq!(advice(&task), json!(["approve", [books.precedent], "openai:first"]));
    assert_eq!((&task["recommendation"]["rationale"], server.requests().len()), (&json!(rationale), 1));

    let (again, server) = books.ask(50, "10.50", [answer("reject", &[], "")]);
    assert_eq!((advice(&again), server.requests().len()), (advice(&task), 0));
    assert_eq!(books.office.json(&["replay"])["changed"], 0);
}

#[test]
fn no_figure_comes_from_a_model_that_chooses() {
    let books = Advised::after("adjust");
    let (task, server) = books.ask(50, "10.50", [answer("adjust", &[&books.precedent], "Pay 610.00 EUR.")]);
    assert_eq!(
        (&task["recommendation"]["action"], &task["recommendation"]["rationale"]),
        (&json!("adjust"), &Value::Null)
    );
    let requests = server.requests();
    let fields: Vec<&String> = requests[0].tools()[0].1["properties"].as_object().unwrap().keys().collect();
    assert!(fields.len() == 3 && fields.iter().all(|field| ["option", "cites", "rationale"].contains(&field.as_str())));
}

#[test]
fn free_text_decides_nothing_so_the_chooser_sees_none_from_vendor_or_submitter() {
    let (_, server) = Advised::after("approve").ask(50, "10.50", [answer("escalate", &[], "")]);
    let request = server.requests()[0].body.to_string();
    assert!(request.contains("pulp surcharge"));
    for text in ["director", "approve-me", "Lindqvist", "Article"] {
        assert!(!request.contains(text), "{text}");
    }
}

#[test]
fn an_invented_citation_is_struck_and_a_choice_left_with_none_is_escalated() {
    let books = Advised::after("approve");
    let (struck, _) = books.ask(50, "10.50", [answer("approve", &[INVENTED, &books.precedent], "")]);
    assert_eq!(advice(&struck), json!(["approve", [books.precedent], "openai:first+guard"]));
    let (unfounded, _) = books.ask(51, "10.50", [answer("approve", &[INVENTED], "")]);
    assert_eq!(advice(&unfounded), json!(["escalate", [], "openai:first+guard"]));
}

#[test]
fn an_approval_above_the_ceiling_in_percent_or_in_money_is_escalated() {
    let books = Advised::after("approve");
    for (quantity, price) in [(10, "11.50"), (800, "10.50")] {
        let (task, _) = books.ask(quantity, price, [answer("approve", &[&books.precedent], "")]);
        assert_eq!(advice(&task), json!(["escalate", [books.precedent], "openai:first+guard"]));
    }
}

#[test]
fn an_approval_is_escalated_when_every_precedent_was_a_rejection() {
    let books = Advised::after("reject");
    let (task, _) = books.ask(50, "10.50", [answer("approve", &[&books.precedent], "")]);
    assert_eq!(advice(&task), json!(["escalate", [books.precedent], "openai:first+guard"]));
}

#[test]
fn an_option_that_was_not_offered_is_no_answer() {
    let books = Advised::after("approve");
    let invented = answer("split", &[&books.precedent], "");
    let (task, _) = books.ask(50, "10.50", [invented.clone(), answer("approve", &[&books.precedent], "")]);
    assert_eq!(advice(&task), json!(["approve", [books.precedent], "openai:second"]));
    assert_eq!(advice(&books.ask(51, "10.50", [invented]).0), json!(["escalate", [], "guard"]));
}

#[test]
fn when_both_models_fail_the_guard_escalates() {
    let books = Advised::after("approve");
    for (quantity, failure) in
        [(50, Act::error(503, "busy")), (51, Act::Prose("Approve.".into())), (52, Act::error(401, "bad key"))]
    {
        let (task, server) = books.ask(quantity, "10.50", [failure]);
        assert_eq!(advice(&task), json!(["escalate", [], "guard"]));
        assert_eq!(server.requests().last().unwrap().body["model"], "second");
    }
}
