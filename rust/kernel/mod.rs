//! Weighted sums of normalised kernels.
//!
//! The unit of work is not a pair of examples. It is a weighted set of [`Queries`] against a
//! [`Tile`] of targets, which gives `Σ_q weight(q) K(q, t)` for every target `t`. A gradient update
//! and a model's decision function are both one such call.
//!
//! A new kernel is a module that implements [`Kernel`], and its name in the table below.

/// Declares `Kind`, and `with_kernel!`, which runs generic code on whichever kernel a `Kind` holds.
macro_rules! kernels {
    ($($name:ident),+) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Kind {
            $($name($name)),+
        }

        macro_rules! with_kernel {
            ($kind:expr, |$kernel:ident| $work:expr) => {
                match $kind {
                    $(Kind::$name($kernel) => $work),+
                }
            };
        }

        /// Each kernel's name, and how to read its settings from the Python record of that name.
        #[cfg(feature = "python")]
        pub const READERS: &[(&str, fn(&pyo3::Bound<pyo3::PyAny>) -> pyo3::PyResult<Kind>)] = &[
            $((stringify!($name), |record| {
                pyo3::types::PyAnyMethods::extract(record).map(Kind::$name)
            })),+
        ];
    };
}

kernels![TreeKernel, PartialTreeKernel, Polynomial, DensePolynomial, DenseRbf];

mod dense;
mod dots;
mod interface;
mod number;
mod polynomial;
mod space;
mod tree;

pub use dense::{DensePolynomial, DenseRbf};
pub use interface::{Kernel, Query, Side};
pub use polynomial::Polynomial;
pub use space::{Queries, Space, Tile, gram, tile_size};
pub use tree::{PartialTreeKernel, TreeKernel};

use crate::{Result, ensure};

/// One term of a kernel. It gives 0 for examples that lack its column.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub kind: Kind,
    /// Among the columns of the type that `kind` reads.
    pub column: usize,
    pub weight: f64,
    /// Divide by `sqrt(k(a, a) k(b, b))`, in which a 0 counts as 1.
    pub normalize: bool,
}

impl Part {
    /// The part itself, if its settings are in range.
    pub fn validated(self) -> Result<Self> {
        let weight = self.weight;
        ensure!(
            (0.0..=1e12).contains(&weight),
            Option,
            "a kernel's weight is {weight}, not 0 to 1e12"
        );
        with_kernel!(self.kind, |kernel| kernel.validate())?;
        Ok(self)
    }
}
