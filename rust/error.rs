//! Everything that can go wrong through no fault of the crate.

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum Error {
    /// Malformed trees, vectors or labels.
    #[error("{0}")]
    Input(String),
    /// A setting out of range.
    #[error("{0}")]
    Option(String),
    /// Saved arrays that contradict each other.
    #[error("{0}")]
    Model(String),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where an input error was met.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{place}: {cause}")),
            other => other,
        }
    }
}

/// Returns `Error::$kind` with a formatted message unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$kind(format!($($message)+)));
        }
    };
}
