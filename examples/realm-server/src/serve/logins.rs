//! Checking secrets, off the game's thread.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use rift::World;

use crate::credentials::Credentials;
use crate::game::Account;

/// A copy of each account's hash. A hash takes too long for a tick, and other threads cannot read the world.
pub struct Logins {
    hashes: Mutex<HashMap<String, String>>,
    most_accounts: usize,
}

impl Logins {
    pub fn of(world: &World, most_accounts: usize) -> Self {
        let hashes = world.query::<&Account>().map(|account| (account.name.clone(), account.hash.clone())).collect();
        Self { hashes: Mutex::new(hashes), most_accounts }
    }

    /// Gives the account that a login text opens, or the reason to tell the client. An unknown name gets a new account.
    pub fn check(&self, login: &str) -> Result<Account, String> {
        let credentials = Credentials::from_login(login)?;
        let (name, secret) = (credentials.name(), credentials.secret().as_bytes());
        let known = self.hashes().get(name).cloned();
        let (hash, is_right) = match known {
            Some(hash) => (hash.clone(), verify(secret, &hash)),
            None => {
                let own = Argon2::default().hash_password(secret).map_err(|cause| format!("no hash: {cause}"))?;
                let own = own.to_string();
                let hash = self.claim(name, &own)?;
                // Another login may have claimed the name while this one was hashing.
                (hash.clone(), hash == own || verify(secret, &hash))
            }
        };
        if !is_right {
            return Err(format!("that is not the secret of `{name}`; if you are new, choose another name"));
        }
        Ok(Account { name: name.to_owned(), hash })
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

fn verify(secret: &[u8], hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(secret, &hash).is_ok())
}
