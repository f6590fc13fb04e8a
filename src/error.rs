//! Why a call was refused.

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is not finite, is out of range, or does not suit its target.
    #[error("{0}")]
    InvalidArgument(String),
    /// The handle is null, was destroyed, or belongs to another world.
    #[error("the {0} handle is null, was destroyed, or belongs to another world")]
    StaleHandle(&'static str),
    /// The input is larger than a documented limit.
    #[error("too many {what}: the limit is {limit}")]
    LimitExceeded {
        /// What there were too many of.
        what: &'static str,
        /// How many are allowed.
        limit: usize,
    },
    /// An earlier step panicked, so the world's state cannot be trusted.
    #[error("the world failed in an earlier step and must be rebuilt")]
    WorldFailed,
    /// A file could not be read or written.
    #[error("{0}")]
    Io(String),
    /// Validation found a broken invariant, which is a fault in Heft.
    #[error("an invariant is broken: {0}")]
    Inconsistent(String),
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidArgument(message.into())
    }
}

/// Refuses a value outside `low..=high`, NaN included.
pub(crate) fn check_range(name: &str, value: f32, low: f32, high: f32) -> Result<()> {
    if (low..=high).contains(&value) {
        Ok(())
    } else {
        Err(Error::invalid(format!("{name} must be between {low:?} and {high:?}, but is {value:?}")))
    }
}

/// Refuses a vector with a component beyond `limit` either way, NaN included.
pub(crate) fn check_vector(name: &str, value: glam::Vec3, limit: f32) -> Result<()> {
    value.to_array().into_iter().try_for_each(|component| check_range(name, component, -limit, limit))
}

/// Refuses a count above `limit`.
pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::LimitExceeded { what, limit }) }
}

/// Returns [`Error::Inconsistent`] unless an invariant holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error::Inconsistent(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
