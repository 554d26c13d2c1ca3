//! Choosing packs. No program can tell what is chosen here, so all of it is a guess at speed.
//!
//! A pack turns one signature's scattered walk into a zip over slices. It also puts an index before each of its pools,
//! which every other reader pays for, and a swap on each change. Costs are counted in visits of a plain mask walk.

use super::{Phase, Plan, Scratch};
use crate::World;
use crate::query::{Context, Selection};
use crate::storage::{PackRule, Storage};

/// What an index adds to a visit, and to a lookup by handle.
const INDEXED_VISIT: f32 = 1.5;
const INDEXED_LOOKUP: f32 = 2.0;
/// Finding the matches of one word.
const WORD: f32 = 6.0;
/// Keeping one pool of a pack in order through one change.
const SWAP: f32 = 8.0;
/// A smaller gain is not worth a pack.
const LEAST_GAIN: f32 = 200.0;
/// The most ticks between two reviews.
const LONGEST_GAP: u32 = 256;

#[derive(Default)]
pub struct Reviewer {
    /// Ticks until the next review, and between the last and the next.
    wait: u32,
    gap: u32,
    /// By pool: its churn at the last review, and its churn for each tick before that.
    churn: Vec<(u64, f32)>,
}

impl Reviewer {
    /// A loop has new plans.
    pub fn look_soon(&mut self) {
        // Without a gap, a first look is ahead already.
        if self.gap > 0 {
            (self.wait, self.gap) = (0, 0);
        }
    }

    /// The world's contents were replaced. A rollback does that often, and must not pay for packs each time.
    pub fn look_later(&mut self) {
        (self.wait, self.gap) = (16, 0);
    }
}

/// What a signature's mask walk meets.
#[derive(Clone, Copy, Default)]
pub struct Load {
    matches: f32,
    /// Those outside full words, which cannot be zipped.
    scattered: f32,
    words: f32,
}

impl Load {
    fn of(selection: &Selection, context: &Context<'_>) -> Self {
        let matches = selection.matches(context);
        let mut load = Self::default();
        for (index, _) in matches.leader().nonzero_words() {
            let count = matches.word(index).count_ones() as f32;
            load.matches += count;
            if count < 64.0 {
                load.scattered += count;
                load.words += 1.0;
            }
        }
        load
    }
}

impl World {
    #[inline]
    pub(super) fn review_layout(&mut self) {
        match self.reviewer.wait.checked_sub(1) {
            Some(wait) => self.reviewer.wait = wait,
            None => self.review_now(),
        }
    }

    #[cold]
    fn review_now(&mut self) {
        let Reviewer { wait, gap, churn } = &mut self.reviewer;
        churn.resize(self.storage.pool_count(), (0, 0.0));
        for ((_, pool), (total, each_tick)) in self.storage.pools().zip(churn) {
            *each_tick =
                pool.churn().saturating_sub(std::mem::replace(total, pool.churn())) as f32 / (*gap).max(1) as f32;
        }
        let knows_churn = *gap > 0;
        *gap = (*gap * 4).clamp(2, LONGEST_GAP);
        *wait = *gap - 1;
        if knows_churn {
            self.measure_loads();
            self.choose_packs();
            self.storage.tidy();
        }
        for (plan, _) in
            self.loops.iter_mut().filter_map(|state| state.plans.as_mut()).flat_map(|plans| &mut plans.listings)
        {
            let pack_with = |wanted| self.storage.packs().find(|&(_, rule)| rule == wanted).map(|(id, _)| id);
            plan.pack = plan.pack_rule.as_ref().and_then(pack_with);
        }
    }

    fn measure_loads(&mut self) {
        let World { storage, resources, events, tracker, loops, .. } = self;
        let tracker = tracker.get_mut();
        let loops = loops.iter_mut().filter(|state| !state.is_run_once).filter_map(|state| state.plans.as_mut());
        for (plan, scratch) in loops.flat_map(|plans| &mut plans.listings) {
            let context = Context { storage, resources, events, tracker, plan };
            // A system without a signature does its work in its views.
            let selection =
                plan.signature.iter().chain(plan.views()).next().filter(|_| plan.declaration.phase != Phase::Startup);
            scratch.load = selection.map_or_else(Load::default, |selection| Load::of(selection, &context));
        }
    }

    fn choose_packs(&mut self) {
        let World { storage, loops, reviewer, .. } = self;
        let listings = || loops.iter().filter_map(|state| state.plans.as_ref()).flat_map(|plans| &plans.listings);
        let weigh = |storage: &Storage, rule: &PackRule| {
            let upkeep =
                rule.required.iter().chain(&rule.excluded).map(|pool| reviewer.churn[pool.place()].1).sum::<f32>();
            let start = (0.0, upkeep * SWAP * rule.required.len() as f32);
            listings().fold(start, |(gain, loss), listing| match listing.0.pack_rule.as_ref() == Some(rule) {
                true => (gain + gain_of(storage, listing), loss + lookup_loss(storage, rule, listing)),
                false => (gain, loss + walk_loss(storage, rule, listing) + lookup_loss(storage, rule, listing)),
            })
        };
        loop {
            let is_a_loss = |rule| matches!(weigh(storage, rule), (gain, loss) if gain <= loss);
            let Some((pack, _)) = storage.packs().find(|&(_, rule)| is_a_loss(rule)) else { break };
            storage.unpack(pack);
        }
        for listing in listings() {
            if let Some(rule) = &listing.0.pack_rule
                && gain_of(storage, listing) > LEAST_GAIN
                && !rule.required.iter().any(|&pool| storage.pool(pool).is_packed())
                && matches!(weigh(storage, rule), (gain, loss) if gain > 1.5 * loss)
            {
                storage.pack(rule);
            }
        }
    }
}

/// Whether a pool would need its index even outside a pack.
fn is_thin(storage: &Storage, pool: crate::storage::PoolId) -> bool {
    let pool = storage.pool(pool);
    !pool.is_marker() && !pool.is_direct() && pool.members().len() * 4 < pool.members().end()
}

/// How many of a selection's pools this rule's pack would put behind an index.
fn newly_indexed(storage: &Storage, rule: &PackRule, selection: &Selection) -> f32 {
    let pools = selection.terms.iter().map(|term| term.pool).filter(|pool| rule.required.contains(pool));
    pools.filter(|&pool| !storage.pool(pool).is_marker() && !is_thin(storage, pool)).count() as f32
}

fn walks_any_layout(storage: &Storage, plan: &Plan) -> bool {
    let excludes_nothing = |rule: &PackRule| rule.excluded.iter().all(|&pool| storage.pool(pool).members().is_empty());
    plan.walks_one_pool && plan.pack_rule.as_ref().is_some_and(excludes_nothing)
}

fn gain_of(storage: &Storage, (plan, Scratch { load, .. }): &(Plan, Scratch)) -> f32 {
    let thin = plan.pack_rule.iter().flat_map(|rule| &rule.required).filter(|&&pool| is_thin(storage, pool)).count();
    match thin > 0 && walks_any_layout(storage, plan) {
        true => 0.0,
        false => load.scattered + load.words * WORD + load.matches * thin as f32 * INDEXED_VISIT,
    }
}

fn walk_loss(storage: &Storage, rule: &PackRule, (plan, Scratch { load, .. }): &(Plan, Scratch)) -> f32 {
    match plan.signature.as_ref().map(|signature| newly_indexed(storage, rule, signature)) {
        Some(pools) if pools > 0.0 && !walks_any_layout(storage, plan) => {
            load.matches * pools * INDEXED_VISIT + (load.matches - load.scattered)
        }
        _ => 0.0,
    }
}

fn lookup_loss(storage: &Storage, rule: &PackRule, (plan, Scratch { load, .. }): &(Plan, Scratch)) -> f32 {
    plan.views().map(|view| newly_indexed(storage, rule, view)).sum::<f32>() * load.matches * INDEXED_LOOKUP
}
