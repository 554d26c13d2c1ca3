//! The world, its journal and its connections, and what one tick does with them.

use std::fs::File;
use std::net::SocketAddr;
use std::path::Path;

use rift::journal::{Journal, Recovered};
use rift::net::websocket::{ListenOptions, Listener};
use rift::net::{Limits, Server};
use rift::prelude::*;

use super::logins::Logins;
use crate::Result;
use crate::game::{Account, Dismissed, Game, LoggedIn};
use crate::protocol::{LONGEST_LINE, Realm};

/// A running server without a clock: whoever holds it says when to tick.
pub struct Host {
    world: World,
    journal: Journal,
    server: Server<Realm>,
    listener: Listener<Account>,
}

impl Host {
    /// Goes on from the journal, or with `world` if the journal is new.
    pub fn open(
        journal: &Path,
        mut world: World,
        listen: ListenOptions,
        most_accounts: usize,
    ) -> Result<(Self, Recovered)> {
        Game::check_saves()?;
        create_private(journal);
        let mut journal = Journal::open(journal)?;
        let recovered = journal.recover::<Game>(&mut world)?;
        let logins = Logins::of(&world, most_accounts);
        let listener = Listener::open(listen, move |login: &str| logins.check(login))?;

        // This tick stores the characters that a crash has left in the world. It and the first update are slow, since
        // they save and encode all of a new world, so they come before the first client.
        let mut server = Server::with_limits(limits());
        server.disconnect_absent(&mut world);
        journal.tick::<Game>(&mut world)?;
        server.update(&mut world)?;
        Ok((Self { world, journal, server, listener }, recovered))
    }

    /// Runs one tick. It is in the journal before any client hears of it, so a crash takes back nothing that one has seen.
    pub fn tick(&mut self) -> Result<()> {
        let Self { world, journal, server, listener } = self;
        for (client, account) in listener.receive(server, world) {
            world.emit(LoggedIn { client, account });
        }
        journal.tick::<Game>(world)?;
        server.update(world)?;
        listener.send(server);
        for Dismissed { client, reason } in world.events() {
            listener.kick(*client, reason);
        }
        Ok(())
    }

    /// Ends every connection, stores the characters in one last tick, and closes the journal.
    pub fn close(self) -> Result<()> {
        let Self { mut world, mut journal, mut server, mut listener } = self;
        listener.close(&mut server, &mut world);
        journal.tick::<Game>(&mut world)?;
        Ok(journal.close(&world)?)
    }

    pub fn world(&self) -> &World {
        &self.world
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
