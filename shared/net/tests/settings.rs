//! Stands in for the environment, which a test cannot change safely.

use aws_types::service_config::{LoadServiceConfig, ServiceConfigKey};

#[derive(Debug)]
pub struct Variable(pub &'static str, pub &'static str);

impl LoadServiceConfig for Variable {
    fn load_config(&self, key: ServiceConfigKey<'_>) -> Option<String> {
        let name = format!("{}_{}", key.env(), key.service_id().replace(' ', "_").to_uppercase());
        (name == self.0).then(|| self.1.to_owned())
    }
}
