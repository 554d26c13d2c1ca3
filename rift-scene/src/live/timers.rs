//! The timers that a scene states: reading them, checking them before a load, and setting them.

use std::sync::Arc;
use std::time::Duration;

use rift_core::__private::{EntityTimer, Resolve, TimerChange, TimerWait};
use rift_core::{Entity, World};

use super::kind::{Built, Kind};
use super::plan::report_flaw;
use super::relation::ORDER;
use crate::scene::TIMERS;
use crate::schema::Flaw;
use crate::text::describe;
use crate::{Diagnostics, Problem, Scene, Table, Value};

const TICKS: &str = "ticks";
const NANOSECONDS: &str = "nanoseconds";
const LOOP: &str = "loop";
const DESPAWN: &str = "despawn";
const REMOVE: &str = "remove";
const ADD: &str = "add";

/// One timer as a file has it.
pub struct StatedTimer {
    pub wait: TimerWait,
    pub loop_name: Option<Arc<str>>,
    /// Where it comes among the timers that are due together.
    pub order: Option<i64>,
    pub change: StatedChange,
}

pub enum StatedChange {
    Despawn,
    Remove(Arc<str>),
    Add(Vec<(Arc<str>, Value)>),
}

fn wrong(wanted: &str, found: &Value) -> Flaw {
    Flaw::new(Problem::WrongType, format!("should be {wanted}, not {}", describe(found)))
}

/// The timers that can be read, each after its place in the list.
pub fn read_timers(stated: &Value, flaws: &mut Vec<Flaw>) -> Vec<(usize, StatedTimer)> {
    let Some(items) = stated.as_array() else {
        flaws.push(wrong("an array, as in [{ ticks = 3, despawn = true }]", stated));
        return Vec::new();
    };
    let read = |(index, item)| Some((index, StatedTimer::read(item).map_err(|it| flaws.push(it.under(index))).ok()?));
    items.iter().enumerate().filter_map(read).collect()
}

impl StatedTimer {
    fn read(item: &Value) -> Result<Self, Flaw> {
        let table = item.as_table().ok_or_else(|| wrong("a table", item))?;
        let keys = [TICKS, NANOSECONDS, LOOP, ORDER, DESPAWN, REMOVE, ADD];
        if let Some((key, _)) = table.iter().find(|(key, _)| !keys.contains(&&***key)) {
            let predicate = format!("is no part of a timer, which has `{}`", keys.join("`, `"));
            return Err(Flaw::new(Problem::Malformed, predicate).under(key));
        }
        let one_of = |keys: &[&'static str]| {
            let mut given = keys.iter().filter_map(|&key| Some((key, table.get(key)?)));
            let flaw = || Flaw::new(Problem::Malformed, format!("should have just one of `{}`", keys.join("`, `")));
            given.next().filter(|_| given.next().is_none()).ok_or_else(flaw)
        };
        let text = |key, value: &Value| value.as_str().map(Arc::from).ok_or_else(|| wrong("a name", value).under(key));

        let (unit, length) = one_of(&[TICKS, NANOSECONDS])?;
        let number =
            length.as_i64().and_then(|number| number.try_into().ok()).or_else(|| length.as_str()?.parse().ok());
        let wait = number.and_then(|number: u128| match unit {
            TICKS => number.try_into().ok().map(TimerWait::Ticks),
            _ => (number <= Duration::MAX.as_nanos()).then(|| TimerWait::Time(Duration::from_nanos_u128(number))),
        });
        let change = match one_of(&[DESPAWN, REMOVE, ADD])? {
            (DESPAWN, Value::Bool(true)) => StatedChange::Despawn,
            (DESPAWN, other) => return Err(wrong("true", other).under(DESPAWN)),
            (REMOVE, name) => StatedChange::Remove(text(REMOVE, name)?),
            (_, bundle) => StatedChange::Add(read_bundle(bundle).map_err(|flaw| flaw.under(ADD))?),
        };
        Ok(Self {
            wait: wait.ok_or_else(|| wrong("an integer from 0", length).under(unit))?,
            loop_name: table.get(LOOP).map(|name| text(LOOP, name)).transpose()?,
            order: table
                .get(ORDER)
                .map(|it| it.as_i64().ok_or_else(|| wrong("an integer", it).under(ORDER)))
                .transpose()?,
            change,
        })
    }

    pub fn into_value(self) -> Value {
        let (unit, number) = match self.wait {
            TimerWait::Ticks(ticks) => (TICKS, ticks.into()),
            TimerWait::Time(time) => (NANOSECONDS, time.as_nanos()),
        };
        let length = i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::from);
        let change = match self.change {
            StatedChange::Despawn => (DESPAWN, true.into()),
            StatedChange::Remove(name) => (REMOVE, Value::String(name)),
            StatedChange::Add(bundle) => {
                (ADD, Value::Array(bundle.into_iter().map(|part| Table::from_iter([part]).into()).collect()))
            }
        };
        let optional = [self.loop_name.map(|it| (LOOP, Value::String(it))), self.order.map(|it| (ORDER, it.into()))];
        [(unit, length), change].into_iter().chain(optional.into_iter().flatten()).collect::<Table>().into()
    }

    pub fn component_names(&self) -> impl Iterator<Item = &Arc<str>> {
        let (removed, added) = match &self.change {
            StatedChange::Despawn => (None, &[][..]),
            StatedChange::Remove(name) => (Some(name), &[][..]),
            StatedChange::Add(bundle) => (None, &bundle[..]),
        };
        added.iter().map(|(name, _)| name).chain(removed)
    }

    /// `kinds` are those of [`component_names`](Self::component_names).
    fn build(&self, kinds: &[&Kind<'_>], resolve: Resolve<'_>) -> Result<EntityTimer, Vec<Flaw>> {
        let no_type = |kind: &Kind<'_>, key| {
            let predicate = format!("names `{}`, but a timer takes only `serializable` Rust components", kind.name);
            vec![Flaw::new(Problem::UnknownComponent, predicate).under(key)]
        };
        let build_part = |((name, value), kind): (&(Arc<str>, Value), &&Kind<'_>)| {
            let mut flaws = Vec::new();
            match kind.build(&kind.with_defaults(value.clone()), resolve, &mut flaws) {
                Some(Built::Rust(built)) => Ok(built.0),
                Some(Built::RunTime(_)) => Err(no_type(kind, ADD)),
                None => Err(flaws.into_iter().map(|flaw| flaw.under(name).under(ADD)).collect()),
            }
        };
        let change = match &self.change {
            StatedChange::Despawn => TimerChange::Despawn,
            StatedChange::Remove(_) => TimerChange::Remove(kinds[0].rust.ok_or_else(|| no_type(kinds[0], REMOVE))?),
            StatedChange::Add(bundle) => {
                TimerChange::Add(bundle.iter().zip(kinds).map(build_part).collect::<Result<_, _>>()?)
            }
        };
        Ok(EntityTimer { wait: self.wait, loop_name: self.loop_name.clone(), change })
    }
}

/// A table of components, or an array of such tables where their order matters.
fn read_bundle(bundle: &Value) -> Result<Vec<(Arc<str>, Value)>, Flaw> {
    let (mut parts, mut names) = (Vec::new(), hashbrown::HashSet::new());
    for item in bundle.as_array().unwrap_or(std::slice::from_ref(bundle)) {
        for (name, value) in item.as_table().ok_or_else(|| wrong("a table of components", item))?.iter() {
            if !names.insert(name) {
                return Err(Flaw::new(Problem::Malformed, format!("holds `{name}` twice; keep one")));
            }
            parts.push((name.clone(), value.clone()));
        }
    }
    Ok(parts)
}

/// The timers of a plan, each with its entity's place in the scene and its components' places among the plan's kinds.
#[derive(Default)]
pub struct Timers(Vec<(usize, StatedTimer, Vec<usize>)>);

impl Timers {
    /// Takes a timer if it can be built.
    pub fn add(
        &mut self,
        entity: usize,
        timer: StatedTimer,
        places: Vec<usize>,
        kinds: &[Kind<'_>],
        resolve: Resolve<'_>,
    ) -> Result<(), Vec<Flaw>> {
        timer.build(&picked(kinds, &places), resolve)?;
        self.0.push((entity, timer, places));
        Ok(())
    }

    /// `handles` holds the scene's entities by their places.
    pub fn set(
        mut self,
        world: &mut World,
        scene: &Scene,
        kinds: &[Kind<'_>],
        handles: &[Entity],
        report: &mut Diagnostics,
    ) {
        self.0.sort_by_key(|(_, timer, _)| timer.order.unwrap_or(i64::MAX));
        for (entity, timer, places) in self.0 {
            let resolve = |name: &str| scene.place_of(name).map(|place| handles[place]).or_else(|| world.by_name(name));
            match timer.build(&picked(kinds, &places), &resolve) {
                Ok(timer) => timer.set_on(world, handles[entity]),
                // Only a `Deserialize` that judges handles by their numbers can refuse now what it took before.
                Err(flaws) => {
                    flaws.into_iter().for_each(|it| report_flaw(scene, &scene.entities[entity], TIMERS, it, report))
                }
            }
        }
    }
}

fn picked<'k, 's>(kinds: &'k [Kind<'s>], places: &[usize]) -> Vec<&'k Kind<'s>> {
    places.iter().map(|&place| &kinds[place]).collect()
}
