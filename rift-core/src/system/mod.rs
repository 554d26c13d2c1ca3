//! A system without its code: what it declares, the check of that, and its ties to one world.
//!
//! The loop crate decides when a system runs. It can do so only through a [`BoundSystem`], which only a declaration that
//! has passed the check can become.

mod bind;
mod check;
mod declaration;
mod declared_terms;
mod driver;
mod layout;
mod link;
mod plan;
mod upkeep;

pub use bind::bind;
pub use declaration::{Access, Declaration, Order};
pub use declared_terms::{DeclaredJoin, DeclaredTerm, DeclaredTerms, JoinKind};
pub use driver::Driver;
pub use layout::{Layout, Load};
pub use link::{Links, link};
pub use plan::{BoundJoin, BoundSystem, BoundTerms, Context, Pass, Plan, Scratch, Shortcut, Stage, Term, Use};
