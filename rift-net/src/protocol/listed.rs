//! What every type of a protocol has, whatever its role.

use rift_core::__private::TypeInfo;
use rift_core::__replicating::{saved_as, snake_case};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{NetError, Result};
use crate::value::Form;
use crate::wire::Unread;

/// Where a protocol lists a type. A greeting holds its number.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    PublicComponent,
    OwnerComponent,
    PublicRelation,
    OwnerRelation,
    Resource,
    Input,
    Event,
}

impl Role {
    pub const ALL: [Self; 7] = [
        Self::PublicComponent,
        Self::OwnerComponent,
        Self::PublicRelation,
        Self::OwnerRelation,
        Self::Resource,
        Self::Input,
        Self::Event,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::PublicComponent => "public component",
            Self::OwnerComponent => "owner component",
            Self::PublicRelation => "public relation",
            Self::OwnerRelation => "owner relation",
            Self::Resource => "resource",
            Self::Input => "input",
            Self::Event => "event",
        }
    }
}

/// One type of a protocol.
pub struct Listed {
    pub role: Role,
    /// Its saved name and version.
    pub name: String,
    pub version: u32,
    /// A hash of its fields and variants, and of a relation's options.
    pub layout: u64,
    pub form: Form,
    info: &'static TypeInfo,
    /// Takes a value off the front of some bytes, and drops it.
    skip: fn(Form, &mut &[u8]) -> Result<(), String>,
}

impl Listed {
    /// `Sent` is what travels for a value of the type that `info` describes, which is nearly always that type itself.
    pub fn new<Sent: Serialize + DeserializeOwned>(role: Role, info: &'static TypeInfo) -> Self {
        let saved = saved_as(info).map(|(name, version)| (name.to_owned(), version));
        let ((name, version), (form, layout)) =
            (saved.unwrap_or_else(|| (snake_case(&info.name()), 1)), Form::of::<Sent>());
        Self { role, name, version, layout, form, info, skip: |form, bytes| form.decode::<Sent>(bytes).map(drop) }
    }

    #[inline]
    pub fn is_for_owner(&self) -> bool {
        matches!(self.role, Role::OwnerComponent | Role::OwnerRelation)
    }

    /// Takes the bytes of one value off a message, if they are a value of this type.
    #[inline]
    pub fn take_value<'m>(&self, unread: &mut Unread<'m>) -> Result<&'m [u8]> {
        let start = unread.0;
        (self.skip)(self.form, &mut unread.0).map_err(|reason| self.unreadable(reason))?;
        Ok(&start[..start.len() - unread.0.len()])
    }

    #[cold]
    pub fn unreadable(&self, reason: String) -> NetError {
        NetError::malformed(format_args!("a value of `{}` cannot be read: {reason}", self.info.name()))
    }

    #[cold]
    pub fn unencodable(&self, reason: String) -> NetError {
        NetError::Unencodable { type_name: self.info.name(), reason }
    }

    #[cold]
    pub fn not_mirrored(&self, reason: &str) -> NetError {
        NetError::NotMirrored { type_name: self.info.name(), reason: crate::error::printable(reason) }
    }
}
