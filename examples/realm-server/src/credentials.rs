//! A name and a secret, and the login text that carries them.

use std::env::{self, VarError};
use std::ops::RangeInclusive;

const NAME_LENGTH: RangeInclusive<usize> = 1..=16;
const SECRET_LENGTH: RangeInclusive<usize> = 8..=128;
const SECRET_VARIABLE: &str = "REALM_SECRET";

/// A name and a secret of the allowed forms. It has no `Debug`, and no error quotes either part, so that a secret cannot
/// slip into a log.
pub struct Credentials<'a> {
    name: &'a str,
    secret: &'a str,
}

impl<'a> Credentials<'a> {
    /// Names keep to a few ASCII characters, so that no other script or case can spell a second `ann`.
    pub fn new(name: &'a str, secret: &'a str) -> Result<Self, String> {
        let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        if !NAME_LENGTH.contains(&name.len()) || !name.bytes().all(is_allowed) {
            let (least, most) = NAME_LENGTH.into_inner();
            return Err(format!("a name must be {least} to {most} of the characters a-z, 0-9, - and _"));
        }
        if !SECRET_LENGTH.contains(&secret.chars().count()) {
            let (least, most) = SECRET_LENGTH.into_inner();
            return Err(format!("a secret must be {least} to {most} characters long"));
        }
        Ok(Self { name, secret })
    }

    pub fn from_login(login: &'a str) -> Result<Self, String> {
        let (name, secret) = login.split_once(':').ok_or("a login must have the form NAME:SECRET")?;
        Self::new(name, secret)
    }

    pub fn to_login(&self) -> String {
        format!("{}:{}", self.name, self.secret)
    }

    pub fn name(&self) -> &'a str {
        self.name
    }

    pub fn secret(&self) -> &'a str {
        self.secret
    }
}

/// Takes the secret from the environment, or else from the keyboard. An argument would show in the list of processes.
pub fn ask_for_secret() -> Result<String, String> {
    match env::var(SECRET_VARIABLE) {
        Ok(secret) => Ok(secret),
        Err(VarError::NotUnicode(_)) => Err(format!("{SECRET_VARIABLE} must be UTF-8")),
        Err(VarError::NotPresent) => rpassword::prompt_password("Secret: ")
            .map_err(|cause| format!("cannot ask for the secret ({cause}); put it in {SECRET_VARIABLE}")),
    }
}
