//! A world, a loop and a journal, on a bus.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use rift_core::__zoning::{live_events, set_opening};
use rift_core::{Event, World};
use rift_journal::{Journal, JournalError, Recovered};
use rift_loop::GameLoop;
use rift_net::ClientId;

use crate::courier::Courier;
use crate::error::{Result, check_name};
use crate::following::{self, Redemption, Tickets};
use crate::identity::Identity;
use crate::ledger::{Ledger, Link};
use crate::receiving::open_tick;
use crate::ticket::Mint;
use crate::{Bus, Stranded, Ticket, ZoneError, ZoneOptions};

/// One part of a world that is split over processes or machines. `L` is its loop.
///
/// ```
/// use rift::prelude::*;
/// use rift::zones::*;
///
/// #[rift::event] struct Toll(u64);
/// #[rift::resource(default)] #[derive(Default)] struct Takings(u64);
/// system! { Till { uses { tolls: events(Toll), takings: mut Takings } run { for it in tolls { takings.0 += it.0; } } } }
/// game_loop! { Game { main(Till) } }
///
/// # let folder = tempfile::tempdir()?;
/// for run in 1..=3 {
///     let mut zone = Zone::<Game>::open("bridge", folder.path().join("bridge.db"), Bus::local(), World::new())?;
///     zone.emit(Toll(5));
///     zone.tick()?;
///     assert_eq!(zone.world().resource::<Takings>().unwrap().0, 5 * run);
/// }
/// # Ok::<(), rift::Error>(())
/// ```
///
/// To drop it is like a crash, and loses no tick. [`close`](Self::close) also saves, as an upgrade needs.
pub struct Zone<L> {
    name: String,
    world: World,
    journal: Journal,
    courier: Courier,
    recovered: Recovered,
    client_url: String,
    /// The ledger's identity and revision when it was last looked at.
    last_seen: (Identity, u64),
    game_loop: PhantomData<fn() -> L>,
}

impl<L: GameLoop> Zone<L> {
    /// Recovers the zone from its journal, or begins one with `world` if the journal is new. It does not wait for the bus.
    ///
    /// # Errors
    ///
    /// If the name is not valid or is another journal's, if the journal is that of another zone, and as for
    /// `Journal::open` and `Journal::recover`.
    pub fn open(name: &str, journal: impl AsRef<Path>, bus: Bus, world: World) -> Result<Self> {
        Self::open_with(name, journal, bus, world, ZoneOptions::new())
    }

    /// Like [`open`](Self::open), with other [`ZoneOptions`].
    ///
    /// # Errors
    ///
    /// As for `open`.
    pub fn open_with(
        name: &str,
        path: impl AsRef<Path>,
        bus: Bus,
        mut world: World,
        options: ZoneOptions,
    ) -> Result<Self> {
        let (mut journal, recovered) = recover::<L>(name, path.as_ref(), &mut world, &options, Journal::recover::<L>)?;
        journal.__commit_changes(&world)?;
        let ledger: &Ledger = world.resource().expect("`recover` has put it there");
        let (courier, last_seen) = (Courier::join(&bus, ledger)?, (ledger.identity, ledger.revision));
        let (name, client_url) = (name.to_owned(), String::new());
        Ok(Self { name, world, journal, courier, recovered, client_url, last_seen, game_loop: PhantomData })
    }

    /// Makes a backup, a damaged journal or a new one the zone's own, when its last journal is gone for good. Call it once,
    /// and then [`open`](Self::open) the zone. `world` is what a new journal begins with, such as a loaded save.
    ///
    /// The other zones go on from the present. So what has left this zone since the backup exists twice, and what has
    /// arrived since then is lost.
    ///
    /// # Errors
    ///
    /// As for `open` and `Journal::salvage`.
    pub fn reinstate(
        name: &str,
        journal: impl AsRef<Path>,
        mut world: World,
        options: ZoneOptions,
    ) -> Result<Recovered> {
        let (journal, recovered) = recover::<L>(name, journal.as_ref(), &mut world, &options, Journal::salvage::<L>)?;
        let ledger: &mut Ledger = world.resource_mut().expect("`recover` has put it there");
        ledger.identity = ledger.identity.successor();
        ledger.links.values_mut().for_each(Link::restart);
        // The old key would issue the tickets again that it has issued since the backup.
        world.resource_mut::<Tickets>().into_iter().for_each(|tickets| tickets.mint = Mint::new());
        journal.close(&world)?;
        Ok(recovered)
    }

    /// Takes in what has come, runs one tick, commits it, and then sends what the tick has left in the outbox. It never
    /// waits for the bus.
    ///
    /// # Errors
    ///
    /// As for `Journal::tick`. After [`NameTaken`](ZoneError::NameTaken) or [`OutOfStep`](ZoneError::OutOfStep) no tick
    /// has run, and none will. A bus that is down is no error; see [`bus_error`](Self::bus_error).
    ///
    /// # Panics
    ///
    /// If the tick does. Nothing of it is stored or sent then, so open the zone again to go on from the tick before.
    pub fn tick(&mut self) -> Result<()> {
        // A world that cannot tick must not be handed letters, which would pile up in it.
        L::start(&mut self.world).map_err(ZoneError::Tick)?;
        let ledger = checked_ledger(&self.world, &self.name, &mut self.last_seen)?;
        for delivery in self.courier.collect(ledger, &self.client_url)? {
            self.world.emit(delivery);
        }
        let outcome = self.journal.tick::<L>(&mut self.world);
        if matches!(outcome, Ok(()) | Err(JournalError::Tick(_))) {
            let ledger = checked_ledger(&self.world, &self.name, &mut self.last_seen)?;
            self.courier.dispatch(ledger);
            #[cfg(feature = "metrics")]
            crate::gauges::record(ledger, self.courier.bus_error().is_none());
        }
        Ok(outcome?)
    }

    /// Brings any world to a tick of this zone that the journal still keeps, as `Journal::replay` does. Nothing is sent.
    ///
    /// # Errors
    ///
    /// As for `Journal::replay`.
    pub fn replay(&mut self, world: &mut World, tick: u64) -> Result<()> {
        set_opening(world, open_tick);
        Ok(self.journal.replay::<L>(world, tick)?)
    }
}

impl<L> Zone<L> {
    /// The name that other zones send to.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The zone's world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, as a `Server` needs it. Any change but an event makes the next tick save the whole world. Do not restore,
    /// load or replace it: the other zones cannot go back with it, so `tick` refuses such a world.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Emits an event from outside, for the next tick.
    pub fn emit<E: Event>(&mut self, event: E) {
        self.world.emit(event);
    }

    /// How many parcels and events this zone has sent that their zone has not confirmed yet.
    pub fn in_transit(&self) -> usize {
        self.world.resource().map_or(0, Ledger::in_transit)
    }

    /// The parcels that came back to this zone, and that it could not import either.
    pub fn stranded(&self) -> &[Stranded] {
        self.world.resource::<Ledger>().map_or(&[], |ledger| &ledger.stranded.0)
    }

    /// Why the bus cannot be used just now, such as a broker that is down or refuses the login. The zone keeps trying.
    pub fn bus_error(&self) -> Option<String> {
        self.courier.bus_error()
    }

    /// What `open` found in the journal.
    pub fn recovered(&self) -> &Recovered {
        &self.recovered
    }

    /// Sets the `url` of each `Follow` that brings a client to this zone. It is empty at first, and is not stored.
    pub fn set_client_url(&mut self, url: impl Into<String>) {
        self.client_url = url.into();
    }

    /// Makes `client` the `Owner` of the entities that a ticket was issued for, as the next tick begins. Returns `false` if
    /// the ticket is unknown, used or too old; drop the client then.
    #[must_use = "a client with a bad ticket should be dropped"]
    pub fn redeem(&mut self, client: ClientId, ticket: Ticket) -> bool {
        let is_shown_already = live_events::<Redemption>(&self.world).iter().any(|shown| shown.ticket == ticket);
        let is_good = !is_shown_already && following::is_valid(&self.world, ticket);
        if is_good {
            self.world.emit(Redemption { client, ticket });
        }
        is_good
    }

    /// Saves, so that the next `open` replays nothing and works under changed code. What is in transit stays in the outbox.
    /// It gives the last frames two seconds at most to reach the bus.
    ///
    /// # Errors
    ///
    /// As for `Journal::close`.
    pub fn close(mut self) -> Result<()> {
        checked_ledger(&self.world, &self.name, &mut self.last_seen)?;
        self.courier.close();
        Ok(self.journal.close(&self.world)?)
    }
}

/// Opens a journal, fills the world from it, and gives the world a zone's resources with these options.
fn recover<L: GameLoop>(
    name: &str,
    path: &Path,
    world: &mut World,
    options: &ZoneOptions,
    fill: fn(&mut Journal, &mut World) -> Result<Recovered, JournalError>,
) -> Result<(Journal, Recovered)> {
    check_name(name)?;
    let mut journal = Journal::open_with(path, options.for_journal())?;
    set_opening(world, open_tick);
    let recovered = fill(&mut journal, world)?;

    let mut ledger = world.remove_resource().unwrap_or_else(|| Ledger::new(name, 0));
    if ledger.name != name {
        return Err(ZoneError::WrongName { path: path.to_owned(), recorded: ledger.name, given: name.to_owned() });
    }
    let mut tickets = world.remove_resource().unwrap_or_else(|| Tickets::new(0));
    ledger.outbox_bytes = options.outbox_bytes;
    tickets.lifetime = options.ticket_lifetime.div_duration_f64(L::TICK).ceil() as u64;
    world.insert_resource(ledger);
    world.insert_resource(tickets);
    Ok((journal, recovered))
}

fn checked_ledger<'w>(world: &'w World, name: &str, last_seen: &mut (Identity, u64)) -> Result<&'w Ledger> {
    let is_own = |ledger: &&Ledger| ledger.identity == last_seen.0 && ledger.revision >= last_seen.1;
    let ledger = world.resource().filter(is_own).ok_or_else(|| ZoneError::WorldReplaced { zone: name.to_owned() })?;
    last_seen.1 = ledger.revision;
    Ok(ledger)
}

impl<L> fmt::Debug for Zone<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Zone").field("name", &self.name).field("in_transit", &self.in_transit()).finish_non_exhaustive()
    }
}
