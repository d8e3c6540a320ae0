//! A chooser's prose reaches a reviewer only if code computed every figure in it.

use rust_decimal::Decimal;

use super::precedent::{Exception, Precedent};
use countersign_core::typed;

const MAX_RATIONALE_CHARS: usize = 600;

/// Figures in words cannot be checked. `one` is left out, being mostly a pronoun.
const NUMBER_WORDS: &str = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand \
    million billion dozen half twice double triple";

pub(super) fn uses_only_our_figures(text: &str, exception: &Exception, recalled: &[Precedent]) -> bool {
    if text.chars().count() > MAX_RATIONALE_CHARS {
        return false;
    }
    let sizes = || recalled.iter().map(|precedent| precedent.size).chain([exception.size]);
    let percents: Vec<Decimal> = sizes().map(|size| size.percent).collect();
    let offered = exception.options.iter().filter_map(|offer| offer.amount);
    let amounts: Vec<Decimal> =
        sizes().map(|size| size.money.amount()).chain(offered.map(|amount| amount.abs())).collect();

    let text = recalled.iter().fold(text.to_lowercase(), |text, precedent| {
        text.replace(precedent.document.as_str(), " ").replace(precedent.document.short(), " ")
    });
    let text = text.replace(" %", "%").replace(" percent", "%");
    let is_number_word = |word: &str| NUMBER_WORDS.split(' ').any(|number| number == word);
    let scale = exception.size.money.currency().scale();
    let is_ours = |figure: &str| {
        let (digits, known) = figure.strip_suffix('%').map_or((figure, &amounts), |digits| (digits, &percents));
        typed::number(digits, scale).is_ok_and(|value| known.contains(&value))
    };
    let tokens = text.split(|c: char| !c.is_numeric() && !matches!(c, '.' | ',' | '%'));
    !text.split(|c: char| !c.is_alphabetic()).any(is_number_word)
        && tokens
            .filter(|token| token.contains(char::is_numeric))
            .map(|token| token.trim_matches(['.', ',']))
            .all(is_ours)
}
