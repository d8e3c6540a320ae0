//! Most of an extraction's fields are empty on most documents, and are not stored then.

/// A public struct whose JSON leaves out each field that has its default value.
macro_rules! sparse {
    ($(#[$about:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$doc])* #[serde(skip_serializing_if = "super::sparse::is_default")] pub $field: $type,)*
        }
    };
}

pub(super) use sparse;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
