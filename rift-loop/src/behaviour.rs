//! Behaviour that is written on a component, and still ordered by the loop.

use rift_core::{Commands, Component, EntityCommands, Rng, Time};

/// What is in scope in a system's body, as [`OnUpdate`] and [`OnRender`] get it.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Fuse { seconds: f32 }
///
/// impl OnUpdate for Fuse {
///     fn on_update(&mut self, turn: Turn<'_>) {
///         self.seconds -= turn.time.delta;
///         if self.seconds <= 0.0 { turn.entity.despawn(); }
///     }
/// }
/// game_loop! { Game { tick = 1s main(Update<Fuse>) } }
///
/// let mut world = World::new();
/// world.spawn(Fuse { seconds: 0.5 });
/// Game::tick(&mut world)?;
/// assert!(world.is_empty());
/// # Ok::<(), rift::Error>(())
/// ```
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
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Age(u32);
///
/// impl OnUpdate for Age {
///     fn on_update(&mut self, _: Turn<'_>) { self.0 += 1; }
/// }
/// game_loop! { Game { main(Update<Age>) } }
///
/// let mut world = World::new();
/// let oak = world.spawn(Age(0));
/// Game::tick(&mut world)?;
/// assert_eq!(world.get::<Age>(oak).unwrap().0, 1);
/// # Ok::<(), rift::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`Update<{Self}>` needs `impl OnUpdate for {Self}`",
    label = "not implemented"
)]
pub trait OnUpdate: Component {
    /// Called once a tick for each entity that has the component.
    fn on_update(&mut self, turn: Turn<'_>);
}

/// A component that draws itself wherever a loop lists [`Render<Self>`].
///
/// ```
/// use std::sync::mpsc::{Sender, channel};
///
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Label { text: &'static str, screen: Sender<&'static str> }
///
/// impl OnRender for Label {
///     fn on_render(&self, _: Turn<'_>) { self.screen.send(self.text).unwrap(); }
/// }
/// game_loop! { Game { render(Render<Label>) } }
///
/// let (mut world, (screen, drawn)) = (World::new(), channel());
/// world.spawn(Label { text: "Game over", screen });
/// Game::render(&mut world)?;
/// assert!(drawn.try_iter().eq(["Game over"]));
/// # Ok::<(), rift::Error>(())
/// ```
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
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Bubble;
    ///
    /// impl OnUpdate for Bubble {
    ///     fn on_update(&mut self, turn: Turn<'_>) { turn.entity.despawn(); }
    /// }
    ///
    /// let mut world = World::new();
    /// world.spawn(Bubble);
    /// Update::<Bubble>::run_once(&mut world)?;
    /// assert!(world.is_empty());
    /// # Ok::<(), rift::Error>(())
    /// ```
    pub Update<T: OnUpdate>(mut T) {
        run { (component) -> component.on_update(Turn { entity, commands, time, rng }); }
    }

    /// The system that calls [`OnRender`] on every `T`.
    ///
    /// ```
    /// use rift::prelude::*;
    ///
    /// #[derive(Component)] struct Credits;
    ///
    /// impl OnRender for Credits {
    ///     fn on_render(&self, turn: Turn<'_>) {
    ///         println!("The end");
    ///         turn.commands.stop();
    ///     }
    /// }
    /// game_loop! { Game { render(Render<Credits>) } }
    ///
    /// let mut world = World::new();
    /// world.spawn(Credits);
    /// Game::render(&mut world)?;
    /// assert!(world.stopped());
    /// # Ok::<(), rift::Error>(())
    /// ```
    pub Render<T: OnRender>(T) {
        // Drawing is I/O, which notices its order.
        order_by { entity.id() }
        run { (component) -> component.on_render(Turn { entity, commands, time, rng }); }
    }
}
