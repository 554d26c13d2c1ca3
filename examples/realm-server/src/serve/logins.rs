//! Checking secrets, off the game's thread.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rift::World;

use super::hasher::Hasher;
use crate::credentials::Credentials;
use crate::game::Account;

/// A copy of each account's hash. A hash takes too long for a tick, and other threads cannot read the world.
pub struct Logins {
    hashes: Mutex<HashMap<String, String>>,
    most_accounts: usize,
    hasher: Hasher,
}

impl Logins {
    pub fn of(world: &World, most_accounts: usize) -> Self {
        let hashes = world.query::<&Account>().map(|account| (account.name.clone(), account.hash.clone())).collect();
        Self { hashes: Mutex::new(hashes), most_accounts, hasher: Hasher::default() }
    }

    /// Gives the account that a login text opens, or the reason to tell the client. An unknown name gets a new account.
    pub fn check(&self, login: &str) -> Result<Account, String> {
        let credentials = Credentials::from_login(login)?;
        let (name, secret) = (credentials.name(), credentials.secret());
        let failed = |cause| format!("the server has failed to hash the secret: {cause}");
        let known = self.hashes().get(name).cloned();
        let (hash, is_new) = match known {
            Some(hash) => (hash, false),
            None => {
                let own = self.hasher.hash(secret).map_err(failed)?;
                // Another login may have claimed the name while this one was hashing.
                let hash = self.claim(name, &own)?;
                let is_new = hash == own;
                (hash, is_new)
            }
        };
        if !is_new && !self.hasher.verify(secret, &hash).map_err(failed)? {
            return Err(format!("that is not the secret of `{name}`; if you are new, choose another name"));
        }
        Ok(Account { name: name.to_owned(), hash })
    }

    /// The account's keeper has the last word, over a hash that this zone has made for the same name too.
    pub fn learn(&self, account: &Account) {
        self.hashes().insert(account.name.clone(), account.hash.clone());
    }

    /// Gives the name this hash unless it has one, and returns the one that it has then.
    fn claim(&self, name: &str, hash: &str) -> Result<String, String> {
        let mut hashes = self.hashes();
        if hashes.len() >= self.most_accounts && !hashes.contains_key(name) {
            return Err("this server takes no more accounts; its operator can raise --max-accounts".into());
        }
        Ok(hashes.entry(name.to_owned()).or_insert_with(|| hash.to_owned()).clone())
    }

    fn hashes(&self) -> MutexGuard<'_, HashMap<String, String>> {
        // Every change is one insertion, so a panic cannot leave the map half changed.
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
