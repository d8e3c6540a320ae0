use countersign_aws::fixed_config;
use countersign_aws::stack::Stack;
use countersign_testing::server::{Act, Server};

const NAMESPACE: &str = r#"xmlns="http://cloudformation.amazonaws.com/doc/2010-05-15/""#;

fn described(outputs: &[(&str, &str)]) -> Act {
    let member = |(key, value): &(&str, &str)| {
        format!("<member><OutputValue>{value}</OutputValue><OutputKey>{key}</OutputKey></member>")
    };
    let outputs: String = outputs.iter().map(member).collect();
    let result = format!("<Stacks><member><StackName>books</StackName><Outputs>{outputs}</Outputs></member></Stacks>");
    let result = format!("<DescribeStacksResult>{result}</DescribeStacksResult>");
    Act::raw(200, format!("<DescribeStacksResponse {NAMESPACE}>{result}</DescribeStacksResponse>"))
}

fn error(status: u16, code: &str, message: &str) -> Act {
    let error = format!("<Error><Type>Sender</Type><Code>{code}</Code><Message>{message}</Message></Error>");
    Act::raw(status, format!("<ErrorResponse {NAMESPACE}>{error}</ErrorResponse>"))
}

#[tokio::test]
async fn a_stack_is_found_by_its_outputs() {
    let server = Server::start([described(&[("BucketName", "files"), ("TableName", "a&amp;b")])]);
    let stack = Stack::find(&fixed_config(&server.url, "eu-west-1", "test", "test"), "stack/books").await.unwrap();
    assert_eq!((stack.table.as_str(), stack.bucket.as_str()), ("a&b", "files"));
    let request = &server.requests()[0];
    assert_eq!(request.text, "Action=DescribeStacks&Version=2010-05-15&StackName=stack%2Fbooks");
    assert!(request.headers["authorization"].to_str().unwrap().contains("/eu-west-1/cloudformation/aws4_request"));
}

#[tokio::test]
async fn a_stack_that_is_not_found_is_refused_with_the_cause() {
    for (act, cause) in [
        (described(&[("TableName", "table")]), "it has no output BucketName, so it is not a Countersign stack"),
        (error(400, "ValidationError", "It does not exist"), "ValidationError: It does not exist"),
        (error(403, "SignatureDoesNotMatch", "x-amz-security-token:hush"), "SignatureDoesNotMatch"),
        (Act::raw(200, "<html>Sign in</html>"), "the answer is not CloudFormation's (HTTP 200 OK)"),
    ] {
        let server = Server::start([act]);
        let refusal = Stack::find(&fixed_config(&server.url, "eu-west-1", "test", "test"), "books").await.unwrap_err();
        assert_eq!(refusal.to_string(), format!("could not find the stack books: {cause}"));
    }
}
