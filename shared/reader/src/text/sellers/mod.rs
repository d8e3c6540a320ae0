//! Which of a page's names is the seller's. `weights/seller.txt` weighs what speaks for each.

mod addressees;
mod candidates;
mod drawn;
mod features;
mod joining;
mod name;
mod senders;
mod stand_ins;

use self::candidates::Page;
pub use self::candidates::{Headed, LETTERHEAD_ROWS, MAX_NAMES};
pub use self::drawn::Drawn;
pub use self::name::Name;
use super::figures::Figure;
use super::sheet::Sheet;
use crate::scorer::{Features, Model};

/// Under every threshold.
const UNSURE: f32 = 0.45;
/// Lower, so that the other name of a toss-up is offered first.
const SUSPECT: f32 = 0.4;
/// A name that leads its rival by less is a toss-up.
const MIN_LEAD: f32 = 0.2;

/// The likeliest first.
pub fn weighed(sheet: &Sheet, figures: &[Figure], headed: &Headed, model: &Model) -> Vec<Name> {
    let page = Page::of(sheet, figures, headed);
    let features: Vec<Features> = (0..page.names.len()).map(|place| page.features(place)).collect();
    let ranked = model.ranked(&features);
    let has_rival = |at: usize, own: f32| {
        ranked.iter().any(|(other, share)| features[*other].pool != features[at].pool && own - share < MIN_LEAD)
    };
    // Beside an illegible logo a stand-in may be the only name, and too few pages teach that.
    let most = |at: usize, own: f32| match &page.names[at] {
        name if name.is_stand_in || page.may_be_addressee(name) => SUSPECT,
        _ if has_rival(at, own) => UNSURE,
        _ => own,
    };
    let name = |&(at, probability): &(usize, f32)| Name {
        span: page.names[at].span.clone(),
        text: page.names[at].text.clone(),
        features: features[at].clone(),
        probability: probability.min(most(at, probability)),
        is_vouched_for: page.names[at].is_vouched_for,
    };
    let mut names: Vec<Name> = ranked.iter().map(name).collect();
    names.sort_by(|one, other| other.probability.total_cmp(&one.probability));
    names
}
