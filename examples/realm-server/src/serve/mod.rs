//! `realm serve`: the whole map, one of its zones, or all four with a thread each.

mod hasher;
mod host;
mod logins;
mod options;
mod prometheus;
mod running;
mod status;

use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

pub use host::{Host, Settings};
pub use options::Options;
use options::{PENDING_LOGINS, port_of};
use running::{Running, log};

use crate::game::{self, Region};
use crate::interrupt::Interrupt;
use crate::{Result, open_files, page};

pub fn run(options: &Options) -> Result<()> {
    let regions = options.regions();
    if options.reinstate {
        return reinstate(regions[0], options);
    }
    let sockets = options.max_clients.saturating_add(PENDING_LOGINS).saturating_mul(regions.len() as u32);
    open_files::allow(sockets.saturating_add(page::MOST_CONNECTIONS))?;
    let (interrupt, bus) = (Interrupt::catch()?, options.bus()?);
    if let Some(port) = options.metrics_port {
        let address = SocketAddr::new(options.metrics_address, port_of(regions[0], port)?);
        prometheus::serve(address)?;
        log(Region::Whole, &format!("metrics at http://{address}/metrics"));
    }

    let open = |&region: &Region| prometheus::for_zone(region.name(), || Running::open(region, &bus, options));
    let zones = regions.iter().map(open).collect::<Result<Vec<_>>>()?;
    // Only the first zone takes the page's usual port, since four processes may share a machine.
    let has_picked_port = options.port == 0 || regions[0].number() > 0;
    let game = page::Game { address: zones[0].host.address(), has_picked_port, tls: options.tls() };
    let page = page::start(&options.page, &game)?;
    zones.iter().for_each(|zone| zone.announce(options));
    page.iter().for_each(|page| log(Region::Whole, &page.to_string()));
    if options.tls().is_none() && !options.address.is_loopback() {
        log(Region::Whole, "warning: secrets cross the network in the clear; give --tls-certificate and --tls-key");
    }

    let run_zone = |zone: Running| {
        let name = zone.region.name();
        let outcome =
            catch_unwind(AssertUnwindSafe(|| prometheus::for_zone(name, || zone.tick_until(&interrupt, options))));
        // When one zone fails, the others close too, so that whatever watches the process starts it again.
        interrupt.raise();
        outcome.unwrap_or_else(|_| Err(format!("`{name}` has panicked").into()))
    };
    thread::scope(|scope| {
        let threads: Vec<_> = zones.into_iter().map(|zone| scope.spawn(|| run_zone(zone))).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a zone's panic is caught"))
    })
}

fn reinstate(region: Region, options: &Options) -> Result<()> {
    let journal = options.journal_of(region);
    let recovered = Host::reinstate(region, &journal, game::new_world(options.npcs, options.seed))?;
    recovered.set_aside.iter().for_each(|old| log(region, &format!("the damaged file is now {}", old.display())));
    log(region, &format!("reinstated {}; now start without --reinstate", journal.display()));
    Ok(())
}
