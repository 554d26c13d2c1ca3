//! Counting connections, so that one peer cannot keep the others out.

use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Weak};

use super::MOST_CONNECTIONS;

/// A browser opens six at a time, and a household shares an address.
const MOST_FOR_ONE_PEER: usize = 32;

/// A connection holds this for as long as it is open.
pub type Seat = Arc<IpAddr>;

#[derive(Default)]
pub struct Seats(Vec<Weak<IpAddr>>);

impl Seats {
    /// `None` if all seats are taken, or this peer has its share.
    pub fn take(&mut self, address: IpAddr) -> Option<Seat> {
        let seat = Arc::new(peer_at(address));
        self.0.retain(|taken| taken.strong_count() > 0);
        let own = self.0.iter().filter_map(Weak::upgrade).filter(|taken| *taken == seat).count();
        (self.0.len() < MOST_CONNECTIONS as usize && own < MOST_FOR_ONE_PEER).then(|| {
            self.0.push(Arc::downgrade(&seat));
            seat
        })
    }
}

/// One subscriber usually has a whole /64 of IPv6 addresses.
fn peer_at(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_gets_only_its_share_and_a_dropped_seat_is_free_again() {
        let mut seats = Seats::default();
        let in_network = |network, host| IpAddr::from([0x2001, 0xdb8, 0, network, 0, 0, 0, host]);
        let mut taken: Vec<_> = (0..100).filter_map(|host| seats.take(in_network(0, host))).collect();
        assert_eq!(taken.len(), MOST_FOR_ONE_PEER);

        taken.extend((1..1000).filter_map(|network| seats.take(in_network(network, 0))));
        assert_eq!(taken.len(), MOST_CONNECTIONS as usize);
        taken.swap_remove(0);
        assert!(seats.take(in_network(0, 0)).is_some());
    }
}
