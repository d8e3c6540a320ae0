//! A vision model reads a document's pages. What it submits is a proposal like any other reader's.

mod images;
mod quotes;
mod submission;

use countersign_core::proposal::Reading;
use image::RgbImage;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::Instant;

use crate::conversation::{Conversation, End};
use crate::error::ModelError;
use crate::limits::clip;
use crate::model::Model;
use crate::provider::Chat;
use crate::tool::{Call, Tool};
use countersign_core::trace::Trace;
pub use quotes::ExchangeRates;
use quotes::{ExchangeQuery, Quotes, TaxQuery};
use submission::Submission;

/// Raise it with any change to the prompt or the tools. A test holds it to that.
const PROMPT_VERSION: &str = "read-2";
const PROMPT: &str = include_str!("prompt.txt");

const SUBMIT: &str = "submit";
const ABSTAIN: &str = "abstain";
const TAX_RATE: &str = "look_up_tax_rate";
const EXCHANGE_RATE: &str = "look_up_exchange_rate";

/// It has no place for a note or a file name, so neither can reach a model.
pub struct Request<'a> {
    /// Every page, upright. With more than [`crate::MAX_PAGES`], none is read.
    pub images: &'a [RgbImage],
    pub categories: &'a [String],
    pub rates: &'a dyn ExchangeRates,
    pub deadline: Instant,
}

#[derive(Clone, Debug)]
pub struct Read {
    pub reading: Reading,
    pub trace: Trace,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Abstention {
    reason: String,
}

impl Model {
    pub async fn read(&self, request: Request<'_>) -> Result<Read, ModelError> {
        let (images, unfit) = match images::encode(request.images).await {
            Ok(images) => (images, None),
            Err(why) => (Vec::new(), Some(why)),
        };
        let question = match images.len() {
            1 => "Copy this document.".to_owned(),
            pages => format!("Copy this document. The images are its {pages} pages, in order."),
        };
        let chat = Chat { instructions: PROMPT.to_owned(), question, images, ..Chat::default() };
        let tools = tools(request.categories);
        let mut conversation = Conversation::new(self, PROMPT_VERSION.to_owned(), chat, tools, request.deadline);
        let mut quotes = Quotes::new(request.rates, request.deadline);
        let outcome = match unfit {
            Some(why) => Err(End::Failed(why)),
            None => converse(&mut conversation, &mut quotes, request.categories).await,
        };
        let (reading, trace) = conversation.finish(outcome)?;
        Ok(Read { reading: reading.unwrap_or_else(Reading::Failed), trace: Trace { quotes: quotes.given, ..trace } })
    }
}

fn tools(categories: &[String]) -> Vec<Tool> {
    let mut submit = Tool::ending::<Submission>(SUBMIT, "Hand in what is printed on the document.");
    if !categories.is_empty() {
        submit.schema["properties"]["category"]["enum"] = categories.into();
    } else if let Some(properties) = submit.schema["properties"].as_object_mut() {
        properties.remove("category");
    }
    vec![
        submit,
        Tool::ending::<Abstention>(ABSTAIN, "Leave the document to a person, because it cannot be read."),
        Tool::look_up::<TaxQuery>(TAX_RATE, "The VAT or GST rates of a country on a day."),
        Tool::look_up::<ExchangeQuery>(EXCHANGE_RATE, "The rate from a currency into the company's own on a day."),
    ]
}

async fn converse(
    conversation: &mut Conversation<'_>,
    quotes: &mut Quotes<'_>,
    categories: &[String],
) -> Result<Reading, End> {
    loop {
        let calls = conversation.next().await?;
        // The answer goes first: it cannot cite a quote that the model asks for in the same breath.
        let mut problem = String::new();
        match calls.iter().find_map(|call| ending(call, quotes, categories)) {
            Some(Ok(reading)) => return Ok(reading),
            Some(Err(error)) => problem = error,
            None => {}
        }
        let mut results = Vec::new();
        for call in &calls {
            results.push(match call.name.as_str() {
                SUBMIT | ABSTAIN => Err(problem.clone()),
                TAX_RATE => quotes.tax_rate(call),
                EXCHANGE_RATE => quotes.exchange_rate(call).await,
                _ => Err(call.unknown()),
            });
        }
        conversation.answer(results)?;
    }
}

/// `None` for a call that does not try to end the reading.
fn ending(call: &Call, quotes: &mut Quotes<'_>, categories: &[String]) -> Option<Result<Reading, String>> {
    match call.name.as_str() {
        SUBMIT => Some(call.parse().and_then(|submission: Submission| {
            quotes.cite(submission.quote_ids())?;
            Ok(Reading::Proposed(Box::new(submission.into_proposal(categories))))
        })),
        ABSTAIN => Some(call.parse().map(|Abstention { reason }| Reading::Abstained(clip(&reason)))),
        _ => None,
    }
}
