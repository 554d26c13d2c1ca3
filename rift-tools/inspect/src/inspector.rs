//! The panel as a whole.

use std::fmt;
use std::time::Duration;

use egui::{Panel, ScrollArea, Ui};
use rift::{Component, Entity, GameLoop, Resource, World};

use crate::details::Details;
use crate::editor::{self, Editor};
use crate::schedule::SchedulePage;
use crate::transport::Transport;
use crate::tree::Tree;

/// The state of the panel: what is selected and searched for, whether the game is paused, and its recent snapshots.
///
/// It serves one world. It puts nothing into that world, so looking changes no checksum.
///
/// ```
/// use std::time::Duration;
///
/// use rift::prelude::*;
/// use rift_inspect::Inspector;
/// # system! { Idle { run {} } }
/// # game_loop! { Game { main(Idle) } }
///
/// let (mut world, mut inspector) = (World::new(), Inspector::new());
/// inspector.frame::<Game>(&mut world, Game::TICK)?;
/// inspector.set_paused(true);
/// inspector.frame::<Game>(&mut world, Duration::from_secs(1))?;
/// assert_eq!(world.time().tick, 1);
/// # Ok::<(), rift::Error>(())
/// ```
#[derive(Default)]
pub struct Inspector {
    page: Page,
    transport: Transport,
    tree: Tree,
    details: Details,
    schedule: SchedulePage,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Entities,
    Resources,
    Schedule,
}

impl Inspector {
    /// An inspector that lets the game run, and keeps up to 600 snapshots in about 256 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the component `T` draw its own editor.
    #[must_use]
    pub fn with_editor<T: Component + Editor>(mut self) -> Self {
        self.details.editors.push(editor::of_component::<T>());
        self
    }

    /// Lets the resource `R` draw its own editor.
    #[must_use]
    pub fn with_resource_editor<R: Resource + Editor>(mut self) -> Self {
        self.details.editors.push(editor::of_resource::<R>());
        self
    }

    /// Keeps at most this many snapshots to rewind through. With fewer than 2 it takes none, and cannot rewind.
    #[must_use]
    pub fn with_snapshots(mut self, count: usize) -> Self {
        self.transport.history.max_count = count;
        self
    }

    /// Keeps the snapshots within about this many bytes. What values own on the heap, as a `Vec` does, is not counted.
    #[must_use]
    pub fn with_snapshot_memory(mut self, bytes: usize) -> Self {
        self.transport.history.max_bytes = bytes;
        self
    }

    /// Call this in place of the loop's own `frame`. It costs a snapshot as well, unless the game is paused.
    ///
    /// While the game is paused it runs `render` alone, after a tick if the user has asked for a step.
    ///
    /// # Errors
    ///
    /// As the loop's `frame` does. The inspector then pauses and shows the error, so a host may also go on.
    pub fn frame<L: GameLoop>(&mut self, world: &mut World, elapsed: Duration) -> rift::Result<()> {
        self.schedule.follow::<L>(world);
        self.transport.frame::<L>(world, elapsed)
    }

    /// Draws the panel into all the room that `ui` has, and applies the user's edits to the world.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        self.transport.show(ui, world);
        ui.separator();
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.page, Page::Entities, "Entities");
            ui.selectable_value(&mut self.page, Page::Resources, "Resources");
            ui.selectable_value(&mut self.page, Page::Schedule, "Schedule");
        });
        ui.separator();

        let page = ScrollArea::both().auto_shrink(false).id_salt(self.page as u8);
        match self.page {
            Page::Entities => {
                let tree = Panel::top("tree").frame(egui::Frame::NONE).resizable(true).min_size(80.0);
                tree.default_size(0.3 * ui.available_height()).show(ui, |ui| self.tree.show(ui, world));
                page.show(ui, |ui| self.details.show_entity(ui, world, self.tree.selected()));
            }
            Page::Resources => _ = page.show(ui, |ui| self.details.show_resources(ui, world)),
            Page::Schedule => _ = page.show(ui, |ui| self.schedule.show(ui, world)),
        }
        if let Some(entity) = self.details.followed_link.take() {
            self.select(Some(entity));
        }
    }

    /// The entity whose components are shown. It stays selected after it is despawned, since a rewind may bring it back.
    pub fn selected(&self) -> Option<Entity> {
        self.tree.selected()
    }

    /// Shows an entity's components and scrolls the tree to it, as for a click in the game's own view.
    pub fn select(&mut self, entity: Option<Entity>) {
        self.tree.reveal(entity);
        if entity.is_some() {
            self.page = Page::Entities;
        }
    }

    /// Whether [`frame`](Self::frame) is holding the game still.
    pub fn is_paused(&self) -> bool {
        self.transport.is_paused
    }

    /// Pauses the game or plays on, as the panel's button does.
    pub fn set_paused(&mut self, paused: bool) {
        self.transport.is_paused = paused;
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Inspector");
        fields.field("selected", &self.selected()).field("paused", &self.is_paused()).finish_non_exhaustive()
    }
}
