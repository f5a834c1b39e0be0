//! Finds design patterns in Java by what the code does, and measures how much of a detector's
//! score is only name reading.

pub mod bench;
pub mod detect;
pub mod embed;
pub mod obfuscate;

use std::num::NonZeroU16;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
pub use support::{Cancelled, Encoding, EncodingError, Monitor, Silent};

/// Generated Java nests thousands of levels deep. Only the pages that are touched take memory,
/// but all count against a cap on the address space.
const STACK_BYTES: usize = 64 << 20;

/// Worker threads for the other functions to run on, by default one for each core.
pub fn thread_pool(threads: Option<NonZeroU16>) -> Result<ThreadPool, ThreadPoolBuildError> {
    ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, |count| count.get().into()))
        .stack_size(STACK_BYTES)
        .build()
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
