//! Hashing secrets with Argon2id, in one work area.
//!
//! The crate's shorter calls allocate 19 MiB for each hash. glibc's allocator fails to reuse those aligned blocks among
//! the small ones of a server, which then grows by 19 MiB with every login.

use std::sync::{Mutex, PoisonError};

use argon2::password_hash::phc::{Output, Salt};
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, Version};

use crate::Result;

#[derive(Default)]
pub struct Hasher {
    work_area: Mutex<Vec<Block>>,
}

impl Hasher {
    /// Gives a PHC string, with a new salt and the crate's default cost.
    pub fn hash(&self, secret: &str) -> Result<String> {
        let (params, salt) = (Params::default(), Salt::generate());
        let hash = PasswordHash {
            algorithm: Algorithm::Argon2id.ident(),
            version: Some(Version::V0x13.into()),
            params: (&params).try_into()?,
            hash: Some(self.run(secret, &salt, params)?),
            salt: Some(salt),
        };
        Ok(hash.to_string())
    }

    /// It takes the cost from the hash, so accounts outlast a change of the default.
    pub fn verify(&self, secret: &str, hash: &str) -> Result<bool> {
        let hash = PasswordHash::new(hash)?;
        let output = self.run(secret, &hash.salt.ok_or("the hash has no salt")?, (&hash).try_into()?)?;
        // Outputs are compared in constant time.
        Ok(Some(output) == hash.hash)
    }

    fn run(&self, secret: &str, salt: &Salt, params: Params) -> Result<Output> {
        // Argon2 overwrites the area, so what a panic has left in it does not matter.
        let mut work_area = self.work_area.lock().unwrap_or_else(PoisonError::into_inner);
        work_area.resize(params.block_count(), Block::default());
        let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
        let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
        argon2.hash_password_into_with_memory(secret.as_bytes(), salt, &mut output, &mut work_area[..])?;
        Ok(Output::new(&output)?)
    }
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn it_agrees_with_the_crates_own_calls_in_a_used_work_area() {
        let (hasher, argon2) = (Hasher::default(), Argon2::default());
        let theirs = argon2.hash_password(b"open sesame").unwrap().to_string();
        assert!(!hasher.verify("open barley", &theirs).unwrap());
        assert!(hasher.verify("open sesame", &theirs).unwrap());

        let ours = hasher.hash("open sesame").unwrap();
        assert_eq!(argon2.verify_password(b"open sesame", ours.as_str()), Ok(()));
        assert_ne!(hasher.hash("open sesame").unwrap(), ours, "each hash has a salt of its own");
    }
}
