//! Copying and storing the part of a structure that lasts from one step to the next.

/// Implements `Clone` for the fields in the first braces, with a `clone_from` that reuses their buffers. Those in the
/// second are scratch space: a clone has their defaults. Every field must be named, so a new one cannot be forgotten.
macro_rules! copied {
    ($name:ident { $($field:ident)* } { $($scratch:ident)* }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                let mut copy = Self::default();
                copy.clone_from(self);
                copy
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                let Self { $($field,)* $($scratch: _,)* } = source;
                $(self.$field.clone_from($field);)*
            }
        }
    };
}
pub(crate) use copied;

/// As [`copied`], and stores those fields as a tuple.
macro_rules! lasting {
    ($name:ident { $($field:ident)* } { $($scratch:ident)* }) => {
        $crate::lasting::copied!($name { $($field)* } { $($scratch)* });

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                ($(&self.$field,)*).serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let mut value = Self::default();
                ($(value.$field,)*) = serde::Deserialize::deserialize(deserializer)?;
                Ok(value)
            }
        }
    };
}
pub(crate) use lasting;
