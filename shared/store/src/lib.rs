//! DynamoDB and S3: leases, claims and the commit.
