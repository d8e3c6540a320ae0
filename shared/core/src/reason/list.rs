//! Several things in one sentence.

pub(super) fn joined<T: ToString>(things: impl IntoIterator<Item = T>, by: &str) -> String {
    things.into_iter().map(|thing| thing.to_string()).collect::<Vec<_>>().join(by)
}
