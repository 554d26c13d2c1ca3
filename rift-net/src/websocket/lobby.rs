//! The connections that have not logged in yet. They are grouped by address, so that one address cannot crowd out others.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Semaphore, watch};

pub struct Lobby {
    capacity: usize,
    turns_per_origin: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    origins: HashMap<IpAddr, Origin>,
    len: usize,
    last_number: u64,
}

/// The connections from one address, by the number of their tickets. To drop a sender displaces its connection.
struct Origin {
    /// Those with no login waiting: they have yet to send one, or have been refused.
    idle: BTreeMap<u64, watch::Sender<()>>,
    queued: BTreeMap<u64, watch::Sender<()>>,
    turns: Arc<Semaphore>,
}

impl Origin {
    fn len(&self) -> usize {
        self.idle.len() + self.queued.len()
    }

    /// The ticket that loses least: the oldest idle one, or else the last in the queue.
    fn first_to_go(&self) -> Option<u64> {
        self.idle.keys().next().or(self.queued.keys().next_back()).copied()
    }
}

/// One connection's place in the lobby, until it is dropped.
pub struct Ticket {
    lobby: Arc<Lobby>,
    origin: IpAddr,
    number: u64,
    presence: watch::Receiver<()>,
    /// A login needs one of its address's turns to join the queue that all addresses share.
    pub turns: Arc<Semaphore>,
}

impl Lobby {
    pub fn new(capacity: usize, turns_per_origin: usize) -> Arc<Self> {
        Arc::new(Self { capacity, turns_per_origin, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Always gives a place. In a full lobby, the address with the most connections loses one.
    pub fn enter(self: &Arc<Self>, address: IpAddr) -> Ticket {
        let mut state = self.state();
        if state.len >= self.capacity {
            state.displace_one();
        }
        state.len += 1;
        state.last_number += 1;
        let (origin, number) = (origin_of(address), state.last_number);
        let (sender, presence) = watch::channel(());
        let entry = state.origins.entry(origin).or_insert_with(|| Origin {
            idle: BTreeMap::new(),
            queued: BTreeMap::new(),
            turns: Arc::new(Semaphore::new(self.turns_per_origin)),
        });
        entry.idle.insert(number, sender);
        Ticket { lobby: self.clone(), origin, number, presence, turns: entry.turns.clone() }
    }
}

impl State {
    fn displace_one(&mut self) {
        let rank = |origin: &Origin| (origin.len(), !origin.idle.is_empty(), std::cmp::Reverse(origin.first_to_go()));
        let largest = self.origins.iter().max_by_key(|(_, origin)| rank(origin));
        if let Some((address, number)) = largest.and_then(|(address, origin)| Some((*address, origin.first_to_go()?))) {
            self.remove(address, number);
        }
    }

    fn remove(&mut self, address: IpAddr, number: u64) {
        let Some(origin) = self.origins.get_mut(&address) else { return };
        if origin.idle.remove(&number).or_else(|| origin.queued.remove(&number)).is_some() {
            self.len -= 1;
        }
        if origin.len() == 0 {
            self.origins.remove(&address);
        }
    }
}

impl Ticket {
    /// Notes whether this connection has a login waiting, which protects it while its address has an idle one.
    pub fn set_queued(&self, is_queued: bool) {
        if let Some(Origin { idle, queued, .. }) = self.lobby.state().origins.get_mut(&self.origin) {
            let (from, to) = if is_queued { (idle, queued) } else { (queued, idle) };
            to.extend(from.remove_entry(&self.number));
        }
    }

    /// Returns once this connection has lost its place to a newer one.
    pub async fn displaced(&self) {
        let _ = self.presence.clone().changed().await;
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.lobby.state().remove(self.origin, self.number);
    }
}

/// One subscriber usually has a whole /64 of IPv6 addresses, so those count as one.
fn origin_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn enter(lobby: &Arc<Lobby>, address: &str) -> Ticket {
        lobby.enter(address.parse().unwrap())
    }

    fn displaced<const N: usize>(tickets: [&Ticket; N]) -> [bool; N] {
        tickets.map(|ticket| ticket.displaced().now_or_never().is_some())
    }

    #[test]
    fn a_crowd_from_one_network_displaces_only_its_own() {
        let lobby = Lobby::new(3, 1);
        let player = enter(&lobby, "192.0.2.1");
        let [a, b, c, d] = [1, 2, 3, 4].map(|host| enter(&lobby, &format!("2001:db8::{host}")));
        assert_eq!(displaced([&player, &a, &b, &c, &d]), [false, true, true, false, false]);
        assert!(Arc::ptr_eq(&c.turns, &d.turns) && !Arc::ptr_eq(&c.turns, &player.turns));
    }

    #[test]
    fn the_idle_go_first_and_then_the_last_in_the_queue() {
        let lobby = Lobby::new(3, 1);
        let [first, idle, second] = [(); 3].map(|()| enter(&lobby, "192.0.2.1"));
        first.set_queued(true);
        second.set_queued(true);
        let third = enter(&lobby, "192.0.2.1");
        assert_eq!(displaced([&first, &idle, &second]), [false, true, false]);
        third.set_queued(true);
        let fourth = enter(&lobby, "192.0.2.2");
        assert_eq!(displaced([&first, &second, &third]), [false, false, true]);

        drop([first, idle, second, third, fourth]);
        let state = lobby.state();
        assert_eq!((state.len, state.origins.len()), (0, 0));
    }
}
