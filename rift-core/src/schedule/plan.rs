//! A listing, tied to the pools, groups and queues of one world.

use std::any::Any;
use std::sync::Arc;

use super::{Declaration, Listing};
use crate::bitset::BitSet;
use crate::event::Reading;
use crate::query::Selection;
use crate::rng::StreamKey;
use crate::storage::{Cloner, PackId, PackRule, Pool, PoolId, ResourceId};
use crate::track::WatcherId;

/// Which body is running. The numbers key `rng`, so they are fixed for good.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Pass {
    Run = 0,
    Cleanup = 1,
    OrderBy = 2,
}

impl Pass {
    pub(super) const ALL: [Self; 3] = [Self::Run, Self::Cleanup, Self::OrderBy];
}

pub struct Plan {
    pub signature: Option<Selection>,
    pub uses: Vec<Use>,
    /// A pack with the rule `pack_rule`.
    pub pack: Option<PackId>,
    /// Whether the signature requires one component, and may visit in the order of its rows.
    pub walks_one_pool: bool,
    /// Whether there is work around the passes: groups, events, watchers or old values.
    pub is_reactive: bool,
    /// By pass.
    pub(super) streams: [StreamKey; 3],
    /// The pack that would serve the signature, if it may visit in any order.
    pub(super) pack_rule: Option<PackRule>,
    pub(super) watchers: Vec<WatcherId>,
    pub old_values: Vec<OldValues>,
    pub listing: Arc<Listing>,
    /// It has passed `Declaration::check`.
    pub declaration: Declaration,
}

pub enum Use {
    Resource { id: ResourceId, write: bool },
    View { selection: Selection, hides_current: bool },
    Events(Reading),
    World,
}

/// A pool as it was before the system began.
pub struct OldValues {
    pub(super) source: PoolId,
    pub(super) cloner: Cloner,
    pub copy: Pool,
}

/// Memory that a listing reuses from run to run.
#[derive(Default)]
pub struct Scratch {
    /// The entities borrowed mutably, noted only where something follows their components.
    pub(super) touched_by_signature: BitSet,
    pub touched_by_uses: Vec<BitSet>,
    pub keys: Option<Box<dyn Any + Send + Sync>>,
    pub order: Vec<u32>,
    pub(super) load: super::review::Load,
}

impl Plan {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn stream(&self, pass: Pass, moment: StreamKey) -> StreamKey {
        self.streams[pass as usize].and(moment)
    }

    pub(super) fn views(&self) -> impl Iterator<Item = &Selection> {
        self.uses
            .iter()
            .filter_map(|entry| if let Use::View { selection, .. } = entry { Some(selection) } else { None })
    }

    pub(super) fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.uses.iter().filter_map(|entry| if let Use::Events(reading) = entry { Some(reading) } else { None })
    }
}
