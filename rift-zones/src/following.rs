//! How a client follows its entities to another zone.
//!
//! A `ClientId` means something else in each zone, so an `Owner` does not survive an arrival. The new zone puts an
//! [`AwaitsClient`] in its place, and sends an invitation with a ticket back, which the old zone passes on to the client.

use std::collections::BTreeMap;

use rift_core::__private::{LinkedType, TypeInfo, inventory};
use rift_core::__zoning::members_of;
use rift_core::{Entity, World};
use rift_macros::{Component, Event, Resource};
use rift_net::{ClientId, Follow, Owner, To};
use serde::{Deserialize, Serialize};

use crate::letter::{Follower, Letter};
use crate::ticket::Mint;
use crate::{Ticket, Unclaimed};

// A save finds a generic type only if it is told of it, and a game without clients has no `replicate!` to do that.
inventory::submit!(LinkedType(TypeInfo::event::<To<Follow>>));

/// On an entity that has arrived ahead of its client. [`Zone::redeem`](crate::Zone::redeem) turns it into an `Owner`, and
/// to remove it makes the client's ticket worthless.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::component] struct Health(i32);
/// // Nobody is hurt while their screen is still loading.
/// system! { Burn(mut Health, !AwaitsClient) { run { (health) -> health.0 -= 1; } } }
/// # Burn::run_once(&mut World::new())?;
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.awaits_client")]
pub struct AwaitsClient(Ticket);

/// A client has shown a ticket. It is an event, so that the journal replays it.
#[derive(Event, Clone, Copy, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.redemption")]
pub struct Redemption {
    pub client: ClientId,
    pub ticket: Ticket,
}

/// The tickets that this zone has issued, until each is used or runs out.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[resource(crate = rift_loop, serializable, name = "rift.tickets")]
pub struct Tickets {
    pub mint: Mint,
    /// How many ticks a new one lasts.
    pub lifetime: u64,
    open: BTreeMap<Ticket, Reservation>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Reservation {
    last_tick: u64,
    entities: Vec<Entity>,
    /// Whether any of them has left for yet another zone, and none has come back since.
    has_moved_on: bool,
    /// Who has shown the ticket while the entities were on their way to yet another zone.
    client: Option<ClientId>,
    /// The invitation of that zone, if it has come before the client.
    onward: Option<Follow>,
}

impl Tickets {
    pub fn new(lifetime: u64) -> Self {
        Self { mint: Mint::new(), lifetime, open: BTreeMap::new() }
    }
}

fn tickets(world: &mut World) -> &mut Tickets {
    world.resource_mut().expect("a zone checks its resources before each tick")
}

fn awaits(world: &World, entity: Entity, ticket: Ticket) -> bool {
    world.get(entity) == Some(&AwaitsClient(ticket))
}

/// Whether nobody has used a ticket, and it still leads to an entity.
pub fn is_valid(world: &World, ticket: Ticket) -> bool {
    let reservation = world.resource::<Tickets>().and_then(|tickets| tickets.open.get(&ticket));
    reservation.is_some_and(|Reservation { entities, has_moved_on, client, onward, .. }| {
        client.is_none()
            && (*has_moved_on || onward.is_some() || entities.iter().any(|&entity| awaits(world, entity, ticket)))
    })
}

/// Gives each follower of an entity that has arrived a ticket, and returns the invitations for the sender.
pub fn invite(world: &mut World, root: Entity, url: &str) -> Vec<Letter> {
    let mut by_follower = BTreeMap::<Follower, Vec<Entity>>::new();
    for member in members_of(world, root) {
        let owner = world.remove::<Owner>(member).map(|Owner(client)| Follower::Client(client));
        let awaited = world.remove::<AwaitsClient>(member).map(|AwaitsClient(ticket)| Follower::Ticket(ticket));
        owner.or(awaited).inspect(|&follower| by_follower.entry(follower).or_default().push(member));
    }
    let invite_one = |(follower, entities): (Follower, Vec<Entity>)| {
        let ticket = tickets(world).mint.issue();
        entities.iter().for_each(|&entity| _ = world.add(entity, AwaitsClient(ticket)));
        let last_tick = world.time().tick.saturating_add(tickets(world).lifetime);
        let reservation = Reservation { last_tick, entities, has_moved_on: false, client: None, onward: None };
        tickets(world).open.insert(ticket, reservation);
        Letter::Invitation { follower, follow: Follow { url: url.to_owned(), ticket: ticket.to_login() } }
    };
    by_follower.into_iter().map(invite_one).collect()
}

/// Tells a follower where its entities have gone.
pub fn pass_on(world: &mut World, follower: Follower, follow: Follow) {
    match follower {
        Follower::Client(client) => world.emit(To(client, follow)),
        Follower::Ticket(ticket) => update(world, ticket, |reservation| reservation.onward = Some(follow)),
    }
}

pub fn redeem(world: &mut World, Redemption { client, ticket }: Redemption) {
    update(world, ticket, |reservation| _ = reservation.client.get_or_insert(client));
}

/// The members of an entity's parcel that wait for a client.
fn awaiting_in(world: &World, root: Entity) -> BTreeMap<Ticket, Vec<Entity>> {
    let mut by_ticket = BTreeMap::<Ticket, Vec<Entity>>::new();
    for member in members_of(world, root) {
        world.get(member).inspect(|&&AwaitsClient(ticket)| by_ticket.entry(ticket).or_default().push(member));
    }
    by_ticket
}

/// An entity is about to leave. Tickets for its members stay good, and will lead on to the next zone.
pub fn note_departure(world: &mut World, root: Entity) {
    if world.resource::<Tickets>().is_some_and(|tickets| !tickets.open.is_empty()) {
        for ticket in awaiting_in(world, root).keys() {
            tickets(world).open.entry(*ticket).and_modify(|reservation| reservation.has_moved_on = true);
        }
    }
}

/// An entity that had moved on ahead of its client is back, under new handles.
pub fn take_back(world: &mut World, root: Entity) {
    for (ticket, entities) in awaiting_in(world, root) {
        if tickets(world).open.contains_key(&ticket) {
            update(world, ticket, |reservation| {
                reservation.entities.extend(entities);
                reservation.has_moved_on = false;
            });
        } else {
            give_up(world, ticket, &entities);
        }
    }
}

/// Changes a reservation, and ends it once it has both a client and something to give that client.
fn update(world: &mut World, ticket: Ticket, change: impl FnOnce(&mut Reservation)) {
    let Some(mut reservation) = tickets(world).open.remove(&ticket) else { return };
    change(&mut reservation);
    let here: Vec<_> = reservation.entities.iter().copied().filter(|&entity| awaits(world, entity, ticket)).collect();
    match reservation.client.filter(|_| !here.is_empty() || reservation.onward.is_some()) {
        Some(client) => {
            for entity in here {
                world.remove::<AwaitsClient>(entity);
                _ = world.add(entity, Owner(client));
            }
            reservation.onward.into_iter().for_each(|follow| world.emit(To(client, follow)));
        }
        None => _ = tickets(world).open.insert(ticket, reservation),
    }
}

pub fn expire(world: &mut World) {
    let now = world.time().tick;
    // A client that has come in time waits for as long as the next zone takes to answer.
    let is_over = |it: &Reservation| it.last_tick < now && !(it.client.is_some() && it.has_moved_on);
    // A mutable borrow would make the journal hash the resource again.
    if world.resource::<Tickets>().is_some_and(|tickets| tickets.open.values().any(is_over)) {
        let expired: Vec<_> = tickets(world).open.extract_if(.., |_, reservation| is_over(reservation)).collect();
        expired.into_iter().for_each(|(ticket, reservation)| give_up(world, ticket, &reservation.entities));
    }
}

fn give_up(world: &mut World, ticket: Ticket, entities: &[Entity]) {
    for &entity in entities {
        if awaits(world, entity, ticket) {
            world.remove::<AwaitsClient>(entity);
            world.emit(Unclaimed { entity });
        }
    }
}
