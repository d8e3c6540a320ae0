"""What S3 really sends."""

import json
from urllib.parse import quote_plus

import pytest
from deployed import Tenant
from documents import e_invoice


def notification(key, version):
    return json.dumps({"Records": [{"s3": {"object": {"key": quote_plus(key, safe="/"), "versionId": version}}}]})


def test_keys_are_decoded(stack, tenant):
    names = ["März 2026 + Spesen.xml", "100%25 & more=1?.xml", "領収書 (2)#.xml"]
    ids = [tenant.drop(f"a folder/{name}", e_invoice(serial)) for serial, name in enumerate(names)]

    assert [tenant.decided(document)["arrival"]["file_name"] for document in ids] == names


@pytest.mark.parametrize(
    ("stored", "note"),
    [
        ("50% of =?the bill", "50% of =?the bill"),
        ("=?UTF-8?B?R3LDvMOfZQ==?= =?UTF-8?B?IGF1cyBLw7Zsbg==?=", "Grüße aus Köln"),
        ("=?UTF-8?Q?caf=C3=A9_cr=C3=A8me?=", "café crème"),
    ],
)
def test_a_note_is_decoded(tenant, stored, note):
    assert tenant.decided(tenant.drop("a.xml", e_invoice(1), note=stored))["arrival"]["note"] == note


def test_a_file_in_no_folder_belongs_to_the_default_tenant(stack):
    default = Tenant(stack, "default")
    default.set_policy()
    stack.put("inbox/loose.xml", e_invoice(1))

    assert default.decided(default.id_of(e_invoice(1)))["outcome"] == "booked"


def test_test_events_and_folder_markers_decide_nothing(stack, tenant):
    test_event = {"Service": "Amazon S3", "Event": "s3:TestEvent", "Bucket": stack.bucket}
    stack.sqs.send_message(QueueUrl=stack.outputs["QueueUrl"], MessageBody=json.dumps(test_event))
    for marker in ("inbox/", f"inbox/{tenant.name}/", f"inbox/{tenant.name}/March/"):
        stack.put(marker, b"")
    stack.settle()

    assert tenant.records("document") == {}


def test_nothing_is_lost_when_a_file_is_overwritten_or_deleted_before_it_is_read(stack, tenant):
    with stack.paused():
        ids = {tenant.drop("scan.xml", e_invoice(serial)) for serial in (1, 2)}
        stack.s3.delete_object(Bucket=stack.bucket, Key=f"inbox/{tenant.name}/scan.xml")
        erased = f"inbox/{tenant.name}/erased.xml"
        stack.s3.delete_object(Bucket=stack.bucket, Key=erased, VersionId=stack.put(erased, e_invoice(3)))
        assert tenant.records("document") == {}
    stack.settle()

    assert tenant.records("document").keys() == ids


def test_the_same_event_many_times_books_once(stack, tenant):
    with stack.paused():
        key = f"inbox/{tenant.name}/a.xml"
        message = notification(key, stack.put(key, e_invoice(1)))
        for _ in range(5):
            stack.sqs.send_message(QueueUrl=stack.outputs["QueueUrl"], MessageBody=message)
    stack.settle()

    assert (len(tenant.records("entry")), len(tenant.records("audit"))) == (1, 1)
    assert stack.logged("Ingest", message="decided", tenant=tenant.name, repeat=True)


def test_only_the_failed_messages_of_a_batch_come_back(stack, tenant):
    with stack.paused():
        key = f"inbox/{tenant.name}/a.xml"
        bodies = {"foreign": "hello", "good": notification(key, stack.put(key, e_invoice(1))), "other": "{}"}
        records = [{"messageId": name, "receiptHandle": "expired", "body": body} for name, body in bodies.items()]

        answer = stack.invoke("Ingest", {"Records": records})

        assert answer == {"batchItemFailures": [{"itemIdentifier": "foreign"}, {"itemIdentifier": "other"}]}
        assert len(tenant.records("entry")) == 1
    stack.settle()


def test_nothing_is_lost_of_a_file_past_the_size_limit(stack, tenant):
    content = b"%PDF-1.7\n" + bytes(50 << 20)
    for name in ("große Datei+1.pdf", "again.pdf"):
        tenant.drop(name, content)
    stack.settle()

    [document] = tenant.records("document").values()
    [reason] = tenant.reasons(document["id"])
    assert (reason["code"], "larger than the limit" in reason["message"]) == ("unreadable_file", True)
    assert stack.get(f"originals/{tenant.name}/{document['id']}") == content
