//! Names, parents and ids, which depend on the whole scene.

use hashbrown::HashMap;

use super::Scene;
use crate::{Diagnostic, Problem};

impl Scene {
    pub(super) fn index_names(&mut self) {
        self.entities.sort_by(|a, b| a.name.cmp(&b.name));
        self.places_by_name.reserve(self.entities.len());
        for (place, entity) in self.entities.iter().enumerate() {
            if self.places_by_name.insert(entity.name.clone(), place).is_some() {
                let message = format!("a prefab adds a second entity called `{}`", entity.name);
                let instance = entity.keys_in_scene().into_iter().take(2);
                let place = crate::diagnostic::Place::root(&self.source).below(instance).at("prefix");
                let fault =
                    Diagnostic::new(Problem::DuplicateName, message, place).about(Some(entity.name.clone()), None);
                self.faults.push(fault.with_help("choose another `prefix`".to_owned()));
            }
        }
    }

    pub(super) fn link_parents(&mut self) {
        for place in 0..self.entities.len() {
            let entity = &self.entities[place];
            let Some(name) = entity.text("parent") else { continue };
            let parent = self.place_of(name);
            if parent.is_none() && !self.may_be_unexpanded(name) {
                let help = self.faults.suggest(name, self.entities.iter().map(|entity| &entity.name));
                let message = format!("the parent of `{}` is {name:?}, which names no entity", entity.name);
                let fault = self.diagnostic(entity, Problem::UnknownParent, &["parent"], message);
                self.faults.push(fault.with_help(help));
            }
            self.entities[place].parent = parent;
        }
        self.find_cycles();
    }

    /// Climbs from each entity until it meets one that has been passed. If this same climb passed it, it is in a cycle.
    fn find_cycles(&mut self) {
        let mut passed_by = vec![None; self.entities.len()];
        for start in 0..self.entities.len() {
            let mut next = Some(start);
            while let Some(place) = next.filter(|&place| passed_by[place].is_none()) {
                passed_by[place] = Some(start);
                next = self.entities[place].parent;
            }
            if let Some(entity) =
                next.filter(|&place| passed_by[place] == Some(start)).map(|place| &self.entities[place])
            {
                let message = format!("`{}` is its own ancestor", entity.name);
                let fault = self.diagnostic(entity, Problem::Cycle, &["parent"], message);
                self.faults.push(fault.with_help("remove one `parent` of the cycle".to_owned()));
            }
        }
    }

    pub(super) fn number_entities(&mut self) {
        let mut owners = HashMap::new();
        for entity in self.entities.iter().filter(|entity| entity.id != 0) {
            self.last_id = self.last_id.max(entity.id);
            if let Some(other) = owners.insert(entity.id, &entity.name) {
                let message = format!("`{other}` and `{}` both have the id {}", entity.name, entity.id);
                let fault = self.diagnostic(entity, Problem::DuplicateId, &["id"], message);
                self.faults.push(fault.with_help("remove this `id`, and the entity gets a new one".to_owned()));
            }
        }
        drop(owners);
        for entity in self.entities.iter_mut().filter(|entity| entity.id == 0) {
            self.last_id += 1;
            entity.id = self.last_id;
        }
    }
}
