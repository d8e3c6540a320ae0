use countersign_rules::policy::{Policy, PolicyError};

const CLEAN: &str = r#"country = "DE"
currency = "EUR"
max_age_days = 90
closed_through = 2026-01-31

[limits]
default = "1500.50"
lodging = "600"

[vendors]
"Hotel Seeblick GmbH" = "lodging"
"#;

#[test]
fn a_policy_as_people_type_it_equals_the_clean_one() {
    let clean = Policy::parse(CLEAN).unwrap();
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace("\"DE\"", "\"de\"").replace("EUR", "eur"),
        CLEAN.replace("[limits]", "[Limits]").replace("default", "DEFAULT").replace("country", "Country"),
        CLEAN.replace("\"1500.50\"", "1500.50").replace("\"600\"", "600"),
        CLEAN.replace("1500.50", "1.500,50"),
        CLEAN.replace("= 90", "= \"90\""),
        CLEAN.replace("2026-01-31", "\"2026-01-31\""),
    ];
    for variant in variants {
        assert_eq!(Policy::parse(&variant).as_ref(), Ok(&clean), "{variant}");
    }
    assert_eq!(clean.category_of("HOTEL SEEBLICK").as_deref(), Some("lodging"));
    assert_eq!(clean.category_of("Hotel Seeblick Bar"), None);
}

#[test]
fn a_stored_policy_opens_as_it_was() {
    let policy = Policy::parse(&CLEAN.replace("600", "0.125")).unwrap();
    assert_eq!(serde_json::from_str::<Policy>(&serde_json::to_string(&policy).unwrap()).unwrap(), policy);
}

#[test]
fn a_bad_policy_names_its_line_and_its_key() {
    let cases = [
        ("max_age_days", "max_age", 3, "max_age"),
        ("\"DE\"", "\"Germany\"", 1, "no country code"),
        ("= 90", "= 90.5", 3, "whole number"),
        ("1500.50", "1.500", 7, "thousands or decimals"),
        ("\"600\"", "-5", 8, "negative"),
        ("default = \"1500.50\"", "", 6, "`default`"),
        ("lodging = \"600\"", "Default = 1", 7, "twice"),
    ];
    for (old, new, line, cause) in cases {
        let Err(PolicyError::Toml(error)) = Policy::parse(&CLEAN.replacen(old, new, 1)) else { panic!("{new} passes") };
        assert!(
            error.line.abs_diff(line) <= usize::from(cause == "twice") && error.to_string().contains(cause),
            "{error}"
        );
    }
}
