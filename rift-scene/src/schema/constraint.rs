//! Rules that the entities of a scene must keep.

use std::sync::Arc;

use rift_core::{Entity, Name, World};

use super::field::Bounds;
use crate::live::{has_component, read_component, rust_type};
use crate::query::FieldPath;
use crate::text::{Section, inline};
use crate::{
    Archetype, Diagnostic, Diagnostics, InScene, Problem, Result, Scene, SceneError, SceneQuery, Scenes, Schemas,
    Severity, Value,
};

pub struct Constraint {
    pub name: Arc<str>,
    query: SceneQuery,
    severity: Severity,
    message: Arc<str>,
    rule: Rule,
}

enum Rule {
    RequiredComponent { archetype: Option<Arc<str>>, component: Arc<str> },
    RequiredChild { archetype: Arc<str> },
    ValueRange { field: FieldPath, bounds: Bounds },
    ReferenceValid { field: FieldPath },
    Query(SceneQuery),
}

/// Parses the string under `key`, and reports its errors at that key.
fn embedded<T>(section: &Section<'_>, key: &str, parse: fn(&str) -> Result<T>, report: &mut Diagnostics) -> Option<T> {
    let relocate = |error: SceneError| {
        report.extend(error.diagnostics().iter().map(|inner| {
            let help = inner.help().map(str::to_owned);
            Diagnostic::new(inner.problem(), inner.message(), section.place.at(key)).with_help(help)
        }));
    };
    parse(section.table.get(key)?.as_str()?).map_err(relocate).ok()
}

fn required<T>(section: &Section<'_>, key: &str, parse: fn(&str) -> Result<T>, report: &mut Diagnostics) -> Option<T> {
    section.required_text(key, report).and_then(|_| embedded(section, key, parse, report))
}

impl Constraint {
    pub fn read(section: &Section<'_>, report: &mut Diagnostics) -> Option<Self> {
        section.warn_of_keys_but(&["name", "description", "query", "severity", "message", "kind"], report);
        section.require("kind", report);
        let name = section.required_text("name", report);
        let query = required(section, "query", SceneQuery::parse_for_entities, report);
        let severities = [Severity::Error, Severity::Warning, Severity::Info].map(|level| (level.as_str(), level));
        let severity = section.choice("severity", &severities, report).unwrap_or(Severity::Error);
        let message = section.text("message", report).unwrap_or_else(|| "`{name}` breaks a constraint".into());
        let rule = Rule::read(&section.section("kind", report)?, report);
        Some(Self { name: name?, query: query?, severity, message, rule: rule? })
    }

    /// In one pass, so that a name which holds `{archetype}` stays as it is.
    fn message_for(&self, name: &str, archetype: &str) -> String {
        self.message.split("{name}").map(|part| part.replace("{archetype}", archetype)).collect::<Vec<_>>().join(name)
    }
}

impl Rule {
    fn read(kind: &Section<'_>, report: &mut Diagnostics) -> Option<Self> {
        type Read = fn(&Section<'_>, &mut Diagnostics) -> Option<Rule>;
        let kinds: [(&str, (&[&str], Read)); 5] = [
            (
                "required_component",
                (&["type", "archetype", "component"], |kind, report| {
                    let archetype = kind.text("archetype", report);
                    Some(Self::RequiredComponent { archetype, component: kind.required_text("component", report)? })
                }),
            ),
            (
                "required_child",
                (&["type", "archetype", "child_archetype"], |kind, report| {
                    Some(Self::RequiredChild { archetype: kind.required_text("child_archetype", report)? })
                }),
            ),
            (
                "value_range",
                (&["type", "field", "min", "max"], |kind, report| {
                    let bounds = Bounds::read(kind, report);
                    Some(Self::ValueRange { field: required(kind, "field", FieldPath::parse, report)?, bounds })
                }),
            ),
            (
                "reference_valid",
                (&["type", "field"], |kind, report| {
                    Some(Self::ReferenceValid { field: required(kind, "field", FieldPath::parse, report)? })
                }),
            ),
            (
                "query_rule",
                (&["type", "rule"], |kind, report| required(kind, "rule", SceneQuery::parse, report).map(Self::Query)),
            ),
        ];
        kind.require("type", report);
        let (keys, read) = kind.choice("type", &kinds, report)?;
        kind.warn_of_keys_but(keys, report);
        read(kind, report)
    }

    fn field(&self) -> Option<&FieldPath> {
        if let Self::ValueRange { field, .. } | Self::ReferenceValid { field } = self { Some(field) } else { None }
    }

    /// How the entity breaks the rule, if it does. A query rule is known by now to find nothing.
    fn breach(&self, world: &World, entity: Entity) -> Result<Option<String>> {
        let is_a = |entity, wanted: &str| world.get::<Archetype>(entity).is_some_and(|own| own.as_str() == wanted);
        Ok(match self {
            Self::RequiredComponent { archetype, component } => {
                let applies = archetype.as_ref().is_none_or(|archetype| is_a(entity, archetype));
                (applies && !has_component(world, entity, component)?).then(|| format!("add `{component}`"))
            }
            Self::RequiredChild { archetype } => {
                let has_one = world.children(entity).iter().any(|&child| is_a(child, archetype));
                (!has_one).then(|| format!("give it a child whose archetype is `{archetype}`"))
            }
            Self::ValueRange { field, bounds } => {
                let value = field.value_of(world, entity)?;
                let outside = value.filter(|value| value.as_f64().is_some_and(|number| !bounds.contains(number)));
                outside.map(|value| format!("`{field}` is {}, but should be {bounds}", inline(&value)))
            }
            Self::ReferenceValid { field } => {
                dangles(world, entity, field)?.then(|| format!("`{field}` names no entity"))
            }
            Self::Query(rule) => Some(format!("`{rule}` finds nothing")),
        })
    }
}

fn dangles(world: &World, entity: Entity, field: &FieldPath) -> Result<bool> {
    let component = read_component(world, entity, &field.component)?;
    Ok(match component.as_ref().and_then(|component| field.within(component)) {
        Some(Value::Entity(target)) => !world.contains(*target),
        Some(Value::String(name)) if name.is_empty() => {
            // That is how a field of entities says none.
            let schema = world.resource::<Schemas>().and_then(|schemas| schemas.component(&field.component));
            let declared = schema.zip(field.keys().first()).map(|(schema, key)| schema.is_entity_field(key));
            !declared.unwrap_or(rust_type(&field.component)?.is_some())
        }
        Some(Value::String(name)) => {
            let scene = world.get::<InScene>(entity).and_then(|member| world.resource::<Scenes>()?.get(member.scene()));
            let prefixed = scene.and_then(|scene| scene.prefix()).map(|prefix| format!("{prefix}_{name}"));
            prefixed.and_then(|name| world.by_name(&name)).or(world.by_name(name)).is_none()
        }
        _ => false,
    })
}

/// With the scene that the world was loaded from, each violation points to its line.
pub fn check_constraints(world: &World, scene: Option<&Scene>) -> Result<Diagnostics> {
    let mut report = Diagnostics::default();
    for constraint in world.resource::<Schemas>().into_iter().flat_map(|schemas| schemas.0.constraints.values()) {
        if let Rule::Query(rule) = &constraint.rule
            && !rule.run(world)?.is_empty()
        {
            continue;
        }
        let field = constraint.rule.field();
        let keys = field.map(|field| [vec![field.component.to_string()], field.keys()].concat()).unwrap_or_default();
        for &entity in constraint.query.run(world)?.entities() {
            let Some(breach) = constraint.rule.breach(world, entity)? else { continue };
            let name = world.get::<Name>(entity).map_or_else(|| entity.to_string(), Name::to_string);
            let message = constraint.message_for(&name, world.get::<Archetype>(entity).map_or("", Archetype::as_str));
            let place = scene.and_then(|scene| Some(scene.place(scene.entity(&name)?, &keys)));
            let diagnostic = Diagnostic::new(Problem::Constraint, message, place.unwrap_or_default())
                .with_severity(constraint.severity)
                .of_constraint(&constraint.name)
                .about(Some(name.into()), field.map(FieldPath::to_string));
            report.push(diagnostic.with_help(breach));
        }
    }
    Ok(report)
}
