//! Vector instructions, chosen at run time.
//!
//! Hot loops are plain Rust over slices and fixed arrays, compiled once for each instruction set.
//! None of them fuses a multiplication with an addition or reorders a sum, so every set gives the
//! same bits.

use std::sync::LazyLock;

use pulp::Arch;

/// The best set that the processor has, unless `ARSRL_SIMD` asks for `avx2` or `none`.
static ARCH: LazyLock<Arch> = LazyLock::new(|| {
    let limit = std::env::var("ARSRL_SIMD").unwrap_or_default();
    match limit.to_lowercase().as_str() {
        "none" => Arch::Scalar,
        #[cfg(target_arch = "x86_64")]
        "avx2" => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
        _ => Arch::new(),
    }
});

/// The name of the set in use.
pub fn instructions() -> &'static str {
    match *ARCH {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(_) => "avx512",
        #[cfg(target_arch = "x86_64")]
        Arch::V3(_) => "avx2",
        #[cfg(target_arch = "aarch64")]
        Arch::Neon(_) => "neon",
        _ => "none",
    }
}

#[doc(hidden)]
#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> pulp::WithSimd for Work<F> {
        type Output = T;
        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> T {
            (self.0)()
        }
    }
    with(Work(work))
}

/// Runs work that names its vector operations itself.
#[inline(always)]
pub fn with<W: pulp::WithSimd>(work: W) -> W::Output {
    ARCH.dispatch(work)
}

/// Evaluates an expression with the chosen instructions. What it calls must be `inline(always)`.
#[macro_export]
macro_rules! vectorized {
    ($work:expr) => {
        $crate::simd::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}
