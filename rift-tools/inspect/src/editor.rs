//! Types that draw their own editors.

use egui::Ui;
use rift::__private::{Reflected, TypeInfo};
use rift::{Component, Entity, Resource, World};

/// A component or a resource that draws its own editor in place of its fields. It need not be `serializable`.
///
/// Tell the inspector with [`with_editor`](crate::Inspector::with_editor) or
/// [`with_resource_editor`](crate::Inspector::with_resource_editor).
///
/// ```
/// use rift::prelude::*;
/// use rift_inspect::{Editor, Inspector};
///
/// #[derive(Component, Clone)]
/// struct Health(u32);
///
/// impl Editor for Health {
///     fn edit(&mut self, ui: &mut egui::Ui) -> bool {
///         ui.add(egui::Slider::new(&mut self.0, 0..=100).text("hit points")).changed()
///     }
/// }
///
/// let (mut world, mut inspector) = (World::new(), Inspector::new().with_editor::<Health>());
/// inspector.select(Some(world.spawn(Health(70))));
///
/// // A test harness stands in for the window.
/// # use egui_kittest::kittest::Queryable;
/// let panel = egui_kittest::Harness::new_ui(|ui| inspector.show(ui, &mut world));
/// assert!(panel.query_all_by_label("hit points").next().is_some());
/// ```
pub trait Editor: Clone {
    /// Draws the editor, and returns whether the user has changed the value.
    ///
    /// It is called on a copy, which goes into the world only if it returns `true`.
    fn edit(&mut self, ui: &mut Ui) -> bool;
}

/// Draws the editor of an entity's component, or with no entity that of a resource.
pub type Draw = fn(&mut Ui, &mut World, Option<Entity>);

pub fn of_component<T: Component + Editor>() -> (Reflected, Draw) {
    (Reflected(TypeInfo::component::<T>()), |ui, world, entity| {
        if let Some(entity) = entity
            && let Some(new) = edited(ui, world.get::<T>(entity))
            && let Some(old) = world.get_mut(entity)
        {
            *old = new;
        }
    })
}

pub fn of_resource<R: Resource + Editor>() -> (Reflected, Draw) {
    (Reflected(TypeInfo::resource::<R>()), |ui, world, _| {
        if let Some(new) = edited(ui, world.resource::<R>()) {
            world.insert_resource(new);
        }
    })
}

/// Works on a copy, because a mutable borrow would already wake the world's groups and watchers.
fn edited<T: Editor>(ui: &mut Ui, value: Option<&T>) -> Option<T> {
    let mut copy = value?.clone();
    copy.edit(ui).then_some(copy)
}
