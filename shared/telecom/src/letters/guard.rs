//! Keeps a model's rewording from stating a figure, or from moving one.

use jiff::civil::date;

const MAX_SENTENCE_CHARS: usize = 500;
const PUNCTUATION: &str = " ,.;:'’()-";
/// A word that is made of these alone, as `fortytwo` and `sixteenth` are, is a number.
const NUMBER_PARTS: &str = "zero nil nought one two three four five six seven eight nine ten eleven twelve thirteen \
    fifteen eighteen teen twenty thirty forty fourty fifty sixty seventy eighty ninety hundred thousand million billion \
    trillion lakh crore dozen first second third fifth eighth ninth twelfth twentieth half halves quarter";
const NUMBER_ENDINGS: [&str; 5] = ["ths", "th", "s", "fold", ""];
/// Multiples, shares, units and spans of time, and the commonest numbers of other languages.
const FIGURE_WORDS: &str = "twice thrice double doubled triple tripled treble quadruple couple pair percent cent cents \
    pence penny dollar dollars euro euros pound pounds grand fortnight week weeks zwei drei vier zehn zwanzig hundert \
    tausend deux trois quatre cinq dix vingt mille dos tres cuatro cinco diez veinte cien mil";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    pub name: String,
    pub text: String,
}

/// Worded for the model, which may try again.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("give each of these sentences once, and no other: {0}")]
    Sentences(String),
    #[error("the sentence `{sentence}` states a figure of its own: {figure:?}")]
    OwnFigure { sentence: String, figure: String },
    #[error("the sentence `{sentence}` has {{{placeholder}}}, which belongs to another finding")]
    WrongFinding { sentence: String, placeholder: String },
    #[error("the sentence `{0}` must keep each of its placeholders, once, in order and as a word of its own")]
    Placeholders(String),
    #[error("the sentence `{0}` must be short, and have only letters and plain punctuation")]
    NotPlain(String),
}

/// Each stretch of prose, with the placeholder that follows it.
pub fn parts(text: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    text.split_inclusive('}').map(|part| match part.strip_suffix('}').and_then(|part| part.split_once('{')) {
        Some((prose, placeholder)) => (prose, Some(placeholder)),
        None => (part, None),
    })
}

pub fn check(templates: &[Sentence], draft: &[Sentence]) -> Result<(), Refusal> {
    let names = || templates.iter().map(|template| template.name.as_str()).collect::<Vec<_>>().join(", ");
    for template in templates {
        let own =
            draft.iter().find(|sentence| sentence.name == template.name).filter(|_| draft.len() == templates.len());
        let own = own.ok_or_else(|| Refusal::Sentences(names()))?;
        check_placeholders(template, &own.text)?;
        check_prose(template, &own.text)?;
    }
    Ok(())
}

/// Their order is kept too, or the billed and the contracted amount could change places.
fn check_placeholders(template: &Sentence, text: &str) -> Result<(), Refusal> {
    let sentence = template.name.clone();
    let placeholders = |text| parts(text).filter_map(|(_, placeholder)| placeholder);
    let is_foreign = |placeholder: &&str| placeholder.split_once('.').is_some_and(|(owner, _)| owner != template.name);
    if let Some(foreign) = placeholders(text).find(is_foreign) {
        return Err(Refusal::WrongFinding { sentence, placeholder: foreign.to_owned() });
    }
    let opens_word = |(at, _): (usize, &str)| at == 0 || text[..at].ends_with([' ', '(']);
    let ends_word = |(at, _): (usize, &str)| !text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '-');
    let stand_alone = text.match_indices('{').all(opens_word) && text.match_indices('}').all(ends_word);
    if stand_alone && placeholders(text).eq(placeholders(&template.text)) {
        Ok(())
    } else {
        Err(Refusal::Placeholders(sentence))
    }
}

fn check_prose(template: &Sentence, text: &str) -> Result<(), Refusal> {
    let sentence = template.name.clone();
    let prose = parts(text).map(|(prose, _)| prose).collect::<Vec<_>>().join(" ");
    if text.chars().count() > MAX_SENTENCE_CHARS {
        return Err(Refusal::NotPlain(sentence));
    }
    let is_ours = |word: &str| words(&template.text).any(|own| own.eq_ignore_ascii_case(word));
    if let Some(figure) = words(&prose).find(|word| is_figure(word) && !is_ours(word)) {
        return Err(Refusal::OwnFigure { sentence, figure: figure.to_owned() });
    }
    let has_address = prose.split('.').skip(1).any(|after| after.starts_with(char::is_alphabetic));
    let is_plain = prose.chars().all(|c| c.is_ascii_alphabetic() || PUNCTUATION.contains(c));
    if is_plain && !has_address { Ok(()) } else { Err(Refusal::NotPlain(sentence)) }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_figure(word: &str) -> bool {
    let lower = word.to_lowercase();
    let is_roman = word != "I" && word.chars().all(|c| "IVXLCDM".contains(c));
    let is_spelled = NUMBER_ENDINGS.iter().filter_map(|ending| lower.strip_suffix(ending)).any(is_spelled_number);
    let names_month = |month| date(2000, month, 1).strftime("%B").to_string().eq_ignore_ascii_case(word);
    word.contains(char::is_numeric)
        || lower != "may" && (1..=12).any(names_month)
        || is_roman
        || is_spelled
        || FIGURE_WORDS.split_whitespace().any(|figure| figure == lower)
}

fn is_spelled_number(word: &str) -> bool {
    let rests = NUMBER_PARTS.split_whitespace().filter_map(|part| word.strip_prefix(part));
    rests.min_by_key(|rest| rest.len()).is_some_and(|rest| rest.is_empty() || is_spelled_number(rest))
}
