//! Tree kernels and a support vector machine solver.

#[cfg(feature = "python")]
mod python;
