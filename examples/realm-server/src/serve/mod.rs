//! `realm serve`: a [`Host`] that ticks in real time until it is interrupted.

mod hasher;
mod host;
mod logins;
mod status;

use std::fs;
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use clap::value_parser;
pub use host::Host;
use rift::net::websocket::ListenOptions;
use status::Status;

use crate::game::{self, Game};
use crate::interrupt::Interrupt;
use crate::{Result, open_files, page};

/// How many connections may wait to log in.
const PENDING_LOGINS: u32 = 512;

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on. 0.0.0.0 lets other machines in
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    address: IpAddr,
    /// The port to listen on. 0 picks a free one
    #[arg(long, default_value_t = 4000)]
    port: u16,
    /// Serves wss:// with this PEM chain of certificates
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_certificate: Option<PathBuf>,
    /// The PEM private key of the certificate
    #[arg(long, value_name = "FILE", requires = "tls_certificate")]
    tls_key: Option<PathBuf>,
    /// Keeps the world and the accounts, and is gone on from if it exists
    #[arg(long, value_name = "FILE", default_value = "realm.db")]
    journal: PathBuf,
    /// How many creatures live in a new world
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(..=50_000_000))]
    npcs: u32,
    /// Decides every roll of the dice in a new world
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many clients may be connected at once
    #[arg(long, default_value_t = 2500, value_parser = value_parser!(u32).range(1..))]
    max_clients: u32,
    /// How many accounts may exist
    #[arg(long, default_value_t = 100_000)]
    max_accounts: usize,
    /// The time from one tick to the next, in milliseconds. A shorter one speeds the game up, as for a test
    #[arg(long, default_value_t = Game::TICK.as_millis() as u64, value_parser = value_parser!(u64).range(1..=2000))]
    tick_ms: u64,
    /// How many ticks lie between two status lines
    #[arg(long, value_name = "TICKS", default_value_t = 50, value_parser = value_parser!(u32).range(1..))]
    status_every: u32,
    #[command(flatten)]
    page: page::Options,
}

pub fn run(options: &Options) -> Result<()> {
    open_files::allow(options.max_clients.saturating_add(PENDING_LOGINS + page::MOST_CONNECTIONS))?;
    let interrupt = Interrupt::catch()?;

    let world = game::new_world(options.npcs, options.seed);
    let (mut host, recovered) = Host::open(&options.journal, world, listen_options(options)?, options.max_accounts)?;
    if !recovered.is_new {
        log(&format!("recovered {}, with {} ticks replayed", options.journal.display(), recovered.replayed));
    }
    let tls = options.tls_certificate.as_deref().zip(options.tls_key.as_deref());
    let game = page::Game { address: host.address(), has_picked_port: options.port == 0, tls };
    let page = page::start(&options.page, &game)?;
    let scheme = if options.tls_key.is_some() { "wss" } else { "ws" };
    log(&format!("listening on {scheme}://{}", host.address()));
    if let Some(page) = &page {
        log(&page.to_string());
    }
    if options.tls_key.is_none() && !options.address.is_loopback() {
        log("warning: secrets cross the network in the clear; give --tls-certificate and --tls-key");
    }

    tick_until(&interrupt, &mut host, options)?;
    host.close()?;
    log(&format!("saved and closed {}", options.journal.display()));
    Ok(())
}

fn listen_options(options: &Options) -> Result<ListenOptions> {
    let read = |path: &Path| fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()));
    let listen = ListenOptions::port(options.port)
        .address(options.address)
        .connections(options.max_clients as usize)
        .pending_connections(PENDING_LOGINS as usize)
        // The hasher has one work area, so a crowd at the door takes one core at most.
        .login_threads(1);
    Ok(match options.tls_certificate.as_ref().zip(options.tls_key.as_ref()) {
        Some((certificate, key)) => listen.tls(read(certificate)?, read(key)?),
        None => listen,
    })
}

fn tick_until(interrupt: &Interrupt, host: &mut Host, options: &Options) -> Result<()> {
    let tick_length = Duration::from_millis(options.tick_ms);
    let (mut due, mut status) = (Instant::now(), Status::default());
    while !interrupt.has_come() {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        host.tick()?;
        status.record(due.elapsed(), tick_length);
        if status.ticks() == options.status_every {
            log(&status.take_line(host));
        }
        // Lost time is not made up for, since a burst of ticks would give the players no time to answer.
        due = Instant::now().max(due + tick_length);
    }
    log(&status.take_line(host));
    Ok(())
}

/// Unlike `println!`, this does not end the game when nobody reads the output any more.
fn log(line: &str) {
    _ = writeln!(io::stdout(), "{line}");
}
