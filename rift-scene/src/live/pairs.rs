//! The pairs that a scene states: checking them before a load, and making them.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use rift_core::__private::{Resolve, insert_labelled};
use rift_core::{Entity, World};

use super::components::RunTime;
use super::marks::unmarked;
use super::plan::report_flaw;
use super::relation::{DATA, ORDER, RelationKind, TARGET};
use crate::schema::Flaw;
use crate::text::describe;
use crate::{Diagnostics, Problem, Result, Scene, Table, Value};

/// One end of a pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum End {
    /// By its place in the scene.
    Own(usize),
    Outsider(Entity),
}

struct Pair {
    source: usize,
    target: End,
    data: Option<Value>,
    /// Where it comes in the order of relating.
    order: Option<i64>,
}

/// The pairs of one relation, in the order stated.
pub struct Pairs<'a> {
    kind: RelationKind<'a>,
    list: Vec<Pair>,
    /// Places in `list`. The ends of a symmetric pair are sorted.
    by_ends: HashMap<[End; 2], usize>,
    /// For a `one` relation: the name of each entity's target.
    taken: HashMap<End, Arc<str>>,
}

/// The entity whose pairs are read, and what its names mean.
pub struct Statement<'a> {
    pub scene: &'a Scene,
    pub source: usize,
    pub resolve: Resolve<'a>,
}

impl<'a> Pairs<'a> {
    pub fn new(kind: RelationKind<'a>) -> Self {
        Self { kind, list: Vec::new(), by_ends: HashMap::new(), taken: HashMap::new() }
    }

    /// Takes what an entity has under the relation's name. Returns whether all of it can be built.
    pub fn read(&mut self, value: &Value, statement: &Statement<'_>, flaws: &mut Vec<Flaw>) -> bool {
        let Value::Array(items) = value else { return self.read_pair(value, statement, flaws) };
        let mut can_be_built = true;
        for (index, item) in items.iter().enumerate() {
            let mut found = Vec::new();
            can_be_built &= self.read_pair(item, statement, &mut found);
            flaws.extend(found.into_iter().map(|flaw| flaw.under(index)));
        }
        can_be_built
    }

    fn read_pair(&mut self, item: &Value, statement: &Statement<'_>, flaws: &mut Vec<Flaw>) -> bool {
        let name = match name_in(item) {
            Ok("") => return true,
            Ok(name) => name,
            Err(flaw) => {
                flaws.push(flaw);
                return false;
            }
        };
        let data = item.get(DATA).or_else(|| self.kind.schema?.default_data());
        let mut found = Vec::new();
        let fits = self.check_data(data, statement.resolve, &mut found);
        flaws.extend(found.into_iter().map(|flaw| flaw.under(DATA)));
        let flaw = self.add(name, data, item.get(ORDER).and_then(Value::as_i64), statement).err();
        let can_be_built = fits && flaw.is_none();
        flaws.extend(flaw.map(|flaw| if item.as_table().is_some() { flaw.under(TARGET) } else { flaw }));
        can_be_built
    }

    /// Whether the Rust type, if there is one, can hold the data.
    fn check_data(&self, data: Option<&Value>, resolve: Resolve<'_>, flaws: &mut Vec<Flaw>) -> bool {
        let Ok(data) = data.map(|data| unmarked(data, resolve)).transpose().map_err(|flaw| flaws.push(flaw)) else {
            return false;
        };
        let data = data.as_deref();
        self.kind.schema.iter().for_each(|schema| schema.check(data, resolve, flaws));
        let Some(rust) = self.kind.rust else { return true };
        match rust.data().parse(&or_empty(data), resolve) {
            Ok(parsed) => {
                flaws.extend(parsed.unknown_fields.iter().map(Flaw::from));
                true
            }
            Err(fault) => {
                // The schema has often said the same already.
                flaws.extend(flaws.is_empty().then(|| if data.is_some() { fault.into() } else { Flaw::no_value() }));
                false
            }
        }
    }

    fn add(
        &mut self,
        name: &str,
        data: Option<&Value>,
        order: Option<i64>,
        statement: &Statement<'_>,
    ) -> Result<(), Flaw> {
        let Statement { scene, source, resolve } = *statement;
        let target = scene.place_of(name).map(End::Own).or_else(|| resolve(name).map(End::Outsider));
        let (own, target) = (End::Own(source), target.ok_or_else(|| Flaw::unknown_entity(name))?);
        let conflict = |predicate: String| Err(Flaw::new(Problem::ConflictingPair, predicate));
        let ends = if self.kind.is_symmetric() && target < own { [target, own] } else { [own, target] };
        match self.by_ends.get(&ends).map(|&index| &self.list[index]) {
            Some(earlier) if is_same(&or_empty(earlier.data.as_ref()), &or_empty(data)) => return Ok(()),
            Some(earlier) => {
                let by = &scene.entities[earlier.source].name;
                return conflict(format!("is {name:?}, but `{by}` states that pair with other data; state it once"));
            }
            None => {}
        }
        if self.kind.is_one() {
            let own_name = &*scene.entities[source].name;
            let both = [(own, own_name, name), (target, name, own_name)];
            let claims = &both[..if self.kind.is_symmetric() { 2 } else { 1 }];
            if let Some((holder, held)) = claims.iter().find_map(|(end, name, _)| Some((name, self.taken.get(end)?))) {
                let reason = format!("`{holder}` has the target `{held}` already, and the relation is `one`");
                return conflict(format!("is {name:?}, but {reason}; keep one of the two"));
            }
            self.taken.extend(claims.iter().map(|&(end, _, other)| (end, other.into())));
        }
        self.by_ends.insert(ends, self.list.len());
        self.list.push(Pair { source, target, data: data.cloned(), order });
        Ok(())
    }

    /// `handles` holds the scene's entities by their places.
    pub fn make(
        mut self,
        world: &mut World,
        scene: &Scene,
        handles: &[Entity],
        report: &mut Diagnostics,
    ) -> Result<()> {
        let mut run_time = BTreeMap::<Entity, Vec<Value>>::new();
        if self.kind.rust.is_some() {
            self.list.sort_by_key(|pair| pair.order.unwrap_or(i64::MAX));
        }
        for Pair { source: place, target, data, .. } in self.list {
            let source = handles[place];
            let target = match target {
                End::Own(place) => handles[place],
                End::Outsider(entity) => entity,
            };
            let Some(rust) = self.kind.rust else {
                let mirrored = (self.kind.is_symmetric() && source != target).then_some((target, source));
                for (from, to) in [(source, target)].into_iter().chain(mirrored) {
                    let pair = [(TARGET, to.into())].into_iter().chain(data.clone().map(|data| (DATA, data)));
                    let kept = || self.kind.run_time_pairs(world, from).iter().filter(|_| !self.kind.is_one());
                    let pairs = run_time.entry(from).or_insert_with(|| kept().cloned().collect());
                    pairs.push(pair.collect::<Table>().into());
                }
                continue;
            };
            let resolve = |name: &str| scene.place_of(name).map(|place| handles[place]).or_else(|| world.by_name(name));
            match unmarked(&or_empty(data.as_ref()), &resolve)
                .and_then(|data| Ok(rust.data().parse(&data, &resolve)?))
            {
                Ok(data) => rust.relate(world, source, data, target)?,
                // Only a `Deserialize` that judges handles by their numbers can refuse now what it took before.
                Err(flaw) => report_flaw(scene, &scene.entities[place], self.kind.name, flaw, report),
            }
        }
        let label: Arc<str> = self.kind.name.into();
        for (entity, pairs) in run_time {
            insert_labelled(world, entity, &label, RunTime(Value::Array(pairs.into())))?;
        }
        Ok(())
    }
}

/// The target's name, which is empty for none.
fn name_in(item: &Value) -> Result<&str, Flaw> {
    let wrong = |wanted: &str, found| Flaw::new(Problem::WrongType, format!("should be {wanted}, not {found}"));
    match item {
        Value::String(name) => Ok(name),
        Value::Table(pair) => {
            if let Some((key, _)) = pair.iter().find(|(key, _)| ![TARGET, DATA, ORDER].contains(&&***key)) {
                let predicate = r#"is no part of a pair; write { target = "name", data = … }"#;
                return Err(Flaw::new(Problem::Malformed, predicate).under(key));
            }
            if let Some(other) = pair.get(ORDER).filter(|order| order.as_i64().is_none()) {
                return Err(wrong("an integer", describe(other)).under(ORDER));
            }
            let name = pair.get(TARGET).ok_or_else(|| Flaw::missing(TARGET))?;
            name.as_str().ok_or_else(|| wrong("the name of an entity", describe(name)).under(TARGET))
        }
        other => Err(wrong("the name of an entity, or a table with `target` and `data`", describe(other))),
    }
}

/// A unit struct is read from an empty table.
fn or_empty(data: Option<&Value>) -> Value {
    data.cloned().unwrap_or_else(|| Table::new().into())
}

/// Both ends of a symmetric pair are written, and NaN must not set them at odds.
fn is_same(a: &Value, b: &Value) -> bool {
    let mut tame = |leaf: &Value| if leaf.as_f64().is_some_and(f64::is_nan) { Value::None } else { leaf.clone() };
    a.map_leaves(&mut tame) == b.map_leaves(&mut tame)
}
