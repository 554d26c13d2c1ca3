//! What has happened in the world since the last update, as far as any client can care.

use rift_core::__private::TypeInfo;
use rift_core::__private::world_id;
use rift_core::__replicating::{BitSet, Dependants, EventReader, Follower, Search, Surroundings, inactive_slots};
use rift_core::{Inactive, World};

use super::owners::Owners;
use super::shadow::{Dirty, Shadow};
use crate::Everywhere;
use crate::error::Result;
use crate::protocol::Declaration;

/// Indexing one touched entity by its position costs about as much as looking at this many that are in sight.
const COST_OF_INDEXING: usize = 4;

/// The server's readers in one world. Their news is kept until an update has finished, so a panic loses none.
pub struct Tracker {
    world: u64,
    lives: Follower,
    inactive: Follower,
    everywhere: Follower,
    /// In the order of `Dirty::parts`, each with whether it is public.
    parts: Vec<(Follower, bool)>,
    dependants: Dependants,
    surroundings: Option<Box<dyn Surroundings>>,
    owners: Owners,
    pub events: EventReader,
    /// The active entities that every client sees.
    global: BitSet,
    dirty: Dirty,
    news: News,
}

/// Sets of slots, of which each may hold too many.
#[derive(Default)]
pub struct News {
    /// Whether these sets are incomplete, so that every client must look at everything.
    pub is_partial: bool,
    /// Those that have moved, or have gained or lost `Inactive`.
    pub shifted: BitSet,
    /// Those that have gained or lost `Everywhere`.
    marked: BitSet,
    /// Those that have joined or left `global`.
    turnover: BitSet,
    /// All of those, and the slots whose record has changed.
    pub touched: BitSet,
    /// Those whose despawn would now take other entities with it than before.
    pub relinked: BitSet,
}

/// All that the viewers share during one update.
pub struct Scene<'a> {
    pub world: &'a World,
    pub shadow: &'a Shadow,
    pub owners: &'a Owners,
    pub dependants: &'a Dependants,
    pub news: &'a News,
    pub inactive: &'a BitSet,
    pub global: &'a BitSet,
    /// The touched slots that every client sees or saw, ascending.
    pub touched_global: Vec<u32>,
    /// Absent without an `interest`.
    pub search: Option<&'a dyn Search>,
    /// Whether so much was touched that each client had better look at all that it sees. `search` then has no index of the
    /// touched slots.
    pub is_busy: bool,
}

impl Tracker {
    /// The tracker for this world. It replaces one that was made for another.
    pub fn of<'t>(
        known: &'t mut Option<Self>,
        world: &mut World,
        protocol: &Declaration,
        shadow: &Shadow,
    ) -> &'t mut Self {
        known.take_if(|tracker| tracker.world != world_id(world));
        known.get_or_insert_with(|| Self::new(world, protocol, shadow))
    }

    fn new(world: &mut World, protocol: &Declaration, shadow: &Shadow) -> Self {
        let components = protocol.components.iter().map(|component| (component.pool, &component.listed));
        let parts = components.chain(protocol.relations.iter().map(|relation| (relation.pool, &relation.listed)));
        let parts: Vec<_> = parts.map(|(pool, listed)| (Follower::of(world, [pool]), !listed.is_for_owner())).collect();
        // What the shadow holds is of another world.
        let mut stale = BitSet::new();
        stale.insert_range(0..shadow.records.len());
        let events = EventReader::default();
        protocol.events.iter().for_each(|event| (event.read)(world, &events, event.listed.form, &mut |_, _| ()));
        Self {
            world: world_id(world),
            lives: Follower::of_lives(world),
            inactive: Follower::of(world, [TypeInfo::component::<Inactive>()]),
            everywhere: Follower::of(world, [TypeInfo::component::<Everywhere>()]),
            dependants: Dependants::default(),
            surroundings: protocol.interest.as_ref().map(|follow| follow(world)),
            owners: Owners::new(world),
            events,
            global: BitSet::new(),
            dirty: Dirty { parts: vec![stale.clone(); parts.len()], lives: stale },
            parts,
            news: News { is_partial: true, ..News::default() },
        }
    }

    pub fn owners(&mut self, world: &mut World) -> &Owners {
        self.owners.read(world);
        &self.owners
    }

    /// After an update that did not finish.
    pub fn forget_what_clients_see(&mut self) {
        self.news.is_partial = true;
    }

    /// Reads the change log, and brings the shadow up to date. An error is that of [`Shadow::refresh`].
    pub fn read(&mut self, world: &mut World, shadow: &mut Shadow) -> Result<()> {
        let Self { dirty, news, .. } = self;
        self.lives.read(world, &mut dirty.lives);
        self.parts.iter().zip(&mut dirty.parts).for_each(|((follower, _), slots)| follower.read(world, slots));
        self.inactive.read(world, &mut news.shifted);
        self.everywhere.read(world, &mut news.marked);
        self.dependants.read(world, &mut news.relinked);
        self.owners.read(world);
        self.refresh_global(world);
        let Self { dirty, news, .. } = self;
        self.surroundings.iter_mut().for_each(|surroundings| surroundings.read(world, &mut news.shifted));
        news.touched.insert_all(&news.shifted);
        news.touched.insert_all(&news.turnover);
        shadow.refresh(world, dirty, &mut news.touched)
    }

    fn refresh_global(&mut self, world: &World) {
        let Self { dirty, news, global, .. } = self;
        let parts = self.parts.iter().zip(&dirty.parts);
        let deciding: Vec<_> = parts.filter(|((_, is_public), _)| *is_public && self.surroundings.is_none()).collect();
        let slots = deciding.iter().map(|&(_, slots)| slots).chain([&dirty.lives, &news.shifted, &news.marked]);
        for slot in slots.flat_map(BitSet::iter) {
            let is_shown =
                self.everywhere.holds(world, slot) || deciding.iter().any(|((part, _), _)| part.holds(world, slot));
            let is_global = is_shown && !inactive_slots(world).contains(slot);
            if if is_global { global.insert(slot) } else { global.remove(slot) } {
                news.turnover.mark(slot);
            }
        }
    }

    /// Lets the viewers look, and then forgets the news. `seen` is how many entities they have in sight, all told.
    pub fn with_scene(&mut self, world: &World, shadow: &Shadow, seen: usize, mut look: impl FnMut(&Scene<'_>)) {
        let Self { news, global, owners, dependants, .. } = &*self;
        let inactive = inactive_slots(world);
        let is_busy = news.is_partial || news.touched.len() * COST_OF_INDEXING > seen;
        let touched: Vec<u32> = if is_busy { Vec::new() } else { news.touched.iter().collect() };
        let mut look = |search: Option<&dyn Search>| {
            let touched_global =
                touched.iter().copied().filter(|&slot| global.contains(slot) || news.turnover.contains(slot));
            let touched_global = touched_global.collect();
            look(&Scene { world, shadow, owners, dependants, news, inactive, global, touched_global, search, is_busy });
        };
        match &self.surroundings {
            Some(surroundings) => surroundings.search(world, &touched, &mut |search| look(Some(search))),
            None => look(None),
        }

        let News { is_partial, shifted, marked, turnover, touched, relinked } = &mut self.news;
        let sets = [shifted, marked, turnover, touched, relinked, &mut self.dirty.lives];
        sets.into_iter().chain(&mut self.dirty.parts).for_each(BitSet::clear);
        *is_partial = false;
        self.owners.changed.clear();
    }
}
