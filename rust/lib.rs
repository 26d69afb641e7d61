//! Tree kernels and a support vector machine solver.
//!
//! Each module uses only those above it:
//!
//! | module | subject |
//! |---|---|
//! | `error`, `progress`, `table` | failures, stopping, interning |
//! | `float`, `simd` | precision, vector instructions |
//! | `strings` | the values of feature templates |
//! | `forest`, `matrix`, `examples` | shared subtrees; dense vectors; columns of those and of sparse vectors |
//! | `brackets`, `shapes`, `svmlight` | examples from text or from a sentence's parse |
//! | `kernel` | the kernels' one interface, their table, and their sums and products |
//! | `solver` | classification and regression by SMO, its cache and its shrinking |
//! | `machine` | trained one-vs-all machines |
//! | `linear` | the tagger and the parser for raw text |
//! | `network` | the layers of the span network |
//! | `python` | the bindings |

pub mod brackets;
pub mod error;
pub mod examples;
pub mod float;
pub mod forest;
pub mod kernel;
pub mod linear;
pub mod machine;
pub mod matrix;
pub mod network;
pub mod progress;
#[cfg(feature = "python")]
mod python;
pub mod shapes;
pub mod simd;
pub mod solver;
pub mod strings;
pub mod svmlight;
mod table;

pub use error::{Error, Result};
