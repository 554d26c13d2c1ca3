use rift_loop::{Entity, system};
use rift_macros::{Component, Event};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The states of a [`StateMachine`] and the ways between them. Implement it for an enum.
///
/// ```
/// use rift::kit::{FsmState, StateMachine, fsm_send, fsm_step};
///
/// #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// enum Door { Shut, Open }
///
/// impl FsmState for Door {
///     type Event = ();
///     fn on(self, _push: ()) -> Option<Self> { (self == Door::Shut).then_some(Door::Open) }
///     fn timeout(self) -> Option<(f32, Self)> { (self == Door::Open).then_some((3.0, Door::Shut)) }
/// }
///
/// let pushed = fsm_send(StateMachine::new(Door::Shut), ()).machine;
/// assert_eq!(pushed.state, Door::Open);
/// assert_eq!(fsm_step(pushed, 3.0).machine.state, Door::Shut);
/// ```
pub trait FsmState: Copy + Send + Sync + 'static {
    /// What [`fsm_send`] takes.
    type Event;

    /// How many seconds this state lasts, and the state that follows it.
    ///
    /// With `None`, or a duration that is not above 0, it lasts until an event ends it.
    fn timeout(self) -> Option<(f32, Self)> {
        None
    }

    /// The state that `event` leads to from this one, if any.
    fn on(self, event: Self::Event) -> Option<Self>;
}

/// A state, and how long it has lasted.
///
/// It is generic, so a world that loads one needs `world.register::<StateMachine<S>>()`.
///
/// ```
/// use rift::kit::{FsmState, StateMachine, fsm_step};
///
/// # #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// # enum Door { Shut, Open }
/// # impl FsmState for Door {
/// #     type Event = ();
/// #     fn on(self, _push: ()) -> Option<Self> { (self == Door::Shut).then_some(Door::Open) }
/// #     fn timeout(self) -> Option<(f32, Self)> { (self == Door::Open).then_some((3.0, Door::Shut)) }
/// # }
/// // `Door` is that of the example on `FsmState`: a push opens it, and it shuts after 3 seconds.
/// let door = fsm_step(StateMachine::new(Door::Open), 1.0).machine;
/// assert_eq!((door.state, door.timer), (Door::Open, 1.0));
/// ```
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(crate = rift_loop, serializable, name = "rift.state_machine", category = "Behaviour")]
pub struct StateMachine<S> {
    /// The current state.
    pub state: S,
    /// Seconds since it was entered.
    pub timer: f32,
}

impl<S> StateMachine<S> {
    /// A machine that has just entered `state`.
    pub const fn new(state: S) -> Self {
        Self { state, timer: 0.0 }
    }
}

/// What [`fsm_step`] and [`fsm_send`] give.
///
/// ```
/// use rift::kit::{FsmState, StateMachine, fsm_send};
///
/// # #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// # enum Door { Shut, Open }
/// # impl FsmState for Door {
/// #     type Event = ();
/// #     fn on(self, _push: ()) -> Option<Self> { (self == Door::Shut).then_some(Door::Open) }
/// #     fn timeout(self) -> Option<(f32, Self)> { (self == Door::Open).then_some((3.0, Door::Shut)) }
/// # }
/// // `Door` is that of the example on `FsmState`: a push opens it, and it shuts after 3 seconds.
/// let step = fsm_send(StateMachine::new(Door::Shut), ());
/// assert_eq!((step.moved_from, step.machine.state), (Some(Door::Shut), Door::Open));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct FsmStep<S> {
    /// The machine afterwards.
    pub machine: StateMachine<S>,
    /// The state that it left, if it moved. A move from a state to itself counts.
    pub moved_from: Option<S>,
}

impl<S: FsmState> FsmStep<S> {
    fn of(machine: StateMachine<S>, next: Option<S>) -> Self {
        Self { machine: next.map_or(machine, StateMachine::new), moved_from: next.map(|_| machine.state) }
    }
}

/// Adds `dt` seconds to the timer, and moves on if the state's time is up: at most once, and with the timer at 0.
///
/// A negative `dt` winds the timer back, and one that is not finite counts as 0.
#[inline]
pub fn fsm_step<S: FsmState>(mut machine: StateMachine<S>, dt: f32) -> FsmStep<S> {
    if (machine.timer + dt).is_finite() {
        machine.timer += dt;
    }
    let due = machine.state.timeout().filter(|&(duration, _)| duration > 0.0 && machine.timer >= duration);
    FsmStep::of(machine, due.map(|(_, next)| next))
}

/// Follows the state's edge for `event`, and sets the timer to 0. Without such an edge nothing changes.
#[inline]
pub fn fsm_send<S: FsmState>(machine: StateMachine<S>, event: S::Event) -> FsmStep<S> {
    FsmStep::of(machine, machine.state.on(event))
}

/// A state's time ran out in [`StateMachineSystem`].
///
/// It is generic, so a world that loads one needs `world.register::<StateTimedOut<S>>()`.
///
/// ```
/// use rift::kit::{FsmState, StateMachine, StateMachineSystem, StateTimedOut};
/// use rift::prelude::*;
///
/// # #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
/// # enum Door { Shut, Open }
/// # impl FsmState for Door {
/// #     type Event = ();
/// #     fn on(self, _push: ()) -> Option<Self> { (self == Door::Shut).then_some(Door::Open) }
/// #     fn timeout(self) -> Option<(f32, Self)> { (self == Door::Open).then_some((3.0, Door::Shut)) }
/// # }
/// // `Door` is that of the example on `FsmState`: a push opens it, and it shuts after 3 seconds.
/// game_loop! { Game { main(StateMachineSystem<Door>) } }
///
/// let mut world = World::new();
/// let door = world.spawn(StateMachine { state: Door::Open, timer: 2.99 });
/// Game::tick(&mut world)?;
/// let event = world.events::<StateTimedOut<Door>>()[0];
/// assert_eq!((event.entity, event.from, event.to), (door, Door::Open, Door::Shut));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[event(crate = rift_loop, serializable, name = "rift.state_timed_out")]
#[non_exhaustive]
pub struct StateTimedOut<S> {
    /// The entity that has the machine.
    pub entity: Entity,
    /// The state that ended.
    pub from: S,
    /// The state that followed it.
    pub to: S,
}

system! {
    /// Applies [`fsm_step`] to each [`StateMachine<S>`], and emits a [`StateTimedOut<S>`] for each move.
    ///
    /// ```
    /// use rift::kit::{FsmState, StateMachine, StateMachineSystem};
    /// use rift::prelude::*;
    ///
    /// # #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    /// # enum Door { Shut, Open }
    /// # impl FsmState for Door {
    /// #     type Event = ();
    /// #     fn on(self, _push: ()) -> Option<Self> { (self == Door::Shut).then_some(Door::Open) }
    /// #     fn timeout(self) -> Option<(f32, Self)> { (self == Door::Open).then_some((3.0, Door::Shut)) }
    /// # }
    /// // `Door` is that of the example on `FsmState`: a push opens it, and it shuts after 3 seconds.
    /// game_loop! { Game { main(StateMachineSystem<Door>) } }
    ///
    /// let mut world = World::new();
    /// let door = world.spawn(StateMachine { state: Door::Open, timer: 2.99 });
    /// Game::tick(&mut world)?;
    /// assert_eq!(world.get(door), Some(&StateMachine::new(Door::Shut)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub StateMachineSystem<S: FsmState + Serialize + DeserializeOwned>(mut StateMachine<S>) {
        parallel = true
        run { (machine) ->
            let step = fsm_step(*machine, time.delta);
            *machine = step.machine;
            if let Some(from) = step.moved_from {
                commands.emit(StateTimedOut { entity: entity.id(), from, to: machine.state });
            }
        }
    }
}
