//! The months as English, German, French, Spanish, Italian and Dutch shorten them. The reader's table has the rest.

const SHORT_NAMES: [&str; 12] = [
    "jan ene gen",
    "feb fev",
    "mar mrz maa mrt",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aou ago",
    "sep set",
    "oct okt ott",
    "nov",
    "dec dez dic",
];

/// Folded, each with its month's number.
pub fn short_names() -> impl Iterator<Item = (&'static str, i8)> {
    SHORT_NAMES.into_iter().zip(1..).flat_map(|(names, number)| names.split(' ').map(move |name| (name, number)))
}
