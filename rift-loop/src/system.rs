use std::any::TypeId;
use std::marker::PhantomData;

use rift_core::__private::{Declaration, Fallback, RenderFault, short_name};
use rift_core::{Result, World};

use crate::loop_call::LoopCall;
use crate::outcome::Step;
use crate::phase::{Declarations, Phase};
use crate::plans::{LoopSpec, PhaseName};
use crate::runner::Runner;

/// Behaviour that a loop can list. Declare one with [`system!`](crate::system).
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Health(i32);
///
/// system! { Heal(mut Health) { run { (health) -> health.0 += 1; } } }
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(4));
/// Heal::run_once(&mut world)?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 5);
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "declare it with `system!`",
    note = "to list a component that implements `OnUpdate` or `OnRender`, write `Update<{Self}>` or `Render<{Self}>`"
)]
pub trait System: Sized + 'static {
    /// Why it may not be listed in `render`.
    #[doc(hidden)]
    const RENDER_FAULT: RenderFault = None;

    /// Whether it has a `when` or a `members` of its own. A debug build then compiles no empty ones for the others.
    #[doc(hidden)]
    const HAS_WHEN_OR_MEMBERS: bool = false;

    #[doc(hidden)]
    fn declare(system: &mut Declaration);

    #[doc(hidden)]
    #[inline]
    fn when<'call, 'tick: 'call>(_: &'call mut Runner<'tick>) -> Step<bool> {
        Ok(true)
    }

    #[doc(hidden)]
    #[inline]
    fn bodies<'call, 'tick: 'call>(_: &'call mut Runner<'tick>) -> Step {
        Ok(())
    }

    /// The systems of its `run(…)`.
    #[doc(hidden)]
    #[inline]
    fn members(_: &mut impl Phase) -> Step {
        Ok(())
    }

    /// Runs the system by itself, for unit tests. It sees `world.time()`, and moves no clock.
    ///
    /// # Errors
    ///
    /// As for a tick.
    fn run_once(world: &mut World) -> Result<()> {
        let spec = const {
            &LoopSpec {
                id: TypeId::of::<Self>(),
                name: || format!("run_once({})", short_name::<Self>()),
                tick: None,
                declare: &|| Declarations::default().with(PhaseName::Main, Phase::run::<Self>).finish(),
            }
        };
        LoopCall::make(world, spec, |call| call.run_once(|runner| Phase::run::<Self>(runner)))
    }
}

/// Gives a system's `RENDER_FAULT`, and nothing for a type that is no system, which is reported elsewhere.
#[doc(hidden)]
pub struct SystemProbe<S>(PhantomData<S>);

impl<S: System> SystemProbe<S> {
    pub const RENDER_FAULT: RenderFault = S::RENDER_FAULT;
}

impl<S> Fallback for SystemProbe<S> {}
