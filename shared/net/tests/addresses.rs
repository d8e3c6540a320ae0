//! These only work addresses out, and send nothing.

use aws_config::Region;
use countersign_net::aws::Service::{Bedrock, CloudFormation, SecretsManager};
use countersign_net::aws::{AwsError, Client, SdkConfig};

use crate::settings::Variable;

#[tokio::test]
async fn a_services_address_follows_the_partition_and_the_settings() {
    for (service, region, fips, dual_stack, host) in [
        (Bedrock, "eu-west-1", false, false, "bedrock-runtime.eu-west-1.amazonaws.com"),
        (Bedrock, "us-gov-west-1", true, false, "bedrock-runtime-fips.us-gov-west-1.amazonaws.com"),
        (CloudFormation, "us-east-1", false, false, "cloudformation.us-east-1.amazonaws.com"),
        (CloudFormation, "us-east-1", true, true, "cloudformation-fips.us-east-1.api.aws"),
        (CloudFormation, "us-gov-west-1", true, false, "cloudformation.us-gov-west-1.amazonaws.com"),
        (CloudFormation, "cn-north-1", false, false, "cloudformation.cn-north-1.amazonaws.com.cn"),
        (CloudFormation, "eusc-de-east-1", false, false, "cloudformation.eusc-de-east-1.amazonaws.eu"),
        (SecretsManager, "eu-west-1", false, true, "secretsmanager.eu-west-1.amazonaws.com"),
    ] {
        let config = SdkConfig::builder().region(Region::new(region)).use_fips(fips).use_dual_stack(dual_stack);
        assert_eq!(service.endpoint(&config.build()).await.unwrap(), format!("https://{host}"));
    }
}

#[tokio::test]
async fn a_services_own_endpoint_comes_before_the_general_one() {
    let own = Variable("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "http://127.0.0.1:2/own/");
    let config = SdkConfig::builder().endpoint_url("http://127.0.0.1:1").service_config(own).build();
    assert_eq!(Bedrock.endpoint(&config).await.unwrap(), "http://127.0.0.1:2/own");
    assert_eq!(SecretsManager.endpoint(&config).await.unwrap(), "http://127.0.0.1:1");
}

#[tokio::test]
async fn a_missing_or_mistyped_region_is_named() {
    assert!(matches!(Client::new(Bedrock, &SdkConfig::builder().build()), Err(AwsError::NoRegion)));
    let config = SdkConfig::builder().region(Region::new("eu west/1")).build();
    assert!(matches!(Bedrock.endpoint(&config).await, Err(AwsError::Invalid(_))));
}
