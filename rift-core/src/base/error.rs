use std::fmt;

use super::{Entity, SaveFault, joined};

/// The result of anything in Rift that can fail.
///
/// ```
/// use rift::prelude::*;
///
/// fn spawn_named(world: &mut World, name: &str) -> rift::Result<Entity> {
///     let entity = world.spawn(());
///     world.set_name(entity, name)?;
///     Ok(entity)
/// }
///
/// let mut world = World::new();
/// assert!(spawn_named(&mut world, "ada").is_ok());
/// assert!(spawn_named(&mut world, "ada").is_err());
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of the user's own, as `commands.fail` takes it.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// What went wrong. Each message names the culprit and the way out.
///
/// ```
/// use rift::prelude::*;
///
/// let mut world = World::new();
/// let goblin = world.spawn(());
/// world.despawn(goblin)?;
///
/// let error = world.despawn(goblin).unwrap_err();
/// assert!(matches!(error, rift::Error::DeadEntity { entity, .. } if entity == goblin));
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Error {
    /// `entity` is not alive. A handle does not know its world: one from another world may name a living entity here.
    #[non_exhaustive]
    DeadEntity { entity: Entity },
    /// `bundle` holds `component` more than once.
    #[non_exhaustive]
    RepeatedComponent { bundle: String, component: String },
    /// `owner` already has the name `name`.
    #[non_exhaustive]
    NameTaken { name: String, owner: Entity },
    /// `parent` is `child` itself, or one of its descendants.
    #[non_exhaustive]
    Cycle { child: Entity, parent: Entity },
    /// `system` uses `resource`, which is not in the world.
    #[non_exhaustive]
    MissingResource { system: String, resource: String },
    /// `system` cannot run as it is declared. The macros catch this at compile time unless generics hide it.
    #[non_exhaustive]
    Conflict { system: String, conflict: Conflict },
    /// `system` called `commands.fail(cause)`.
    #[non_exhaustive]
    Failed { system: String, cause: Cause },
    /// A hook called `commands.fail(cause)`.
    #[non_exhaustive]
    HookFailed { cause: Cause },
    /// The hooks of `components` keep triggering each other.
    #[non_exhaustive]
    RunawayHooks { components: Vec<String> },
    /// `system` queued a command from the `render` phase.
    #[non_exhaustive]
    CommandInRender { system: String },
    /// User code panicked in an earlier call, during `system`, or between the systems of the loop with that name.
    #[non_exhaustive]
    Poisoned { system: String },
    /// A system or a deferred command tried to do `action`.
    #[non_exhaustive]
    InsideTick { action: &'static str },
    /// Two loops in one world are called `name`.
    #[non_exhaustive]
    DuplicateLoop { name: String },
    /// A snapshot met a value of `type_name`, which it cannot copy.
    #[non_exhaustive]
    NotCloneable { type_name: String },
    /// A save or a checksum met a value of `type_name`, which has no marking.
    #[non_exhaustive]
    NotSerializable { type_name: String },
    /// A loop's systems use `type_names`, which have no marking, so a save would refuse their values.
    #[non_exhaustive]
    Unsavable { type_names: Vec<String> },
    /// Both of `types` are saved as `name`.
    #[non_exhaustive]
    DuplicateSavedName { name: String, types: [&'static str; 2] },
    /// The `Serialize` of `type_name` failed, or a value of it would not come back as it is.
    #[non_exhaustive]
    Unencodable { type_name: String, reason: String },
    /// A save cannot be loaded, or a parcel imported.
    BadSave(SaveFault),
    /// An error that was pending when a snapshot or a save was taken, of which only the `message` could be kept.
    #[non_exhaustive]
    Restored { message: String },
    /// A scene, a schema or a query failed. It holds the `SceneError`.
    Scene(Cause),
    /// Reading or writing failed.
    Io(std::io::Error),
    /// Replication failed. It holds the `NetError` or the `SocketError`.
    Net(Cause),
    /// `call` needs a clock or files, which `wasm32-unknown-unknown` lacks. `instead` says what works there.
    #[non_exhaustive]
    Unsupported { call: &'static str, instead: &'static str },
}

/// Why a system cannot run as it is declared. Each variant holds the type at fault.
///
/// ```
/// use rift::prelude::*;
/// use rift::{Conflict, Error};
///
/// #[derive(Component)] struct Fuel(u32);
/// system! { Swap<A: Component, B: Component>(mut A, mut B) { run {} } }
///
/// // The macro cannot see that both parameters are one type, so the first run reports it.
/// let error = Swap::<Fuel, Fuel>::run_once(&mut World::new()).unwrap_err();
/// assert!(matches!(error, Error::Conflict { conflict: Conflict::NamedTwice(_), .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conflict {
    /// A signature, a view or the resources name this type twice.
    NamedTwice(String),
    /// This component is both named and excluded.
    RequiredAndExcluded(String),
    /// Two views or joins share this component, and one of them writes it.
    SharedByViews(String),
    /// A parallel system views this component while it writes it.
    ParallelView(String),
    /// A parallel system writes this resource, or writes this component through a view or a join.
    ParallelWrite(String),
    /// A render system writes this type, which is not transient.
    RenderWrite(String),
    /// A join inside a view, or inside another join, writes this type.
    NestedWrite(String),
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NamedTwice(ty) => write!(f, "names `{ty}` twice; keep one, with `mut` if it is written"),
            Self::RequiredAndExcluded(ty) => write!(f, "both names and excludes `{ty}`; drop one of the two"),
            Self::SharedByViews(ty) => {
                write!(f, "has two views of `{ty}` and one writes it; merge them, or view `old {ty}` in the other")
            }
            Self::ParallelView(ty) => write!(f, "runs in parallel and writes `{ty}`; view `old {ty}` instead"),
            Self::ParallelWrite(ty) => {
                write!(
                    f,
                    "runs in parallel and writes `{ty}` in `uses` or a join; drop `parallel`, or write it with a command"
                )
            }
            Self::NestedWrite(ty) => {
                write!(f, "writes `{ty}` through a join inside a view or a join; move that join to the signature")
            }
            Self::RenderWrite(ty) => {
                write!(
                    f,
                    "is in `render` and writes `{ty}`; mark that `transient`, or move the system to another phase"
                )
            }
        }
    }
}

/// The loop crate cannot build a `non_exhaustive` variant by itself.
#[doc(hidden)]
impl Error {
    pub fn __failed(system: &str, cause: Cause) -> Self {
        Self::Failed { system: system.to_owned(), cause }
    }

    pub fn __command_in_render(system: &str) -> Self {
        Self::CommandInRender { system: system.to_owned() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DeadEntity { entity } => {
                write!(f, "{entity:?} is not alive; check a kept handle with `contains` first")
            }
            Self::RepeatedComponent { bundle, component } => {
                write!(f, "the bundle `{bundle}` holds `{component}` twice; keep one")
            }
            Self::NameTaken { name, owner } => write!(f, "the name {name:?} belongs to {owner:?}; choose another"),
            Self::Cycle { child, parent } => {
                write!(
                    f,
                    "making {parent:?} the parent of {child:?} would make a cycle: no entity can be its own ancestor"
                )
            }
            Self::MissingResource { system, resource } => write!(
                f,
                "`{system}` uses the resource `{resource}`, which is not in the world; \
                 add it with `insert_resource`, or write `{resource}?`"
            ),
            Self::Conflict { system, conflict } => write!(f, "`{system}` {conflict}"),
            Self::Failed { system, cause } => write!(f, "`{system}` failed: {cause}"),
            Self::HookFailed { cause } => write!(f, "a hook failed: {cause}"),
            Self::RunawayHooks { components } => write!(
                f,
                "the hooks of `{}` trigger each other without end; make one of them stop queuing commands",
                joined(components, "`, `")
            ),
            Self::CommandInRender { system } => write!(
                f,
                "`{system}` queued a command in `render`, which was dropped; render may only `stop` and `fail`, \
                 so move the command to another phase"
            ),
            Self::Poisoned { system } => {
                write!(f, "the world is poisoned because `{system}` panicked; call `restore`, `load` or `clear_poison`")
            }
            Self::InsideTick { action } => write!(f, "cannot {action} from inside a tick; do it between ticks"),
            Self::DuplicateLoop { name } => {
                write!(f, "two loops in this world are called `{name}`; rename one, as clocks are kept by name")
            }
            Self::NotCloneable { type_name } => write!(
                f,
                "a snapshot cannot copy `{type_name}`; derive `Clone` (and mark a generic type `clone`), \
                 or mark it `transient`"
            ),
            Self::NotSerializable { type_name } => {
                write!(f, "`{type_name}` cannot be saved; mark it `serializable`, or `transient` to leave it out")
            }
            Self::Unsavable { type_names } => {
                let list = joined(type_names, "`, `");
                write!(f, "a save would refuse `{list}`; mark each `serializable`, or `transient` to leave it out")
            }
            Self::DuplicateSavedName { name, types: [first, second] } => {
                write!(f, "`{first}` and `{second}` are both saved as {name:?}; give one another `name = \"…\"`")
            }
            Self::Unencodable { type_name, reason } => write!(f, "`{type_name}` failed to serialize: {reason}"),
            Self::Restored { message } => f.write_str(message),
            Self::BadSave(fault) => fault.fmt(f),
            Self::Scene(cause) => cause.fmt(f),
            Self::Io(error) => error.fmt(f),
            Self::Net(cause) => cause.fmt(f),
            Self::Unsupported { call, instead } => {
                write!(f, "`{call}` cannot work in WebAssembly, which has no clock and no files; {instead}")
            }
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Failed { cause, .. } | Self::HookFailed { cause } | Self::Scene(cause) => Some(&**cause),
            Self::Io(error) => Some(error),
            Self::Net(cause) => Some(&**cause),
            _ => None,
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<SaveFault> for Error {
    fn from(fault: SaveFault) -> Self {
        Self::BadSave(fault)
    }
}
