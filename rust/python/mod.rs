//! The `arsrl._core` extension module. Outside it, PyO3 only derives how some records are read.

mod examples;
mod flat_tree;
mod linear;
mod machine;
mod network;
mod strings;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::progress::Monitor;
use crate::{Error, Result};

import_exception!(arsrl.errors, InputError);
import_exception!(arsrl.errors, ModelError);
import_exception!(arsrl.errors, OptionError);

const MAX_THREADS: usize = 1024;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => InputError::new_err(message),
            Error::Option(message) => OptionError::new_err(message),
            Error::Model(message) => ModelError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        }
    }
}

/// Does `work` on a pool of `threads` threads (all cores by default), with the interpreter released.
///
/// Signals are seen only on the caller's thread, so that thread waits, polls for Ctrl-C and calls
/// `progress` with the share done. The pool lasts for one call, which keeps `fork` safe.
fn run<T: Send>(
    py: Python<'_>,
    threads: Option<i64>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&Monitor) -> Result<T> + Send,
) -> PyResult<T> {
    if let Some(threads) = threads.filter(|threads| !(1..=MAX_THREADS as i64).contains(threads)) {
        return Err(OptionError::new_err(format!("threads is {threads}, not 1 to {MAX_THREADS}")));
    }
    let monitor = &Monitor::default();
    let poll = |py: Python<'_>, done: f64| {
        py.check_signals()?;
        progress.as_ref().map_or(Ok(()), |progress| progress.call1(py, (done,)).map(drop))
    };
    let result = py.detach(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0) as usize);
        let pool =
            pool.stack_size(16 << 20).build().map_err(|e| PyOSError::new_err(e.to_string()))?;
        pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| drop(sender.send(work(monitor))));
            loop {
                match receiver.recv_timeout(Duration::from_millis(50)) {
                    Ok(result) => return result.map_err(PyErr::from),
                    // The work panicked, and the scope is about to raise that.
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::Interrupted.into()),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| poll(py, monitor.fraction()))
                            .inspect_err(|_| monitor.stop())?;
                    }
                }
            }
        })
    })?;
    poll(py, 1.0)?;
    Ok(result)
}

/// The vector instructions in use: `avx512`, `avx2`, `neon` or `none`.
#[pyfunction]
fn instructions() -> &'static str {
    crate::simd::instructions()
}

/// The cores that this process may use, within a container's quota too.
#[pyfunction]
fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(instructions, module)?)?;
    module.add_function(wrap_pyfunction!(cores, module)?)?;
    module.add_class::<examples::Arrays>()?;
    module.add_class::<examples::Columns>()?;
    module.add_class::<examples::Examples>()?;
    module.add_class::<linear::Parser>()?;
    module.add_class::<linear::Tagger>()?;
    module.add_class::<linear::Word>()?;
    module.add_class::<linear::Reading>()?;
    module.add_class::<machine::Classified>()?;
    module.add_class::<machine::Solution>()?;
    module.add_class::<machine::Machine>()?;
    module.add_class::<strings::Strings>()?;
    module.add_function(wrap_pyfunction!(flat_tree::flat_tree, module)?)?;
    module.add_function(wrap_pyfunction!(network::bilstm, module)?)?;
    module.add_function(wrap_pyfunction!(network::product, module)?)?;
    module.add_function(wrap_pyfunction!(machine::check, module)?)?;
    module.add_function(wrap_pyfunction!(machine::log_scales, module)?)?;
    module.add_function(wrap_pyfunction!(machine::solve, module)?)?;
    module.add_function(wrap_pyfunction!(machine::gram, module)?)
}
