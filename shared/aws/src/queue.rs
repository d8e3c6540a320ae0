//! The queue between the inbox and the ingest function, and its dead letters.

use std::time::Duration;

use aws_sdk_sqs::Client;
use aws_sdk_sqs::types::QueueAttributeName;
use countersign_net::aws::SdkConfig;
use countersign_store::StoreError;
use futures::FutureExt;

use crate::stack::variable;

/// The most that SQS gives in one answer.
const MESSAGES_PER_RECEIVE: i32 = 10;
/// Any wait makes SQS ask all of its servers, so that an empty answer means an empty queue.
const RECEIVE_WAIT_SECONDS: i32 = 2;

#[derive(Clone)]
pub struct Queue {
    client: Client,
    url: String,
}

impl Queue {
    pub fn new(config: &SdkConfig, url: String) -> Self {
        Self { client: Client::new(config), url }
    }

    /// From the variable that the template gives each function.
    pub fn from_env(config: &SdkConfig) -> Result<Self, StoreError> {
        Ok(Self::new(config, variable("COUNTERSIGN_QUEUE")?))
    }

    /// About how many files wait for a worker. Those that were put off do not count, so one
    /// tenant's missing policy holds up nobody else.
    pub async fn backlog(&self) -> Result<u64, StoreError> {
        let name = QueueAttributeName::ApproximateNumberOfMessages;
        let answer =
            self.client.get_queue_attributes().queue_url(&self.url).attribute_names(name.clone()).send().boxed().await;
        let answer = answer.map_err(|error| StoreError::unavailable("measure the queue", error))?;
        let count = answer.attributes().and_then(|attributes| attributes.get(&name)?.parse().ok());
        count.ok_or_else(|| StoreError::damaged("queue", "it has no length"))
    }

    pub async fn send(&self, message: String) -> Result<(), StoreError> {
        let send = self.client.send_message().queue_url(&self.url).message_body(message);
        send.send().boxed().await.map(drop).map_err(|error| StoreError::unavailable("send to the queue", error))
    }

    /// Has a message that was received come back after `wait`.
    pub async fn put_off(&self, receipt: &str, wait: Duration) -> Result<(), StoreError> {
        let seconds = i32::try_from(wait.as_secs()).unwrap_or(i32::MAX);
        let change = self.client.change_message_visibility().queue_url(&self.url).receipt_handle(receipt);
        let changed = change.visibility_timeout(seconds).send().boxed().await;
        changed.map(drop).map_err(|error| StoreError::unavailable("put a message off", error))
    }

    /// Returns how many were moved. Each is sent before it is deleted, so a failure can double a
    /// message but not lose one.
    pub async fn move_all_to(&self, other: &Self) -> Result<usize, StoreError> {
        let mut moved = 0;
        loop {
            let receive = (self.client.receive_message().queue_url(&self.url))
                .max_number_of_messages(MESSAGES_PER_RECEIVE)
                .wait_time_seconds(RECEIVE_WAIT_SECONDS);
            let received =
                receive.send().boxed().await.map_err(|error| StoreError::unavailable("read the queue", error))?;
            let Some(messages) = received.messages.filter(|messages| !messages.is_empty()) else { return Ok(moved) };
            for message in messages {
                other.send(message.body.unwrap_or_default()).await?;
                let delete =
                    self.client.delete_message().queue_url(&self.url).set_receipt_handle(message.receipt_handle);
                delete.send().boxed().await.map_err(|error| StoreError::unavailable("delete from the queue", error))?;
                moved += 1;
            }
        }
    }
}
