//! The login with which a client follows its entity.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use siphasher::sip128::SipHasher24;

use crate::ZoneError;
use crate::identity::random;

const PREFIX: &str = "ticket-";

/// What a client logs in with at the zone that its entity has moved to. It cannot be guessed, and works once.
///
/// Parse one from a login text, and give it to [`Zone::redeem`](crate::Zone::redeem).
///
/// ```
/// use rift::zones::Ticket;
///
/// assert!("ticket-0123456789abcdef0123456789abcdef".parse::<Ticket>().is_ok());
/// assert!("ann:open sesame".parse::<Ticket>().is_err());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticket(u64, u64);

impl Ticket {
    pub(crate) fn to_login(self) -> String {
        format!("{PREFIX}{:016x}{:016x}", self.0, self.1)
    }
}

impl FromStr for Ticket {
    type Err = ZoneError;

    fn from_str(login: &str) -> Result<Self, ZoneError> {
        let number = login.strip_prefix(PREFIX).and_then(|digits| u128::from_str_radix(digits, 16).ok());
        let ticket = number.map(|number| Self((number >> 64) as u64, number as u64));
        ticket.filter(|ticket| ticket.to_login() == login).ok_or(ZoneError::NotATicket)
    }
}

/// It leaves the number out, so that a log lets nobody in.
impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ticket").finish_non_exhaustive()
    }
}

/// Makes tickets from a secret key and a count, so that a replay makes the same ones and a client can foresee none.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mint {
    key: [u64; 2],
    issued: u64,
}

impl Mint {
    pub fn new() -> Self {
        Self { key: [random(), random()], issued: 0 }
    }

    pub fn issue(&mut self) -> Ticket {
        self.issued += 1;
        let hash = SipHasher24::new_with_keys(self.key[0], self.key[1]).hash(&self.issued.to_le_bytes());
        Ticket(hash.h1, hash.h2)
    }
}
