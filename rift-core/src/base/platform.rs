//! What a platform may lack.

use super::{Error, Result};

/// Whether there is a clock, a way to sleep and a file system. `wasm32-unknown-unknown` has none: the standard library panics
/// there when it is asked for the time, and a browser would show no reason.
pub const HAS_OPERATING_SYSTEM: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Refuses a call that cannot work without an operating system.
#[inline]
pub fn check_operating_system(call: &'static str, instead: &'static str) -> Result<()> {
    if HAS_OPERATING_SYSTEM { Ok(()) } else { Err(Error::Unsupported { call, instead }) }
}
