//! The plain chooser, and the guards that follow any chooser. The result is advice: a person decides.

use serde::{Deserialize, Serialize};

use super::options::Action;
use super::precedent::{Exception, Precedent};
use super::rationale::uses_only_our_figures;
use countersign_core::ids::DocumentId;

const PLAIN_CHOOSER: &str = "builtin";
const GUARD: &str = "guard";

/// A chooser's answer, before the guards. It has no place for an amount.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub chooser: String,
    pub action: Action,
    /// Document ids, as the chooser wrote them.
    pub cites: Vec<String>,
    pub rationale: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recommendation {
    pub action: Action,
    pub cites: Vec<DocumentId>,
    /// The chooser; with `+guard` where a guard changed its answer; `guard` where it gave none.
    pub engine: String,
    pub rationale: Option<String>,
}

/// Follows the newest precedent that settles the question: an approval of at least as much, or a
/// refusal of no more. A team that has never approved is followed whatever the size.
pub fn choose(exception: &Exception, recalled: &[Precedent]) -> Choice {
    let approved: Vec<&Precedent> = recalled.iter().filter(|precedent| precedent.action == Action::Approve).collect();
    let settles = |precedent: &&Precedent| match precedent.action {
        Action::Approve => precedent.allows_approving(exception),
        Action::Adjust | Action::Reject => approved.is_empty() || exception.size.reaches(precedent.size),
        Action::Escalate => false,
    };
    let size = exception.size;
    let (action, cites, rationale) = match recalled.iter().find(settles) {
        Some(precedent) if exception.offers(precedent.action) => {
            let verb = match precedent.action {
                Action::Approve => "approved",
                Action::Adjust => "cut",
                Action::Reject | Action::Escalate => "rejected an invoice over",
            };
            let rationale = format!("A reviewer {verb} a difference of {}. This one is {size}.", precedent.size);
            (precedent.action, vec![precedent], rationale)
        }
        Some(precedent) => {
            (Action::Escalate, vec![precedent], "The precedent was a short payment, and none is possible here.".into())
        }
        None if approved.is_empty() => {
            (Action::Escalate, Vec::new(), "No earlier decision on this vendor is of this kind.".into())
        }
        None => (Action::Escalate, approved, format!("No reviewer has approved as much as {size}.")),
    };
    let cites = cites.iter().map(|precedent| precedent.document.to_string()).collect();
    Choice { chooser: PLAIN_CHOOSER.to_owned(), action, cites, rationale }
}

/// Applies the guards. `choice` is `None` when no chooser answered.
pub fn recommend(exception: &Exception, recalled: &[Precedent], choice: Option<Choice>) -> Recommendation {
    let Some(choice) = choice.filter(|choice| exception.offers(choice.action)) else {
        return escalation(GUARD.to_owned(), Vec::new(), "No chooser gave a valid answer.");
    };
    let guarded = format!("{}+{GUARD}", choice.chooser);
    let names = |cite: &String, precedent: &Precedent| cite.trim().eq_ignore_ascii_case(precedent.document.as_str());
    let mut cited: Vec<&Precedent> =
        recalled.iter().filter(|precedent| choice.cites.iter().any(|cite| names(cite, precedent))).collect();
    let mut changed = choice.cites.iter().any(|cite| !cited.iter().any(|precedent| names(cite, precedent)));

    if cited.is_empty() && choice.action != Action::Escalate {
        return escalation(guarded, Vec::new(), "The choice rested on no earlier decision of this vendor and kind.");
    }
    if choice.action == Action::Approve && !cited.iter().any(|precedent| precedent.allows_approving(exception)) {
        let Some(ceiling) = recalled.iter().find(|precedent| precedent.allows_approving(exception)) else {
            return escalation(
                guarded,
                ids(&cited),
                &format!("No reviewer has approved as much as {}.", exception.size),
            );
        };
        cited.push(ceiling);
        changed = true;
    }
    let rationale = Some(choice.rationale.trim().to_owned());
    Recommendation {
        action: choice.action,
        cites: ids(&cited),
        engine: if changed { guarded } else { choice.chooser },
        rationale: rationale.filter(|text| !text.is_empty() && uses_only_our_figures(text, exception, recalled)),
    }
}

fn escalation(engine: String, cites: Vec<DocumentId>, why: &str) -> Recommendation {
    Recommendation { action: Action::Escalate, cites, engine, rationale: Some(why.to_owned()) }
}

fn ids(precedents: &[&Precedent]) -> Vec<DocumentId> {
    precedents.iter().map(|precedent| precedent.document.clone()).collect()
}
