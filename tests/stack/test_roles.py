"""The emulator enforces IAM, so the other tests show that each role is enough. These show that it is no more."""

import json

import pytest
from botocore.exceptions import ClientError


@pytest.mark.parametrize("function", ["Ingest", "Review", "Replay"])
def test_no_function_can_erase_the_books_or_write_outside_its_folders(stack, function):
    iam, name = stack.emulator.client("iam"), stack.resources[f"{function}Role"]
    role = iam.get_role(RoleName=name)["Role"]["Arn"]
    trust = {
        "Effect": "Allow",
        "Principal": {"AWS": f"arn:aws:iam::{role.split(':')[4]}:root"},
        "Action": "sts:AssumeRole",
    }
    lambdas = trust | {"Principal": {"Service": "lambda.amazonaws.com"}}
    iam.update_assume_role_policy(
        RoleName=name, PolicyDocument=json.dumps({"Version": "2012-10-17", "Statement": [trust, lambdas]})
    )
    keys = stack.emulator.client("sts").assume_role(RoleArn=role, RoleSessionName="test")["Credentials"]

    def client(service):
        return stack.emulator.client(
            service,
            aws_access_key_id=keys["AccessKeyId"],
            aws_secret_access_key=keys["SecretAccessKey"],
            aws_session_token=keys["SessionToken"],
        )

    def is_allowed(call, **arguments):
        try:
            call(**arguments)
        except ClientError as error:
            assert "AccessDenied" in error.response["Error"]["Code"]
            return False
        return True

    s3, dynamodb = client("s3"), client("dynamodb")
    folders = ["inbox/", "originals/", "reports/", "downloads/"]
    writable = [key for key in folders if is_allowed(s3.put_object, Bucket=stack.bucket, Key=f"{key}probe/")]
    assert writable == {"Ingest": ["originals/"], "Review": ["inbox/", "downloads/"], "Replay": ["reports/"]}[function]
    assert not is_allowed(s3.delete_object, Bucket=stack.bucket, Key="originals/probe/")
    assert not is_allowed(dynamodb.scan, TableName=stack.table)
    assert not is_allowed(client("sqs").send_message, QueueUrl=stack.outputs["QueueUrl"], MessageBody="{}")


def test_the_bucket_is_private_and_versioned(stack):
    bucket = {"Bucket": stack.bucket}
    assert list(stack.s3.get_public_access_block(**bucket)["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert stack.s3.get_bucket_versioning(**bucket)["Status"] == "Enabled"
    [statement] = stack.bucket_policy["Statement"]
    assert (statement["Effect"], statement["Condition"]) == ("Deny", {"Bool": {"aws:SecureTransport": "false"}})
