//! What is known of a type at run time, and buffers for values of a type that is known only so.

#[allow(unsafe_code, reason = "untyped storage")]
mod buffer;
mod builtin;
mod codec;
mod digest;
#[allow(unsafe_code, reason = "untyped storage")]
mod erased;
mod info;
mod links;
mod msgpack;
mod panicked;
mod refusal;
mod roles;
#[allow(unsafe_code, reason = "untyped storage")]
mod shape;
#[allow(unsafe_code, reason = "untyped storage")]
mod values;

pub use buffer::Buffer;
pub use builtin::{Children, Inactive, Name, Panicked, Parent};
pub use codec::{Codec, Migrate, OldValue, saved_name};
#[cfg(feature = "net")]
pub use codec::{read_first, write_one};
#[cfg(feature = "reflect")]
pub use digest::have_one_outline;
pub use digest::{Digest, digest_of, saves_alike};
pub use erased::ErasedBox;
pub use info::{Defaultable, Description, Equal, MakeDefault, Property, Role, TypeInfo};
pub use links::{Link, Links};
#[cfg(feature = "json")]
pub use msgpack::somes_at;
pub use msgpack::{Extensions, Packed, Plain, items_of, mark_readable, split_readable, text_of};
#[cfg(feature = "net")]
pub use refusal::Refusal;
pub use roles::{Event, Excludable, Readable, Resource};
pub use shape::{Cloner, Rows, Shape};
pub use values::{EntityWrapper, Slice, Values};
