use countersign_telecom::{Contract, MAX_LINES};

use super::cases::{CONTRACT, contract};

fn refusal(terms: &str) -> String {
    Contract::parse(&format!("{CONTRACT}{terms}")).unwrap_err().to_string()
}

#[test]
fn every_fault_is_named_at_once() {
    assert_eq!(
        refusal("plan = \"Gold\"\naddons = [\"Cloud\"]\n[[lines]]\nnumber = \"+1 303 555 0140\"\nplan = \"Lite\""),
        "line 303-555-0140 is on the plan \"Gold\", which is not among the [[plans]]; \
         line 303-555-0140 has the add-on \"Cloud\", which is not among the [[addons]]; \
         line +1 303 555 0140 is listed twice"
    );
    assert!(refusal("plan = \"Lite\"\ncanceled = 2026-01-31").contains("unknown field `canceled`"));
    assert!(refusal("plan = \"Lite\"\n[[addons]]\nname = \"lite\"\nfee = 1").contains("\"lite\" is given to two"));
    assert!(refusal("plan = \"Lite\"\n[[addons]]\nname = \"Cloud\"\nfee = -1").contains("must not be negative"));
    assert!(
        refusal("plan = \"Lite\"\n[[lines]]\nnumber = \"0141\"\nplan = \"Lite\"").contains("not a whole phone number")
    );
    let backwards = format!("{CONTRACT}plan = \"Lite\"").replace("2027-05-31", "2025-05-31");
    assert!(Contract::parse(&backwards).unwrap_err().to_string().contains("before it starts"));
}

#[test]
fn a_contract_past_the_limit_is_refused() {
    let lines: String =
        (0..MAX_LINES).map(|at| format!("[[lines]]\nnumber = 72055{at:05}\nplan = \"Lite\"\n")).collect();
    assert!(refusal(&format!("plan = \"Lite\"\n{lines}")).contains("at most 2000 lines"));
}

#[test]
fn other_spellings_give_the_same_contract() {
    let typed = format!("{CONTRACT}plan = \"Lite\"")
        .replace("\"20.00\"", "20.0")
        .replace("\"40.00\"", "\"40,00\"")
        .replace("2025-06-01", "\"2025-06-01\"")
        .replace("unlimited", "Unlimited")
        .replace("currency = \"USD\"", "Currency = \"usd\"");
    assert_eq!(Contract::parse(&typed).unwrap(), contract("plan = \"Lite\""));
    assert!(contract("plan = \"work 10 gb\"").plan("WORK 10GB").is_some());
}

#[test]
fn a_contract_survives_storage() {
    let contract = contract(
        "plan = \"Lite\"\ncancelled = 2026-01-31\n[[plans]]\nname = \"IoT\"\nfee = 2\ndata_gb = 0.125\nminutes = 0",
    );
    assert_eq!(serde_json::from_str::<Contract>(&serde_json::to_string(&contract).unwrap()).unwrap(), contract);
}
