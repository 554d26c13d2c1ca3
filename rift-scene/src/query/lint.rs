//! Names in a query that can never match. They are no error, and so are easy to miss.

use std::collections::BTreeSet;
use std::ops::Range;

use rift_core::__private::all_entities;
use rift_core::{Name, World};

use super::join::{Join, OtherEnd};
use super::{Condition, Operand, SceneQuery};
use crate::diagnostic::Place;
use crate::live::{RelationKind, component_names, known_components, known_relations, read_component};
use crate::{Diagnostic, Diagnostics, Problem, Schemas, Severity, Value};

impl SceneQuery {
    /// A warning for each component, field, relation or entity in the query that neither the world nor its schemas know.
    pub fn unknown_names(&self, world: &World) -> Diagnostics {
        let schemas = world.resource::<Schemas>().cloned().unwrap_or_default();
        let mut components: BTreeSet<&str> = known_components(&schemas).collect();
        all_entities(world).for_each(|entity| components.extend(component_names(world, entity)));
        let mut lint = Lint { query: self, world, schemas: &schemas, components, report: Diagnostics::default() };
        self.condition.iter().for_each(|condition| lint.condition(condition));
        self.order.iter().for_each(|(operand, _)| lint.operand(operand));
        lint.report
    }
}

struct Lint<'a> {
    query: &'a SceneQuery,
    world: &'a World,
    schemas: &'a Schemas,
    components: BTreeSet<&'a str>,
    report: Diagnostics,
}

impl Lint<'_> {
    fn warn(&mut self, problem: Problem, message: String, span: &Range<usize>, help: Option<String>) {
        let warning = Diagnostic::new(problem, message, Place::bytes(&self.query.source, span.clone()));
        self.report.push(warning.with_severity(Severity::Warning).with_help(help));
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Any(parts) | Condition::All(parts) => parts.iter().for_each(|part| self.condition(part)),
            Condition::Not(inner) => self.condition(inner),
            Condition::Holds(operand) if matches!(operand.relation(self.world), Ok(Some(_))) => {}
            Condition::Holds(operand) | Condition::Compare(operand, ..) => self.operand(operand),
            Condition::Under(name, span) => self.entity(name, span),
            Condition::Join(join) => self.join(join),
        }
    }

    fn entity(&mut self, name: &str, span: &Range<usize>) {
        if self.world.by_name(name).is_none() {
            let help = self.report.suggest(name, self.world.query::<&Name>());
            self.warn(Problem::UnknownEntity, format!("no entity is called `{name}`"), span, help);
        }
    }

    fn is_relation(&self, name: &str) -> bool {
        matches!(RelationKind::of(name, Some(self.schemas)), Ok(Some(_)))
    }

    fn join(&mut self, join: &Join) {
        if let Some((name, span)) = join.relation.as_ref().filter(|(name, _)| !self.is_relation(name)) {
            let help = self.report.suggest(name, known_relations(self.schemas).chain(["parent"]));
            self.warn(Problem::UnknownRelation, format!("there is no relation called `{name}`"), span, help);
        }
        match &join.other {
            OtherEnd::Any => {}
            OtherEnd::Named(name, span) => self.entity(name, span),
            OtherEnd::Meeting(condition) => self.condition(condition),
        }
    }

    fn operand(&mut self, operand: &Operand) {
        let Operand::Field(path, span) = operand else { return };
        let component = &*path.component;
        if !self.components.contains(component) {
            // A word may end in `-`, so `likes->'bob'` is a comparison.
            let relation = Some(component.trim_end_matches('-')).filter(|name| self.is_relation(name));
            let known = self.components.iter().copied().chain(known_relations(self.schemas));
            let keys = path.keys();
            let unquoted = self.report.suggest_quotes(
                component,
                keys.iter().take(1).map(String::as_str),
                self.components.iter().copied(),
            );
            let help = match relation {
                _ if unquoted.is_some() => unquoted,
                Some(name) => Some(format!("`{name}` is a relation; write `{name} -> 'name'`, with the spaces")),
                None => self.report.suggest(component, known.chain(["name", "archetype", "parent", "id"])),
            };
            return self.warn(
                Problem::UnknownComponent,
                format!("there is no component called `{component}`"),
                span,
                help,
            );
        }
        let Some(super::path::Step::Key(field)) = path.steps.first() else { return };
        let schema = self.schemas.component(component);
        let mut fields: BTreeSet<_> = schema.iter().flat_map(|schema| schema.field_names()).cloned().collect();
        let mut values = all_entities(self.world).filter_map(|it| read_component(self.world, it, component).ok()?);
        while !fields.contains(field)
            && let Some(value) = values.next()
        {
            let Value::Table(table) = value else { return };
            fields.extend(table.iter().map(|(key, _)| key.clone()));
        }
        if !fields.is_empty() && !fields.contains(field) {
            let help = self.report.suggest(field, &fields);
            self.warn(Problem::UndeclaredField, format!("`{component}` has no field called `{field}`"), span, help);
        }
    }
}
