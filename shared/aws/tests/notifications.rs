use aws_lambda_events::s3::S3Event;
use countersign_aws::inbox::Dropped;
use serde_json::json;

fn dropped(key: &str, version: Option<&str>) -> Dropped {
    Dropped { key: key.to_owned(), version: version.map(str::to_owned) }
}

#[test]
fn a_notification_names_its_objects_in_the_inbox() {
    let record = |key| {
        json!({
            "eventVersion": "2.1",
            "eventTime": "2026-03-31T09:00:00.000Z",
            "eventName": "ObjectCreated:Put",
            "userIdentity": {"principalId": "AWS:TEST"},
            "requestParameters": {"sourceIPAddress": "192.0.2.1"},
            "s3": {"bucket": {"name": "files"}, "object": {"key": key, "size": 9, "versionId": "v1"}},
        })
    };
    let message = json!({"Records": (["inbox/acme/B%C3%BCro+1%2B1.pdf", "inbox/", "originals/a"].map(record))});
    assert_eq!(Dropped::named_in(&message.to_string()).unwrap(), [dropped("inbox/acme/Büro 1+1.pdf", Some("v1"))]);
}

#[test]
fn our_own_notification_is_an_s3_event_for_the_same_object() {
    for file in [dropped("inbox/acme/Büro 1+1 %20.pdf", Some("v.1")), dropped("inbox/a.pdf", None)] {
        assert_eq!(serde_json::from_str::<S3Event>(&file.notification()).unwrap().records.len(), 1);
        assert_eq!(Dropped::named_in(&file.notification()).unwrap(), [file]);
    }
}

#[test]
fn a_record_needs_no_more_than_its_object() {
    let message = r#"{"Records":[{"s3":{"object":{"key":"inbox/a.pdf","versionId":null}}}]}"#;
    assert_eq!(Dropped::named_in(message).unwrap(), [dropped("inbox/a.pdf", None)]);
}

#[test]
fn the_test_event_names_nothing_and_any_other_message_is_refused() {
    assert_eq!(Dropped::named_in(r#"{"Service":"Amazon S3","Event":"s3:TestEvent","Bucket":"files"}"#).unwrap(), []);
    for message in ["", "{}", "[1]", r#"{"Records":[{}]}"#, r#"{"Records":[{"s3":{"object":{"size":1}}}]}"#] {
        assert!(Dropped::named_in(message).is_err(), "{message}");
    }
}
