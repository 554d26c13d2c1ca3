//! Four zones in this process, which tick only when a test lets them.

use std::path::PathBuf;

use realm_server::game::Region;
use realm_server::serve::Host;
use rift::prelude::*;
use rift::zones::Bus;
use tempfile::TempDir;

use crate::stage::{Playable, open_host};

pub struct Quarters {
    /// `None` while a zone is down.
    pub hosts: [Option<Host>; 4],
    /// The zone that players log in to.
    pub door: Region,
    bus: Bus,
    folder: TempDir,
}

impl Quarters {
    pub fn with(world: impl Fn() -> World) -> Self {
        let (bus, folder) = (Bus::local(), tempfile::tempdir().unwrap());
        let mut quarters = Self { hosts: Default::default(), door: Region::Northwest, bus, folder };
        Region::QUARTERS.into_iter().for_each(|region| quarters.start(region, world()));
        quarters
    }

    pub fn start(&mut self, region: Region, world: World) {
        let host = open_host(region, self.journal(region), self.bus.clone(), world);
        self.hosts[usize::from(region.number())] = Some(host);
    }

    pub fn journal(&self, region: Region) -> PathBuf {
        self.folder.path().join(region.name())
    }

    pub fn host(&mut self, region: Region) -> &mut Host {
        self.hosts[usize::from(region.number())].as_mut().unwrap()
    }

    pub fn count<T: Component>(&self) -> usize {
        let worlds = self.hosts.iter().flatten().map(Host::world);
        worlds.map(|world| world.query::<(&T, Option<&Inactive>)>().count()).sum()
    }
}

impl Playable for Quarters {
    fn url(&self) -> String {
        format!("ws://{}", self.hosts[usize::from(self.door.number())].as_ref().unwrap().address())
    }

    fn advance(&mut self) {
        self.hosts.iter_mut().flatten().for_each(|host| host.tick().unwrap());
    }
}
