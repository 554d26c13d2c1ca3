//! The components of an entity and the resources of the world, and writing their edits back.

use std::fmt::Display;
use std::sync::Arc;

use egui::{CollapsingHeader, Id, RichText, Ui};
use rift::__private::{Fault, Reflected};
use rift::scene::{SceneQuery, SceneWorld, Schemas};
use rift::{Children, Entity, Name, Parent, World};

use crate::editor::Draw;
use crate::form::Field;
use crate::links::{show_relations, show_timers};
use crate::widgets::{Change, Sheet, anchored, entity_title, error_label, labelled_row, text_box};

/// One component or resource.
pub struct Part {
    pub title: String,
    ty: Reflected,
    /// The name of a run-time component.
    label: Option<Arc<str>>,
}

/// Those without a category come first, as they have no heading.
fn sorted(types: impl Iterator<Item = (Reflected, Option<Arc<str>>)>) -> Vec<Part> {
    let part = |(ty, label): (Reflected, Option<Arc<str>>)| Part {
        title: label.as_deref().map_or_else(|| ty.0.name(), str::to_owned),
        ty,
        label,
    };
    let mut parts: Vec<Part> = types.map(part).collect();
    parts.sort_by(|a, b| (a.ty.0.category(), &a.title).cmp(&(b.ty.0.category(), &b.title)));
    parts
}

/// An entity's components, but for those that the tree shows.
pub fn parts_of(world: &World, entity: Entity) -> Vec<Part> {
    let all = Reflected::components_of(world, entity).map(|(ty, label)| (ty, label.cloned()));
    sorted(all.filter(|(ty, _)| !(ty.is::<Name>() || ty.is::<Parent>() || ty.is::<Children>())))
}

#[derive(Default)]
pub struct Details {
    pub editors: Vec<(Reflected, Draw)>,
    /// An entity that the user has clicked in a field.
    pub followed_link: Option<Entity>,
    /// Tracing a type takes longer than drawing it.
    forms: Vec<(Reflected, Arc<Field>)>,
    /// Why the last edit was refused, and where it was made.
    refusal: Option<(Id, String)>,
}

impl Details {
    pub fn show_entity(&mut self, ui: &mut Ui, world: &mut World, entity: Option<Entity>) {
        ui.add_space(6.0);
        match entity {
            None => _ = ui.weak("Select an entity to see its components."),
            Some(entity) if !world.contains(entity) => _ = ui.weak("The selected entity does not exist at this tick."),
            Some(entity) => {
                anchored(ui, entity, |ui| self.show_identity(ui, world, entity));
                self.show_parts(ui, world, &parts_of(world, entity), Some(entity));
                self.followed_link = show_relations(ui, world, entity).or(self.followed_link);
                show_timers(ui, world, entity);
            }
        }
    }

    pub fn show_resources(&mut self, ui: &mut Ui, world: &mut World) {
        let parts = sorted(Reflected::resources_of(world).map(|ty| (ty, None)));
        if parts.is_empty() {
            ui.weak("The world has no resources.");
        }
        self.show_parts(ui, world, &parts, None);
    }

    fn show_identity(&mut self, ui: &mut Ui, world: &mut World, entity: Entity) {
        let name = world.get::<Name>(entity).map_or("", Name::as_str);
        let renamed = labelled_row(ui, "Name", None, |ui| {
            let renamed = text_box(ui, "Name", name, false);
            world.id_of(entity).iter().for_each(|id| _ = ui.weak(format!("id {id}")));
            renamed
        });
        let outcome = renamed.map(|name| world.set_name(entity, &name));
        self.report(ui, outcome);
        if let Some(parent) = world.parent(entity)
            && labelled_row(ui, "Parent", None, |ui| ui.link(entity_title(world, parent)).clicked())
        {
            self.followed_link = Some(parent);
        }
    }

    fn show_parts(&mut self, ui: &mut Ui, world: &mut World, parts: &[Part], entity: Option<Entity>) {
        let mut heading = None;
        for part in parts {
            let category = part.ty.0.category();
            if let Some(category) = category.filter(|_| std::mem::replace(&mut heading, category) != category) {
                ui.add_space(4.0);
                ui.label(RichText::new(category).color(ui.visuals().hyperlink_color));
            }
            let editor = self.editors.iter().find(|(ty, _)| *ty == part.ty).map(|&(_, draw)| draw);
            // An open part goes through serde in each frame, and a resource may be huge.
            let starts_open = entity.is_some() || category.is_some() || editor.is_some();
            let header = CollapsingHeader::new(RichText::new(&part.title).strong()).default_open(starts_open);
            header.id_salt((std::ptr::from_ref(part.ty.0), &part.label)).show(ui, |ui| {
                // Folding is kept by type, but half-typed text and refusals belong to one entity.
                anchored(ui, entity, |ui| match (editor, &part.label, entity) {
                    (Some(draw), ..) => draw(ui, world, entity),
                    (_, Some(name), Some(entity)) => self.show_run_time(ui, world, entity, name),
                    _ if part.ty.saved_name().is_some() => self.show_typed(ui, world, entity, part.ty),
                    _ => _ = ui.weak("No fields to show: it is not `serializable` and has no `Editor`."),
                });
            });
        }
    }

    fn show_typed(&mut self, ui: &mut Ui, world: &mut World, entity: Option<Entity>, ty: Reflected) {
        let value = entity.map_or_else(|| ty.read_resource(world), |entity| ty.read(world, entity));
        let (form, value) = match (self.form_of(ty), value) {
            (Ok(form), Ok(Some(value))) => (form, value),
            (Err(error), _) | (_, Err(error)) => return error_label(ui, error),
            (_, Ok(None)) => return,
        };
        let change = Sheet { world, followed_link: &mut self.followed_link }.whole(ui, &form, &value);
        let outcome = change.map(|change| match entity {
            Some(entity) => ty.edit(world, entity, &change.applied_to(&value)),
            None => ty.edit_resource(world, &change.applied_to(&value)),
        });
        self.report(ui, outcome.map(|outcome| outcome.map_err(with_path)));
    }

    fn form_of(&mut self, ty: Reflected) -> rift::Result<Arc<Field>> {
        if let Some((_, form)) = self.forms.iter().find(|(known, _)| *known == ty) {
            return Ok(form.clone());
        }
        Ok(self.forms.push_mut((ty, Arc::new(Field::of_type(ty)?))).1.clone())
    }

    fn show_run_time(&mut self, ui: &mut Ui, world: &mut World, entity: Entity, name: &str) {
        let path = SceneQuery::quote(name);
        let value = match world.field(entity, &path) {
            Ok(Some(value)) => value,
            Ok(None) => return,
            Err(error) => return error_label(ui, error),
        };
        let schema = world.resource::<Schemas>().and_then(|schemas| schemas.component(name));
        let form = schema.map(Field::of_schema).unwrap_or_default();
        let change = Sheet { world, followed_link: &mut self.followed_link }.whole(ui, &form, &value);
        let outcome = change.map(|change| match change {
            Change::Field(key, value) => world.set_field(entity, &format!("{path}.{}", SceneQuery::quote(&key)), value),
            Change::Whole(value) => world.set_component(entity, name, value),
        });
        self.report(ui, outcome);
    }

    /// Takes the outcome of this frame's edit, if there was one. A refusal is shown until the next edit.
    fn report(&mut self, ui: &mut Ui, outcome: Option<Result<(), impl Display>>) {
        let here = ui.make_persistent_id("refusal");
        if let Some(outcome) = outcome {
            self.refusal = outcome.err().map(|error| (here, format!("Not changed: {error}")));
            ui.ctx().request_repaint();
        }
        self.refusal.iter().filter(|(place, _)| *place == here).for_each(|(_, reason)| error_label(ui, reason));
    }
}

fn with_path(fault: Fault) -> String {
    if fault.path.is_empty() { fault.to_string() } else { format!("`{}`: {fault}", fault.path.join(".")) }
}
