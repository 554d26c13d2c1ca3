//! The first message of each end, which lists its protocol, and the message that turns a client away.

use crate::ClientId;
use crate::error::{NetError, Result, printable};
use crate::protocol::{Declaration, Listed, Role};
use crate::wire::{Unread, put_number, put_text, tag};

const MAGIC: &[u8] = b"RIFT";
const WIRE_VERSION: u64 = 1;

/// A message that makes [`Client::receive`](crate::Client::receive) return [`NetError::Refused`] with this reason. Send it
/// last, before you close a connection. It needs no server, so it can also refuse a login.
///
/// ```
/// # use rift::net::{Client, replicate};
/// # replicate! { Realm {} }
/// let error = Client::<Realm>::new().receive(&mut rift::World::new(), &rift::net::refusal("the realm is full"));
/// assert_eq!(error.unwrap_err().to_string(), "the server has refused this client: the realm is full");
/// ```
pub fn refusal(reason: &str) -> Vec<u8> {
    let mut message = vec![tag::REFUSAL];
    put_text(&mut message, &printable(reason));
    message
}

pub fn hello(protocol: &Declaration) -> Vec<u8> {
    greeting(tag::HELLO, protocol)
}

pub fn welcome(protocol: &Declaration, client: ClientId) -> Vec<u8> {
    let mut message = greeting(tag::WELCOME, protocol);
    put_number(&mut message, client.0);
    message
}

fn greeting(tag: u8, protocol: &Declaration) -> Vec<u8> {
    let mut message = [&[tag], MAGIC].concat();
    put_number(&mut message, WIRE_VERSION);
    put_number(&mut message, protocol.types().count() as u64);
    for listed in protocol.types() {
        message.push(listed.role as u8);
        put_text(&mut message, &listed.name);
        put_number(&mut message, listed.version.into());
        message.extend(listed.layout.to_le_bytes());
    }
    message
}

/// Reads what follows the tag of a greeting, up to the end of its list of types.
pub fn check(protocol: &Declaration, unread: &mut Unread<'_>) -> Result<()> {
    if unread.bytes(MAGIC.len())? != MAGIC {
        return Err(NetError::malformed("it is no greeting of Rift's"));
    }
    let there = unread.number()?;
    if there != WIRE_VERSION {
        return Err(NetError::WireVersion { here: WIRE_VERSION, there });
    }
    let (mut own, mut others) = (protocol.types().map(Entry::of), 0..unread.number::<u64>()?);
    loop {
        match (own.next(), others.next().map(|_| Entry::read(unread)).transpose()?) {
            (None, None) => return Ok(()),
            (here, there) if here == there => {}
            (here, there) => return Err(difference(here, there)),
        }
    }
}

/// One type of a greeting.
#[derive(Clone, Copy, PartialEq)]
struct Entry<'a> {
    role: Role,
    name: &'a str,
    version: u32,
    layout: u64,
}

impl<'a> Entry<'a> {
    fn of(listed: &'a Listed) -> Self {
        Self { role: listed.role, name: &listed.name, version: listed.version, layout: listed.layout }
    }

    fn read(unread: &mut Unread<'a>) -> Result<Self> {
        let role =
            *Role::ALL.get(usize::from(unread.byte()?)).ok_or_else(|| NetError::malformed("a type has no role"))?;
        let (name, version) = (unread.text()?, unread.number()?);
        Ok(Self { role, name, version, layout: u64::from_le_bytes(unread.bytes(8)?.try_into().expect("8 bytes")) })
    }

    fn describe(self) -> String {
        let version = if self.version == 1 { String::new() } else { format!(" at version {}", self.version) };
        format!("the {} `{}`{version}", self.role.word(), printable(self.name))
    }
}

fn difference(here: Option<Entry<'_>>, there: Option<Entry<'_>>) -> NetError {
    let [here, mut there] = [here, there].map(|entry| entry.map_or("no further type".into(), Entry::describe));
    if here == there {
        there += " with other fields or options";
    }
    NetError::DifferentProtocol { here, there }
}
