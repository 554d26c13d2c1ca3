//! Noticing that the program is asked to stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Catches SIGINT and SIGTERM. SIGHUP is left alone: `nohup` must work for the server, and a client whose terminal
    /// has gone must end at once, since it would wait for a key forever.
    pub fn catch() -> io::Result<Self> {
        let flag = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, flag.clone())?;
        }
        Ok(Self(flag))
    }

    /// Asks for the stop from within the program.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
