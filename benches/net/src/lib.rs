//! The scenario and Rift's side of it, which the comparison in `replicon/` shares.

pub mod measure;
pub mod on_rift;
pub mod scenario;
