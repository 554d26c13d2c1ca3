//! What each `watch(R)` last found in its resource.

use std::sync::Arc;

use super::Differ;
use crate::base::{Audience, Listing};
use crate::types::{TypeInfo, Values};

pub struct ResourceWatch {
    pub listing: Arc<Listing>,
    /// The value when the loop last reached the system. It is empty before the first time.
    pub before: Values,
}

impl ResourceWatch {
    /// Whether snapshots and saves hold it.
    pub fn is_lasting(&self) -> bool {
        self.listing.audience == Audience::Tick && !self.before.info().transient
    }
}

#[derive(Default)]
pub struct WatchedResources(pub Vec<ResourceWatch>);

impl WatchedResources {
    /// The index of a listing's watch. It is valid until watches are dropped or replaced.
    pub fn link(&mut self, listing: &Arc<Listing>, info: &'static TypeInfo) -> usize {
        self.0.iter().position(|watch| watch.listing == *listing && watch.before.info() == info).unwrap_or_else(|| {
            self.0.push(ResourceWatch { listing: listing.clone(), before: Values::new(info) });
            self.0.len() - 1
        })
    }

    /// The loop has reached the system, and found the resource so.
    pub fn catch_up(&mut self, index: usize, now: &Values, differ: &Differ) {
        let before = &mut self.0[index].before;
        if !now.is_empty() && !(differ.equal)(before.all(), now.all()) {
            *before = now.cloned(&differ.copier.cloner);
        }
    }
}
