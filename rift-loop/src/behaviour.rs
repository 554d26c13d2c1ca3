//! Behaviour that is written on a component, and still ordered by the loop.

use rift_core::{Commands, Component, EntityCommands, Rng, Time};

/// What is in scope in a system's body, as [`OnUpdate`] and [`OnRender`] get it.
#[non_exhaustive]
pub struct Turn<'a> {
    /// The entity that has the component.
    pub entity: EntityCommands<'a>,
    /// Queues changes to the world.
    pub commands: &'a Commands<'a>,
    /// The loop's clock.
    pub time: Time,
    /// This entity's stream for this tick.
    pub rng: &'a mut Rng,
}

/// A component that updates itself wherever a loop lists [`Update<Self>`].
#[diagnostic::on_unimplemented(
    message = "`Update<{Self}>` needs `impl OnUpdate for {Self}`",
    label = "not implemented"
)]
pub trait OnUpdate: Component {
    /// Called once a tick for each entity that has the component.
    fn on_update(&mut self, turn: Turn<'_>);
}

/// A component that draws itself wherever a loop lists [`Render<Self>`].
#[diagnostic::on_unimplemented(
    message = "`Render<{Self}>` needs `impl OnRender for {Self}`",
    label = "not implemented"
)]
pub trait OnRender: Component {
    /// Called once a frame for each entity that has the component, in entity order.
    fn on_render(&self, turn: Turn<'_>);
}

crate::system! {
    /// The system that calls [`OnUpdate`] on every `T`.
    pub Update<T: OnUpdate>(mut T) {
        run { (component) -> component.on_update(Turn { entity, commands, time, rng }); }
    }

    /// The system that calls [`OnRender`] on every `T`.
    pub Render<T: OnRender>(T) {
        // Drawing is I/O, which notices its order.
        order_by { entity.id() }
        run { (component) -> component.on_render(Turn { entity, commands, time, rng }); }
    }
}
