//! What `replicate!` declares: the types of a protocol, and the code for each without its type.

mod channels;
mod listed;
mod parts;

pub use channels::{Audience, EventType, InputType, ResourceType};
use channels::{ReplicatedEvent, ReplicatedResource};
pub use listed::{Listed, Role};
use parts::Part;
pub use parts::{ComponentType, RelationType};
use rift_core::__private::TypeInfo;
use rift_core::__replicating::{Surroundings, surroundings};
use rift_core::{Coordinates, PositionedBy, World};

use crate::Connected;

/// What a server and its clients tell each other. Declare one with [`replicate!`](crate::replicate).
///
/// ```
/// use rift::net::{Protocol, Server, replicate};
/// use rift::prelude::*;
///
/// fn is_full<P: Protocol>(server: &Server<P>) -> bool {
///     server.clients().len() >= 2
/// }
///
/// replicate! { Duel {} }
///
/// let (mut server, mut world) = (Server::<Duel>::new(), World::new());
/// server.connect(&mut world);
/// assert!(!is_full(&server));
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a protocol", label = "declare it with `replicate!`")]
pub trait Protocol: 'static {
    #[doc(hidden)]
    fn __declaration() -> &'static Declaration;
}

/// A [`Protocol`] that lists `E` among its `inputs`. `replicate!` implements it.
///
/// ```
/// use rift::net::{Client, HasInput, Protocol, replicate};
///
/// #[rift::event] struct Wave;
///
/// fn greet<P: Protocol + HasInput<Wave>>(client: &mut Client<P>) {
///     client.send(Wave);
/// }
///
/// replicate! { Realm { inputs(Wave) } }
///
/// let mut client = Client::<Realm>::new();
/// greet(&mut client);
/// // The protocol's own greeting goes first, and then the input.
/// assert_eq!(std::iter::from_fn(|| client.take()).count(), 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{E}` is not an input of `{Self}`",
    label = "list it in `inputs(…)` of the `replicate!`"
)]
pub trait HasInput<E> {}

/// The macro implements this for each type that it lists, so that rustc finds one that is listed again under another name.
#[doc(hidden)]
pub trait ListedOnce<T, Among> {}
#[doc(hidden)]
pub struct AmongParts;
#[doc(hidden)]
pub struct AmongResources;
#[doc(hidden)]
pub struct AmongEvents;

/// `P` is the type of the position. This trait only lets rustc report a group without one in these words.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a group with a position",
    label = "`interest` needs a `group!` with `position: [i32; 2] {{ … }}`, or with `f32` or three coordinates"
)]
pub trait Interest<P: Coordinates> {
    fn follow(world: &mut World, radius: P::Unit) -> Box<dyn Surroundings>;
}

#[diagnostic::do_not_recommend]
impl<G: rift_core::Group + PositionedBy<P>, P: Coordinates<Unit: Send + Sync>> Interest<P> for G {
    fn follow(world: &mut World, radius: P::Unit) -> Box<dyn Surroundings> {
        surroundings::<G, P>(world, radius)
    }
}

type FollowInterest = Box<dyn Fn(&mut World) -> Box<dyn Surroundings> + Send + Sync>;

/// A protocol without its type. On the wire, a type goes by its index in one of these lists.
#[derive(Default)]
#[doc(hidden)]
pub struct Declaration {
    pub(crate) components: Vec<ComponentType>,
    pub(crate) relations: Vec<RelationType>,
    pub(crate) resources: Vec<ResourceType>,
    pub(crate) inputs: Vec<InputType>,
    pub(crate) events: Vec<EventType>,
    pub(crate) interest: Option<FollowInterest>,
}

#[allow(missing_docs, reason = "only generated code calls these")]
impl Declaration {
    pub fn new(declare: impl FnOnce(&mut Self)) -> Self {
        let mut protocol = Self::default();
        declare(&mut protocol);
        protocol
    }

    pub fn public<T: Part<Kind>, Kind>(&mut self) {
        T::declare(self, false);
    }

    pub fn owner<T: Part<Kind>, Kind>(&mut self) {
        T::declare(self, true);
    }

    pub fn resources<R: ReplicatedResource>(&mut self) {
        self.resources.push(R::resource_type());
    }

    pub fn inputs<E: ReplicatedEvent>(&mut self) {
        self.inputs.push(E::input_type());
    }

    pub fn events<E: ReplicatedEvent>(&mut self) {
        self.events.push(E::event_type());
    }

    pub fn interest<G: Interest<P>, P: Coordinates<Unit: Send + Sync>>(&mut self, radius: P::Unit) {
        let follow: fn(&mut World, P::Unit) -> _ = G::follow;
        self.interest = Some(Box::new(move |world| follow(world, radius)));
    }

    /// One of the generic events that the protocol brings into a world, such as `Input<Walk>`. The macro links each, so
    /// that a save which holds them loads before any server exists. It counts the entries that `cfg` leaves out too, so an
    /// index past the end gives a type that is linked anyway.
    pub fn generic_event(&self, index: usize) -> &'static TypeInfo {
        let inputs = self.inputs.iter().map(|input| input.wrapper);
        let mut all = inputs.chain(self.events.iter().flat_map(|event| event.wrappers));
        all.nth(index).unwrap_or_else(TypeInfo::event::<Connected>)
    }

    /// In the order of a greeting.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Listed> {
        (self.components.iter().map(|component| &component.listed))
            .chain(self.relations.iter().map(|relation| &relation.listed))
            .chain(self.resources.iter().map(|resource| &resource.listed))
            .chain(self.inputs.iter().map(|input| &input.listed))
            .chain(self.events.iter().map(|event| &event.listed))
    }
}
