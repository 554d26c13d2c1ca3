use serde::{Deserialize, Serialize};

/// A value that a save holds and a checksum passes over. It is for long data whose hash is kept beside it.
///
/// The core's digest knows it by the name that serde shows.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename = "rift.unhashed")]
pub struct Unhashed<T>(pub T);
