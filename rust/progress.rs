//! How long work tells its caller where it stands, and learns that it should stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Shared between the workers and a thread that watches them.
#[derive(Debug, Default)]
pub struct Monitor {
    stopped: AtomicBool,
    fraction: AtomicU64,
}

impl Monitor {
    /// Records the share of the work that is done, from 0 to 1. The share never falls.
    pub fn report(&self, fraction: f64) {
        // Non-negative floats order as their bits do.
        let bits = fraction.clamp(0.0, 1.0).abs().to_bits();
        self.fraction.fetch_max(bits, Relaxed);
    }

    pub fn fraction(&self) -> f64 {
        f64::from_bits(self.fraction.load(Relaxed))
    }

    /// Makes every later `check` fail.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// Cheap enough for inner loops.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.stopped.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        Ok(())
    }
}
