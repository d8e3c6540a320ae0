"""A telecom bill's letter and summary reach the bucket when the bill is booked."""

import json

import pytest
from emulator import ROOT, wait_for

SAMPLES = ROOT / "samples/telecom"
BILL = (SAMPLES / "bills/2026-02.pdf").read_bytes()
FILES = ["letter.md", "letter.pdf", "summary.md", "summary.pdf"]


@pytest.fixture
def customer(tenant):
    tenant.command("import", "contract", SAMPLES / "contract.toml")
    return tenant


def files_of(customer, bill):
    return {
        key.rpartition("/")[2]: customer.stack.get(key)
        for key in customer.stack.keys(f"disputes/{customer.name}/{bill}/")
    }


def test_they_are_written_on_booking(stack, customer):
    bill = customer.drop("bill.pdf", BILL)
    stack.settle()

    files = files_of(customer, bill)
    assert sorted(files) == FILES
    assert b"4402-1187" in files["letter.md"]
    assert files["letter.pdf"].startswith(b"%PDF")


def test_the_schedule_writes_them_after_a_failure_between_the_two_steps(stack, customer):
    refusal = {
        "Effect": "Deny",
        "Principal": "*",
        "Action": "s3:PutObject",
        "Resource": f"arn:aws:s3:::{stack.bucket}/disputes/*",
    }
    stack.s3.put_bucket_policy(
        Bucket=stack.bucket, Policy=json.dumps({"Version": "2012-10-17", "Statement": [refusal]})
    )
    try:
        bill = customer.drop("bill.pdf", BILL)
        assert customer.decided(bill)["outcome"] == "booked"
        wait_for("the failure", lambda: any(f"disputes/{customer.name}/" in line for line in stack.log("Ingest")))
        stack.sqs.purge_queue(QueueUrl=stack.outputs["QueueUrl"])
        assert files_of(customer, bill) == {}
    finally:
        stack.s3.delete_bucket_policy(Bucket=stack.bucket)

    assert stack.invoke("Replay", {"now": True})["problem_counts"] == {}

    assert sorted(files_of(customer, bill)) == FILES
