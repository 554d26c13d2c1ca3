//! One zone and its connections, and what one tick does with them.

use std::fs::File;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use rift::journal::Recovered;
use rift::net::websocket::{ListenOptions, Listener};
use rift::net::{Limits, Server};
use rift::prelude::*;
use rift::zones::{Bus, Returned, Ticket, Zone, ZoneOptions};

use super::logins::Logins;
use crate::Result;
use crate::game::{Account, Dismissed, Game, LoggedIn, Notice, Region, Reinstated, Visit};
use crate::protocol::{LONGEST_LINE, Realm};

pub struct Settings {
    pub region: Region,
    pub journal: PathBuf,
    pub bus: Bus,
    pub zone: ZoneOptions,
    pub listen: ListenOptions,
    /// The scheme and the host by which clients reach this machine, as in `wss://realm.example`.
    pub origin: String,
    pub most_accounts: usize,
}

enum Login {
    Account(Account),
    Ticket(Ticket),
}

/// A running server without a clock: whoever holds it says when to tick.
pub struct Host {
    zone: Zone<Game>,
    server: Server<Realm>,
    listener: Listener<Login>,
    logins: Arc<Logins>,
}

impl Host {
    /// Goes on from the journal, or with `world` if the journal is new.
    pub fn open(settings: Settings, mut world: World) -> Result<Self> {
        let Settings { region, journal, bus, zone, listen, origin, most_accounts } = settings;
        Game::check_saves()?;
        create_private(&journal);
        world.insert_resource(region);
        let mut zone = Zone::open_with(region.name(), journal, bus, world, zone)?;

        let logins = Arc::new(Logins::of(zone.world(), most_accounts));
        let checker = logins.clone();
        let check =
            move |login: &str| login.parse().map(Login::Ticket).or_else(|_| checker.check(login).map(Login::Account));
        let listener = Listener::open(listen, check)?;
        zone.set_client_url(format!("{origin}:{}", listener.address().port()));

        // This tick stores the characters that a crash has left in the world. It and the first update are slow, since
        // they save and encode all of a new world, so they come before the first client.
        let mut server = Server::with_limits(limits());
        server.disconnect_absent(zone.world_mut());
        let mut host = Self { zone, server, listener, logins };
        host.advance().map(|()| host)
    }

    /// Makes a backup, or a new journal with `world`, the zone's own. The other zones hear of it once this one is open.
    pub fn reinstate(region: Region, journal: &Path, mut world: World) -> Result<Recovered> {
        create_private(journal);
        world.insert_resource(region);
        let recovered = Zone::<Game>::reinstate(region.name(), journal, world, ZoneOptions::new())?;
        if region != Region::Whole {
            // On a bus of its own, what this tick sends stays in the outbox.
            let mut zone = Zone::<Game>::open(region.name(), journal, Bus::local(), World::new())?;
            zone.emit(Reinstated(Visit(UNIX_EPOCH.elapsed()?.as_micros() as u64)));
            zone.tick()?;
            zone.close()?;
        }
        Ok(recovered)
    }

    /// Runs one tick. It is in the journal before any client hears of it, so a crash takes back nothing that one has seen.
    pub fn tick(&mut self) -> Result<()> {
        let Self { zone, server, listener, .. } = self;
        for (client, login) in listener.receive(server, zone.world_mut()) {
            match login {
                Login::Account(account) => zone.emit(LoggedIn { client, account }),
                Login::Ticket(ticket) if zone.redeem(client, ticket) => {}
                Login::Ticket(_) => listener.kick(client, "this ticket is used or too old; log in again"),
            }
        }
        self.advance()
    }

    fn advance(&mut self) -> Result<()> {
        let Self { zone, server, listener, logins } = self;
        zone.tick()?;
        server.update(zone.world_mut())?;
        listener.send(server);
        for Dismissed { client, reason } in zone.world().events() {
            listener.kick(*client, reason);
        }
        for notice in zone.world().events() {
            if let Notice::Known { account, .. } = notice {
                logins.learn(account);
            }
        }
        // A character that has come back may have lost its client while it was away.
        if !zone.world().events::<Returned>().is_empty() {
            server.disconnect_absent(zone.world_mut());
        }
        Ok(())
    }

    /// Ends every connection, sends the characters to their keepers in one last tick, and closes the journal.
    pub fn close(self) -> Result<()> {
        let Self { mut zone, mut server, mut listener, .. } = self;
        listener.close(&mut server, zone.world_mut());
        zone.tick()?;
        Ok(zone.close()?)
    }

    pub fn zone(&self) -> &Zone<Game> {
        &self.zone
    }

    pub fn world(&self) -> &World {
        self.zone.world()
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.zone.world_mut()
    }

    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn clients(&self) -> usize {
        self.server.clients().len()
    }
}

/// The journal holds the hashes, so a new one is for its owner's eyes alone. It takes an empty file as new.
fn create_private(path: &Path) {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // If the file exists, there is nothing to do. If it cannot be made, the journal will say why.
    _ = options.write(true).create_new(true).open(path);
}

/// Every input goes into the journal, so these also bound how fast one client can fill the disk.
fn limits() -> Limits {
    let mut limits = Limits::default();
    // The longest input is a line of chat: four bytes for each character, and a few before them.
    limits.input_bytes = 4 * LONGEST_LINE + 8;
    limits.inputs_per_update = 32;
    limits
}
