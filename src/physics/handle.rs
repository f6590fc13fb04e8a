//! Handles that can never name the wrong thing.

use serde::{Deserialize, Serialize};

/// The table that gives these handles out. Its tag tells one world's from another's.
pub(crate) type Table<T> = crate::table::Table<T, 24, 20>;

/// The most bodies, and the most joints, that one world can hold.
pub const MAX_BODIES: usize = 1 << 22;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u64);

        impl $name {
            /// The handle as an integer, which is zero only for the default, null, handle.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            /// The handle that gave these bits. Any other integer makes a handle that is refused.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )*};
}

handles! {
    /// Names a body of one world.
    BodyId;
    /// Names a joint of one world.
    JointId;
    /// Names a character of one world.
    CharacterId;
}

impl BodyId {
    #[inline]
    pub(crate) const fn index(self) -> u32 {
        Table::<()>::index_of(self.0)
    }
}

impl CharacterId {
    /// The body that stands for the character in ray hits and touch events.
    pub const fn body(self) -> BodyId {
        BodyId(self.0)
    }
}
