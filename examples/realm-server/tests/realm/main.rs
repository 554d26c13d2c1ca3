//! Every test has a journal and a port of its own, on the loopback address.

mod accounts;
mod bad_inputs;
mod journal;
mod playing;
#[cfg(unix)]
mod process;
mod quarters;
mod reinstating;
mod screen;
mod stage;
mod zones;
