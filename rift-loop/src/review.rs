//! Choosing packs. No program can tell what is chosen here, so all of it is a guess at speed.
//!
//! A pack turns one signature's scattered walk into a zip over slices. It also puts an index before each of its pools,
//! which every other reader pays for, and a swap on each change. Costs are counted in visits of a plain mask walk.

use rift_core::__driving::{BoundSystem, Driver, Layout, Load, PackRule, PoolId};
use rift_core::World;

use crate::plans::Plans;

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

    /// Counts a tick. A restore keeps the packs, so a game that rolls back is reviewed at the same pace as any other.
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.wait.checked_sub(1).inspect(|&wait| self.wait = wait).is_none()
    }

    #[cold]
    pub fn review(&mut self, world: &mut World, running: &mut Plans, others: &mut [Plans]) {
        let layout = Driver(world).layout();
        self.churn.resize(layout.pool_ids().len(), (0, 0.0));
        for (pool, (total, each_tick)) in layout.pool_ids().zip(&mut self.churn) {
            let churn = layout.pool(pool).churn;
            *each_tick = churn.saturating_sub(std::mem::replace(total, churn)) as f32 / self.gap.max(1) as f32;
        }
        let knows_churn = self.gap > 0;
        self.gap = (self.gap * 4).clamp(2, LONGEST_GAP);
        self.wait = self.gap - 1;

        // A loop has no plans for a world that a system put there during this call.
        let others = if others.iter().all(|plans| plans.is_for(world)) { others } else { &mut [] };
        if knows_churn {
            for plans in &mut *others {
                measure_loads(plans, world);
            }
            measure_loads(running, world);
            self.choose_packs(&mut Driver(world).layout(), Listings { others, running });
            Driver(world).tidy();
        }
        for plans in others {
            find_packs(plans, world);
        }
        find_packs(running, world);
    }

    /// What a pack would gain and what it would lose, in each tick.
    fn weigh(&self, layout: &Layout<'_>, listings: Listings<'_>, rule: &PackRule) -> (f32, f32) {
        let mut upkeep = 0.0;
        for pool in rule.pools() {
            upkeep += self.churn[pool.index()].1;
        }
        let (mut gain, mut loss) = (0.0, upkeep * SWAP * rule.required().len() as f32);
        listings.for_each(&mut |listing| {
            loss += listing.lookup_loss(layout, rule);
            match listing.system.pack_rule() == Some(rule) {
                true => gain += listing.gain(layout),
                false => loss += listing.walk_loss(layout, rule),
            }
        });
        (gain, loss)
    }

    fn choose_packs(&self, layout: &mut Layout<'_>, listings: Listings<'_>) {
        loop {
            let is_a_loss = |rule| matches!(self.weigh(layout, listings, rule), (gain, loss) if gain <= loss);
            let Some((pack, _)) = layout.packs().find(|&(_, rule)| is_a_loss(rule)) else { break };
            layout.unpack(pack);
        }
        listings.for_each(&mut |listing| {
            if let Some(rule) = listing.system.pack_rule()
                && listing.gain(layout) > LEAST_GAIN
                && !rule.required().iter().any(|&pool| layout.pool(pool).is_packed)
                && matches!(self.weigh(layout, listings, rule), (gain, loss) if gain > 1.5 * loss)
            {
                layout.pack(rule);
            }
        });
    }
}

fn measure_loads(Plans { systems, loads, tick_start, .. }: &mut Plans, world: &mut World) {
    loads.clear();
    for system in &systems[*tick_start..] {
        loads.push(system.load(world));
    }
}

fn find_packs(plans: &mut Plans, world: &mut World) {
    for system in &mut plans.systems {
        system.find_pack(world);
        system.release_memory();
    }
}

/// The listings of every loop that has a clock, but for those of startup.
#[derive(Clone, Copy)]
struct Listings<'a> {
    others: &'a [Plans],
    running: &'a Plans,
}

impl Listings<'_> {
    fn for_each(self, visit: &mut dyn FnMut(Listing<'_>)) {
        for index in 0..=self.others.len() {
            let plans = self.others.get(index).unwrap_or(self.running);
            if plans.spec.tick.is_some() {
                for (system, &load) in plans.systems[plans.tick_start..].iter().zip(&plans.loads) {
                    visit(Listing { system, load });
                }
            }
        }
    }
}

/// Whether a pool would need its index even outside a pack.
fn is_thin(layout: &Layout<'_>, pool: PoolId) -> bool {
    let pool = layout.pool(pool);
    !pool.is_marker && !pool.is_direct && pool.len * 4 < pool.end
}

/// How many of these pools this rule's pack would put behind an index.
fn newly_indexed(layout: &Layout<'_>, rule: &PackRule, pools: impl Iterator<Item = PoolId>) -> f32 {
    let mut count = 0.0;
    for pool in pools {
        if rule.required().contains(&pool) && !layout.pool(pool).is_marker && !is_thin(layout, pool) {
            count += 1.0;
        }
    }
    count
}

/// A system that runs in every tick or frame, with what its walk meets just now.
struct Listing<'a> {
    system: &'a BoundSystem,
    load: Load,
}

impl Listing<'_> {
    /// Whether it walks the rows of one pool, which is as quick in a pack as outside.
    fn walks_any_layout(&self, layout: &Layout<'_>) -> bool {
        let excludes_nothing = |rule: &PackRule| rule.excluded().iter().all(|&pool| layout.pool(pool).len == 0);
        self.system.pack_rule().is_some_and(|rule| rule.required().len() == 1 && excludes_nothing(rule))
    }

    /// From a pack of its own.
    fn gain(&self, layout: &Layout<'_>) -> f32 {
        let required = self.system.pack_rule().map_or(&[][..], PackRule::required).iter();
        let (thin, load) = (required.filter(|&&pool| is_thin(layout, pool)).count(), self.load);
        match thin > 0 && self.walks_any_layout(layout) {
            true => 0.0,
            false => load.scattered + load.words * WORD + load.matches * thin as f32 * INDEXED_VISIT,
        }
    }

    /// To its signature, from another system's pack.
    fn walk_loss(&self, layout: &Layout<'_>, rule: &PackRule) -> f32 {
        match newly_indexed(layout, rule, self.system.walked_pools()) {
            pools if pools > 0.0 && !self.walks_any_layout(layout) => {
                self.load.matches * pools * INDEXED_VISIT + (self.load.matches - self.load.scattered)
            }
            _ => 0.0,
        }
    }

    /// To its views, from any pack.
    fn lookup_loss(&self, layout: &Layout<'_>, rule: &PackRule) -> f32 {
        newly_indexed(layout, rule, self.system.viewed_pools()) * self.load.matches * INDEXED_LOOKUP
    }
}
