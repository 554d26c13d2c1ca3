//! Working out what one client sees.

use hashbrown::HashSet;
use rift_core::__replicating::{BitSet, slot_of};

use super::sight::{Entry, Link, Seen, Sight, assign, find, revise};
use super::tracker::Scene;
use crate::ClientId;

/// Looking up one slot in a list costs about as much as walking past this many of its entries.
const COST_OF_A_LOOKUP: usize = 8;

/// Lists that one thread reuses from client to client.
#[derive(Default)]
pub struct Scratch {
    near: Vec<u32>,
    entities: Vec<Seen>,
    links: Vec<Link>,
    /// The slots to look at again, ascending.
    slots: Vec<u32>,
}

#[derive(Default)]
pub struct Viewer {
    has_looked: bool,
    /// The slots that have the client's `Owner`, and those together with all that their despawn would take. Both ascend.
    roots: Vec<u32>,
    owned: Vec<u32>,
    pub sight: Sight,
    /// Whether `sight` has changed since this was last cleared.
    pub has_changed: bool,
}

impl Viewer {
    /// Brings the sight up to date. Returns the only slots at which the client can have news, if they are few.
    pub fn look<'s>(&mut self, client: ClientId, scene: &Scene<'_>, scratch: &'s mut Scratch) -> Option<&'s [u32]> {
        let starts_over = !std::mem::replace(&mut self.has_looked, true) || scene.news.is_partial;
        let may_own_others = starts_over
            || scene.owners.changed.contains(&client)
            || shared(&self.owned, &scene.news.relinked).next().is_some();
        let owns_others = may_own_others && self.find_owned(client, scene);
        let has_moved = || shared(&self.roots, &scene.news.shifted).next().is_some();
        if !(starts_over || owns_others || scene.is_busy || has_moved()) && self.look_at_news(scene, scratch) {
            return Some(&scratch.slots);
        }
        self.look_at_all(scene, scratch);
        None
    }

    /// Returns whether either list has changed.
    fn find_owned(&mut self, client: ClientId, scene: &Scene<'_>) -> bool {
        let roots: Vec<u32> = scene.owners.slots_of(client).collect();
        let (mut found, mut owned): (HashSet<u32>, _) = (roots.iter().copied().collect(), roots.clone());
        let mut next = 0;
        while let Some(&slot) = owned.get(next) {
            let (entity, _) = scene.shadow.record(slot).entity.expect("only living entities are owned");
            owned.extend(scene.dependants.of(scene.world, entity).map(slot_of).filter(|&slot| found.insert(slot)));
            next += 1;
        }
        owned.sort_unstable();
        let differs = (&roots, &owned) != (&self.roots, &self.owned);
        (self.roots, self.owned) = (roots, owned);
        differs
    }

    /// The entities around which the client sees.
    fn eyes(&self, scene: &Scene<'_>) -> impl Iterator<Item = u32> {
        self.roots.iter().copied().filter(|&slot| !scene.inactive.contains(slot))
    }

    fn look_at_all(&mut self, scene: &Scene<'_>, Scratch { near, entities, links, .. }: &mut Scratch) {
        near.clear();
        scene.search.inspect(|search| self.eyes(scene).for_each(|eye| search.near(eye, near)));
        entities.clear();
        entities.extend(near.iter().map(|&slot| Seen::new(slot, false)));
        entities.extend(self.owned.iter().map(|&slot| Seen::new(slot, true)));
        if !scene.inactive.is_empty() {
            entities.retain(|seen| !scene.inactive.contains(seen.slot()));
        }
        entities.extend(scene.global.iter().map(|slot| Seen::new(slot, false)));
        // This sort merges the ascending runs. An owned entry comes before a public one of its slot, and so stays.
        entities.sort();
        entities.dedup_by_key(|seen| seen.slot());

        links.clear();
        if !scene.shadow.sources.is_empty() {
            let sources = entities.iter().filter(|seen| scene.shadow.sources.contains(seen.slot()));
            sources.for_each(|&source| add_links(scene, entities, source, links));
        }
        self.has_changed |= assign(&mut self.sight.entities, entities) | assign(&mut self.sight.links, links);
    }

    /// For a client that stands still and owns what it did. Returns `false` if there is too much news for that to pay, and
    /// may then have revised a part of the sight.
    fn look_at_news(&mut self, scene: &Scene<'_>, Scratch { near, slots, .. }: &mut Scratch) -> bool {
        let most = self.sight.entities.len() / COST_OF_A_LOOKUP + COST_OF_A_LOOKUP;
        near.clear();
        slots.clear();
        scene.search.inspect(|search| self.eyes(scene).for_each(|eye| search.touched_near(eye, near, slots)));
        if near.len() + scene.touched_global.len() > most {
            return false;
        }
        near.sort();
        slots.extend(near.iter().chain(&scene.touched_global).copied().chain(shared(&self.owned, &scene.news.touched)));
        slots.sort();
        slots.dedup();

        // The entities whose coming, going or change of owner can show or hide the pairs that lead to them.
        let mut targets = Vec::new();
        self.has_changed |= revise(&mut self.sight.entities, slots, |slot, old, new| {
            let is_owned = self.owned.binary_search(&slot).is_ok();
            if scene.global.contains(slot)
                || (is_owned || near.binary_search(&slot).is_ok()) && !scene.inactive.contains(slot)
            {
                new.push(Seen::new(slot, is_owned));
            }
            let record = scene.shadow.record(slot);
            if old != new || record.born_at == scene.shadow.now {
                targets.extend(record.entity.map(|(entity, _)| entity));
            }
        });
        if scene.shadow.protocol.relations.is_empty() {
            return true;
        }

        let relations = &scene.shadow.protocol.relations;
        let sources =
            targets.iter().flat_map(|&target| relations.iter().flat_map(move |of| (of.sources)(scene.world, target)));
        let known = slots.len();
        slots.extend(sources.map(slot_of).take(most + 1));
        if slots.len() > known + most {
            return false;
        }
        slots.sort();
        slots.dedup();
        let Sight { entities, links } = &mut self.sight;
        self.has_changed |= revise(links, slots, |slot, _, new| {
            find(entities, slot).into_iter().for_each(|(_, source)| add_links(scene, entities, source, new));
        });
        true
    }
}

/// Appends the pairs of one source that a client sees, if it sees these entities.
fn add_links(scene: &Scene<'_>, entities: &[Seen], source: Seen, links: &mut Vec<Link>) {
    for pair in &scene.shadow.record(source.slot()).pairs {
        let of = &scene.shadow.protocol.relations[pair.relation as usize];
        let may_see =
            |target: Seen| !of.listed.is_for_owner() || source.is_owned() || of.is_symmetric && target.is_owned();
        if find(entities, pair.target).is_some_and(|(_, target)| may_see(target)) {
            links.push(Link { source: source.slot(), relation: pair.relation, target: pair.target });
        }
    }
}

/// The slots of an ascending list that are in a set. It goes through whichever is cheaper.
fn shared<'a>(list: &'a [u32], set: &'a BitSet) -> impl Iterator<Item = u32> {
    let by_set = set.len() * COST_OF_A_LOOKUP < list.len();
    let of_set = by_set.then(|| set.iter().filter(|slot| list.binary_search(slot).is_ok()));
    let of_list = (!by_set).then(|| list.iter().copied().filter(|&slot| set.contains(slot)));
    of_set.into_iter().flatten().chain(of_list.into_iter().flatten())
}
