//! One zone that ticks in real time until it is interrupted.

use std::io::{self, Write};
use std::thread;
use std::time::Instant;

use rift::console::{self, Console, Token};
use rift::zones::Bus;

use super::host::Host;
use super::options::{Options, port_of};
use super::status::Status;
use crate::Result;
use crate::game::{self, Game, Region};
use crate::interrupt::Interrupt;

pub struct Running {
    pub region: Region,
    pub host: Host,
    console: Option<Console>,
    /// What was last logged about the bus.
    bus_error: Option<String>,
}

impl Running {
    pub fn open(region: Region, bus: &Bus, options: &Options) -> Result<Self> {
        let open_console = |port| -> Result<Console> {
            Ok(Console::open(console::Options::new(Token::from_env()?).port(port_of(region, port)?))?)
        };
        let console = options.console_port.map(open_console).transpose()?;
        let host = Host::open(options.settings_of(region, bus)?, game::new_world(options.npcs, options.seed))?;
        Ok(Self { region, host, console, bus_error: None })
    }

    pub fn announce(&self, options: &Options) {
        let (recovered, journal) = (self.host.zone().recovered(), options.journal_of(self.region));
        if !recovered.is_new {
            log(self.region, &format!("recovered {}, with {} ticks replayed", journal.display(), recovered.replayed));
        }
        if let Some(console) = &self.console {
            log(self.region, &format!("console at {}", console.address()));
        }
        log(self.region, &format!("listening on {}://{}", options.scheme(), self.host.address()));
    }

    pub fn tick_until(mut self, interrupt: &Interrupt, options: &Options) -> Result<()> {
        let (mut due, mut status) = (Instant::now(), Status::default());
        while !interrupt.has_come() {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            self.host.tick()?;
            status.record(due.elapsed(), options.tick_length());
            if status.ticks() == options.status_every {
                log(self.region, &status.take_line(&self.host));
            }
            self.console.iter_mut().for_each(|console| console.serve::<Game>(self.host.world_mut()));
            self.watch_bus();
            // Lost time is not made up for, since a burst of ticks would give the players no time to answer.
            due = Instant::now().max(due + options.tick_length());
        }
        log(self.region, &status.take_line(&self.host));
        self.host.close()?;
        log(self.region, &format!("saved and closed {}", options.journal_of(self.region).display()));
        Ok(())
    }

    fn watch_bus(&mut self) {
        let error = self.host.zone().bus_error();
        if error != self.bus_error {
            log(self.region, &error.as_ref().map_or("the bus is up".into(), |why| format!("the bus is down: {why}")));
            self.bus_error = error;
        }
    }
}

/// Unlike `println!`, this does not end the game when nobody reads the output any more.
pub fn log(region: Region, line: &str) {
    _ = match region {
        Region::Whole => writeln!(io::stdout(), "{line}"),
        zone => writeln!(io::stdout(), "{}: {line}", zone.name()),
    };
}
