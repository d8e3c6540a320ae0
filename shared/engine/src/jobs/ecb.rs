//! Fetches the euro reference rates that the European Central Bank publishes each working day.

use std::error::Error;
use std::time::Duration;

use countersign_core::exchange::Rates;

use crate::error::EngineError;

const ECB_URL: &str = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-hist.xml";
const URL_VARIABLE: &str = "COUNTERSIGN_RATES_URL";
const TIMEOUT: Duration = Duration::from_secs(60);
/// The whole history has about 8 MiB.
const MAX_BYTES: usize = 32 << 20;

type Failure = Box<dyn Error + Send + Sync>;

/// The address of `eurofxref-hist.xml`, or of a file in its form.
#[derive(Clone, Debug)]
pub struct RatesSource(pub String);

impl RatesSource {
    /// The ECB, unless `COUNTERSIGN_RATES_URL` names a copy or says `none`.
    pub fn from_env() -> Option<Self> {
        match std::env::var(URL_VARIABLE).unwrap_or_default().trim() {
            "none" => None,
            "" | "ecb" => Some(Self(ECB_URL.to_owned())),
            url => Some(Self(url.to_owned())),
        }
    }

    pub async fn fetch(&self) -> Result<Rates, EngineError> {
        let fetched = async { countersign_formats::ecb::rates(str::from_utf8(&self.download().await?)?) };
        fetched.await.map_err(|error: Failure| {
            let cause = std::iter::successors(Some(&*error as &dyn Error), |&error| error.source()).last();
            EngineError::Setup(format!("could not fetch rates from {}: {}", self.0, cause.unwrap_or(&*error)))
        })
    }

    async fn download(&self) -> Result<Vec<u8>, Failure> {
        let mut response =
            countersign_net::http_client().timeout(TIMEOUT).build()?.get(&self.0).send().await?.error_for_status()?;
        let mut xml = Vec::new();
        while let Some(chunk) = response.chunk().await? {
            xml.extend_from_slice(&chunk);
            if xml.len() > MAX_BYTES {
                return Err(format!("the answer is larger than {} MiB", MAX_BYTES >> 20).into());
            }
        }
        Ok(xml)
    }
}
