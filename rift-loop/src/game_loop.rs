use std::any::TypeId;
use std::time::{Duration, Instant};

use rift_core::__driving::{check_operating_system, check_savable};
use rift_core::__private::{DEFAULT_TICK, TypeInfo, short_name};
use rift_core::{Result, World};

use crate::Schedule;
use crate::loop_call::LoopCall;
use crate::outcome::Step;
use crate::pacing::time_to_next_frame;
use crate::phase::{Declarations, Phase};
use crate::plans::{LoopSpec, PhaseName};

const CALL_FRAME: &str = "call `frame` with the time that has passed, as from `requestAnimationFrame`";

/// What `game_loop!` writes: one function for each phase.
#[doc(hidden)]
pub trait Phases: Sized + 'static {
    const TICK: Duration = DEFAULT_TICK;
    const SURVIVE_PANICS: bool = false;

    #[inline]
    fn startup(_: &mut impl Phase) -> Step {
        Ok(())
    }

    #[inline]
    fn pre(_: &mut impl Phase) -> Step {
        Ok(())
    }

    #[inline]
    fn main(_: &mut impl Phase) -> Step {
        Ok(())
    }

    #[inline]
    fn post(_: &mut impl Phase) -> Step {
        Ok(())
    }

    #[inline]
    fn render(_: &mut impl Phase) -> Step {
        Ok(())
    }
}

/// The calls of a loop declared with [`game_loop!`](crate::game_loop). Each loop also has most as its own functions.
///
/// Every call that takes a world runs `startup` first if it has not run there. It fails if a system fails or misses a
/// resource, if the world is poisoned, or if it is made from inside a tick.
///
/// ```
/// use rift::prelude::*;
///
/// fn skip_ahead<L: GameLoop>(world: &mut World, ticks: u32) -> rift::Result<()> {
///     (0..ticks).try_for_each(|_| L::tick(world))
/// }
///
/// system! { Idle { run {} } }
/// game_loop! { Game { tick = 10hz main(Idle) } }
///
/// let mut world = World::new();
/// skip_ahead::<Game>(&mut world, 50)?;
/// assert_eq!(world.time().elapsed, 5.0);
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(message = "`{Self}` is not a game loop", label = "declare it with `game_loop!`")]
#[allow(clippy::missing_errors_doc, reason = "the trait's doc covers them")]
pub trait GameLoop: sealed::Sealed + 'static {
    /// The length of a tick.
    const TICK: Duration;

    /// Runs `startup`, if it has not run in this world.
    fn start(world: &mut World) -> Result<()>;

    /// Runs `pre`, `main` and `post`.
    fn tick(world: &mut World) -> Result<()>;

    /// Runs `render`.
    fn render(world: &mut World) -> Result<()>;

    /// Runs the ticks that `elapsed` makes due, at most 10 with the rest dropped, and then `render`.
    fn frame(world: &mut World, elapsed: Duration) -> Result<()>;

    /// Runs frames in real time until a system calls `commands.stop()`. WebAssembly cannot sleep, so it fails there.
    fn run(world: &mut World) -> Result<()>;

    /// Like `run`, and calls `between` before each tick. It is outside any tick there, so it may save or load the world. Its
    /// error ends the run. This and `check_saves` need the trait in scope, as the prelude has it.
    fn run_with(world: &mut World, between: impl FnMut(&mut World) -> Result<()>) -> Result<()>;

    /// Names every type in the loop's systems that a save would refuse. Call it at start-up, and not only at the first save.
    fn check_saves() -> Result<()>;

    /// The phases, their systems, what each reads and writes, and how it is run.
    fn describe() -> Schedule;

    /// Every type that the loop's systems name, with repeats.
    #[doc(hidden)]
    fn __types() -> Vec<&'static TypeInfo>;
}

mod sealed {
    pub trait Sealed {}

    impl<L: super::Phases> Sealed for L {}
}

fn spec<L: Phases>() -> &'static LoopSpec {
    const {
        &LoopSpec {
            id: TypeId::of::<L>(),
            name: short_name::<L>,
            tick: Some(<L as Phases>::TICK),
            declare: &|| {
                let ticks = Declarations::default().with(PhaseName::Startup, L::startup).with(PhaseName::Pre, L::pre);
                let ticks = ticks.with(PhaseName::Main, L::main).with(PhaseName::Post, L::post);
                let mut listings = ticks.with(PhaseName::Render, <L as Phases>::render).finish();
                listings.iter_mut().for_each(|(_, system)| system.survives_panics = L::SURVIVE_PANICS);
                listings
            },
        }
    }
}

#[inline(always)]
fn tick<L: Phases>(call: &mut LoopCall<'_>) -> Step {
    call.tick(
        |runner| L::startup(runner),
        |runner| {
            L::pre(runner)?;
            L::main(runner)?;
            L::post(runner)
        },
    )
}

fn render<L: Phases>(call: &mut LoopCall<'_>) -> Step {
    call.start(|runner| L::startup(runner))?;
    call.render(|runner| <L as Phases>::render(runner))
}

fn frame<L: Phases>(call: &mut LoopCall<'_>, elapsed: Duration) -> Step {
    call.start(|runner| L::startup(runner))?;
    for _ in 0..call.take_due_ticks(elapsed, <L as Phases>::TICK) {
        // However long the frame, the game ends on the tick that stopped it.
        if call.stop_asked() {
            break;
        }
        tick::<L>(call)?;
    }
    render::<L>(call)
}

/// Sleeps until the next frame, and returns the time since the last one began.
fn await_frame<L: Phases>(call: &mut LoopCall<'_>, last: &mut Instant) -> Duration {
    let renders = call.has_render_systems();
    let wait = time_to_next_frame(*call.leftover(), <L as Phases>::TICK, renders);
    std::thread::sleep(wait.saturating_sub(last.elapsed()));
    // Each frame is measured from the start of the last, so sleeping too long loses no time.
    let now = Instant::now();
    now - std::mem::replace(last, now)
}

fn begin_run<L: Phases>(call: &mut LoopCall<'_>) -> Step {
    call.clear_stop();
    call.start(|runner| L::startup(runner))
}

fn run<L: Phases>(call: &mut LoopCall<'_>) -> Step {
    begin_run::<L>(call)?;
    let mut last = Instant::now();
    while !call.stop_asked() {
        let elapsed = await_frame::<L>(call, &mut last);
        frame::<L>(call, elapsed)?;
    }
    Ok(())
}

#[diagnostic::do_not_recommend]
impl<L: Phases> GameLoop for L {
    const TICK: Duration = <L as Phases>::TICK;

    fn start(world: &mut World) -> Result<()> {
        LoopCall::make(world, spec::<L>(), |call| call.start(|runner| L::startup(runner)))
    }

    fn tick(world: &mut World) -> Result<()> {
        LoopCall::make(world, spec::<L>(), tick::<L>)
    }

    fn render(world: &mut World) -> Result<()> {
        LoopCall::make(world, spec::<L>(), render::<L>)
    }

    fn frame(world: &mut World, elapsed: Duration) -> Result<()> {
        LoopCall::make(world, spec::<L>(), |call| frame::<L>(call, elapsed))
    }

    fn run(world: &mut World) -> Result<()> {
        check_operating_system("run", CALL_FRAME)?;
        LoopCall::make(world, spec::<L>(), run::<L>)
    }

    fn run_with(world: &mut World, mut between: impl FnMut(&mut World) -> Result<()>) -> Result<()> {
        check_operating_system("run_with", CALL_FRAME)?;
        LoopCall::make(world, spec::<L>(), begin_run::<L>)?;
        let (mut last, mut due) = (Instant::now(), 0);
        while !world.stopped() {
            LoopCall::make(world, spec::<L>(), |call| {
                let elapsed = await_frame::<L>(call, &mut last);
                due = call.take_due_ticks(elapsed, <L as Phases>::TICK);
                Ok(())
            })?;
            for _ in 0..due {
                if !world.stopped() {
                    between(world)?;
                }
                if !world.stopped() {
                    <L as GameLoop>::tick(world)?;
                }
            }
            <L as GameLoop>::render(world)?;
        }
        Ok(())
    }

    fn check_saves() -> Result<()> {
        check_savable(Self::__types().into_iter())
    }

    fn describe() -> Schedule {
        Schedule::new(short_name::<L>(), <L as Phases>::TICK, &(spec::<L>().declare)())
    }

    fn __types() -> Vec<&'static TypeInfo> {
        (spec::<L>().declare)().iter().flat_map(|(_, system)| system.types()).collect()
    }
}
