//! CloudFormation's `DescribeStacks`, for a stack's outputs.

use countersign_net::aws::{Answer, Client, SdkConfig, Service};
use countersign_store::StoreError;
use roxmltree::{Document, Node};

const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

pub async fn outputs<const N: usize>(
    config: &SdkConfig,
    stack: &str,
    keys: [&str; N],
) -> Result<[String; N], StoreError> {
    let action = || format!("find the stack {stack}");
    let failure = |cause| StoreError::Unavailable { action: action(), cause };
    let form = form_urlencoded::Serializer::new(String::new())
        .extend_pairs([("Action", "DescribeStacks"), ("Version", "2010-05-15"), ("StackName", stack)])
        .finish();
    let answer = async { Client::new(Service::CloudFormation, config)?.call(&[FORM], &form).await };
    let answer = answer.await.map_err(|error| StoreError::unavailable(action(), error))?;
    let described = parse(&answer).map_err(failure)?;
    let mut values = [const { String::new() }; N];
    for (value, key) in values.iter_mut().zip(keys) {
        let output = described.descendants().find(|node| field(*node, "OutputKey") == Some(key));
        let found = output.and_then(|output| field(output, "OutputValue")).map(str::to_owned);
        *value = found.ok_or_else(|| failure(format!("it has no output {key}, so it is not a Countersign stack")))?;
    }
    Ok(values)
}

fn parse(Answer { status, body }: &Answer) -> Result<Document<'_>, String> {
    let unexpected = || format!("the answer is not CloudFormation's (HTTP {status})");
    let xml = Document::parse(body).map_err(|_| unexpected())?;
    if status.is_success() && xml.root_element().has_tag_name("DescribeStacksResponse") {
        return Ok(xml);
    }
    let anywhere = |name| xml.descendants().find_map(|node| field(node, name));
    let code = anywhere("Code").ok_or_else(unexpected)?;
    // The explanation of a bad signature quotes the request, session token and all.
    let message = anywhere("Message").filter(|_| !code.contains("Signature"));
    Err(message.map_or_else(|| code.to_owned(), |message| format!("{code}: {message}")))
}

fn field<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| child.has_tag_name(name))?.text()
}
