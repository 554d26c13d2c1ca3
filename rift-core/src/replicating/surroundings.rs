//! Who is near whom, by a group with a position, and near whom something has happened.

use super::Follower;
use crate::base::BitSet;
use crate::group::{Group, GroupId, GroupInfo, PositionedBy};
use crate::space::{Coordinates, Space};
use crate::types::{Inactive, TypeInfo};
use crate::world::{Tracking, World};

/// A group with a position and a radius in one world, without their types.
pub trait Surroundings: Send + Sync {
    /// Brings the group up to date. Adds the slots whose position has changed, come or gone since the last call.
    fn read(&mut self, world: &mut World, moved: &mut BitSet);

    /// Calls `work` with the searches. `touched` ascends, holds all that `read` gave last, and is what
    /// [`Search::touched_near`] looks among.
    fn search(&self, world: &World, touched: &[u32], work: &mut dyn FnMut(&dyn Search));
}

/// Each search finds nothing for a slot without a position.
pub trait Search: Sync {
    /// Appends the members within the radius of a slot, ascending.
    fn near(&self, slot: u32, found: &mut Vec<u32>);

    /// Appends the touched slots that are within the radius of a slot, and those that have moved from there.
    fn touched_near(&self, slot: u32, are_near: &mut Vec<u32>, were_near: &mut Vec<u32>);
}

/// Begins to follow the group `G` in this world.
pub fn surroundings<G: Group + PositionedBy<P>, P: Coordinates>(
    world: &mut World,
    radius: P::Unit,
) -> Box<dyn Surroundings>
where
    P::Unit: Send + Sync,
{
    let follower = Follower::of(world, G::filter().types());
    let (data, Tracking { changes, groups, .. }) = world.parts_mut();
    let group = groups.register(&GroupInfo::of::<G>(), &data.storage, changes);
    let followers = [follower, Follower::of(world, [TypeInfo::component::<Inactive>()]), Follower::of_lives(world)];
    Box::new(Typed::<P> { group, radius, followers, dirty: BitSet::new(), positions: Vec::new(), left: Vec::new() })
}

struct Typed<P: Coordinates> {
    group: GroupId,
    radius: P::Unit,
    /// Of all that the group's members and positions depend on.
    followers: [Follower; 3],
    dirty: BitSet,
    /// By slot, as of the last `read`.
    positions: Vec<Option<P>>,
    /// The slots that the last `read` found moved or gone, and where they were.
    left: Vec<(u32, P)>,
}

impl<P: Coordinates> Typed<P> {
    #[inline]
    fn position(&self, slot: u32) -> Option<P> {
        *self.positions.get(slot as usize)?
    }
}

impl<P: Coordinates> Surroundings for Typed<P>
where
    P::Unit: Send + Sync,
{
    fn read(&mut self, world: &mut World, moved: &mut BitSet) {
        self.followers.iter().for_each(|follower| follower.read(world, &mut self.dirty));
        let (data, Tracking { changes, groups, .. }) = world.parts_mut();
        groups.get_mut(self.group).refresh(&data.storage, changes);
        let filed = groups.get(self.group).space::<P>().positions();
        self.positions.resize(self.positions.len().max(self.dirty.end()), None);
        self.left.clear();
        for slot in self.dirty.iter() {
            let now = filed.get::<P>(slot).copied();
            let before = std::mem::replace(&mut self.positions[slot as usize], now);
            if before != now {
                moved.mark(slot);
                self.left.extend(before.map(|position| (slot, position)));
            }
        }
        self.dirty.clear();
    }

    fn search(&self, world: &World, touched: &[u32], work: &mut dyn FnMut(&dyn Search)) {
        let mut places = Space::new();
        if !touched.is_empty() {
            let present = touched.iter().map(|&slot| self.position(slot));
            for (index, position) in (0..).zip(present.chain(self.left.iter().map(|&(_, position)| Some(position)))) {
                position.into_iter().for_each(|position| places.set(index, position));
            }
            places.settle();
        }
        let tracking = world.lock_tracking();
        work(&Searching { of: self, members: tracking.groups.get(self.group).space(), touched, places });
    }
}

struct Searching<'a, P: Coordinates> {
    of: &'a Typed<P>,
    members: &'a Space<P>,
    touched: &'a [u32],
    /// Where each of `touched` is, by its index, and after those where each of `left` was.
    places: Space<P>,
}

impl<P: Coordinates> Search for Searching<'_, P>
where
    P::Unit: Send + Sync,
{
    fn near(&self, slot: u32, found: &mut Vec<u32>) {
        if let Some(centre) = self.of.position(slot) {
            self.members.within(centre, self.of.radius).for_each(|slot| found.push(slot));
        }
    }

    fn touched_near(&self, slot: u32, are_near: &mut Vec<u32>, were_near: &mut Vec<u32>) {
        let Some(centre) = self.of.position(slot) else { return };
        for index in self.places.within(centre, self.of.radius).map(|index| index as usize) {
            match index.checked_sub(self.touched.len()) {
                None => are_near.push(self.touched[index]),
                Some(index) => were_near.push(self.of.left[index].0),
            }
        }
    }
}
