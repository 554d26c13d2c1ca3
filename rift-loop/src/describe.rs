use std::fmt;
use std::time::Duration;

use rift_core::__driving::{Access, DeclaredJoin, DeclaredTerm, DeclaredTerms, Freshness, JoinKind, Order, ToList};
use rift_core::__private::Declaration;

use crate::plans::{Entry, PhaseName};

/// A loop's schedule, as `describe` gives it. It prints as an outline.
///
/// ```
/// use rift::prelude::*;
///
/// system! { Listen { run {} } Think { run {} } }
/// game_loop! { Game { main(Think) pre(Listen) } }
///
/// let schedule = Game::describe();
/// println!("{schedule}");
/// assert!(schedule.systems().iter().map(|system| &system.name).eq(["Listen", "Think"]));
/// ```
#[derive(Clone, Debug)]
pub struct Schedule {
    name: String,
    tick: Duration,
    systems: Vec<ScheduledSystem>,
}

/// One listing of a system in a [`Schedule`]. The texts are for people, and may change between releases.
///
/// ```
/// use rift::prelude::*;
///
/// #[derive(Component)] struct Position(f32);
/// #[derive(Component)] struct Velocity(f32);
///
/// system! { Fly(mut Position, Velocity) { run { (position, velocity) -> position.0 += velocity.0; } } }
/// game_loop! { Game { main(Fly) } }
///
/// let schedule = Game::describe();
/// let fly = &schedule.systems()[0];
/// assert_eq!(fly.reads, ["Velocity"]);
/// assert_eq!(fly.writes, ["Position"]);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScheduledSystem {
    /// `startup`, `pre`, `main`, `post` or `render`.
    pub phase: &'static str,
    /// The system's name.
    pub name: String,
    /// How many `run(…)` it is inside.
    pub depth: usize,
    /// How it is run: `parallel, in any order`.
    pub how: String,
    /// Its signature as it is written, if it has one.
    pub signature: Option<String>,
    /// Its views as they are written.
    pub views: Vec<String>,
    /// The components, relations, resources and events that it only reads.
    pub reads: Vec<String>,
    /// The components, relations and resources that it writes, commands aside.
    pub writes: Vec<String>,
}

impl Schedule {
    #[cfg_attr(debug_assertions, inline)]
    pub(crate) fn new(name: String, tick: Duration, declarations: &[(Entry, Declaration)]) -> Self {
        Self { name, tick, systems: declarations.iter().map(ScheduledSystem::new).to_list() }
    }

    /// The loop's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Every listing in the order that they run, with those of a `run(…)` after their system.
    pub fn systems(&self) -> &[ScheduledSystem] {
        &self.systems
    }
}

impl ScheduledSystem {
    #[cfg_attr(debug_assertions, inline)]
    fn new((entry, system): &(Entry, Declaration)) -> Self {
        let mut touched = system.terms().map(|term| (term.info.name(), term.write)).to_list();
        for info in system.relations() {
            touched.push((info.name(), false));
        }
        for (info, write) in system.resources() {
            touched.push((format!("resource {}", info.name()), write));
        }
        for access in system.declared_uses() {
            match (access, access.event_name()) {
                (Access::Watch { info, .. }, _) => touched.push((format!("watch({})", info.name()), false)),
                (Access::World, _) => touched.push(("the whole World".to_owned(), true)),
                (_, Some(event)) => touched.push((format!("events({event})"), false)),
                (_, None) => {}
            }
        }
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for (name, _) in &touched {
            let list = if touched.contains(&(name.clone(), true)) { &mut writes } else { &mut reads };
            if !list.contains(name) {
                list.push(name.clone());
            }
        }
        Self {
            phase: match entry.phase {
                PhaseName::Startup => "startup",
                PhaseName::Pre => "pre",
                PhaseName::Main => "main",
                PhaseName::Post => "post",
                PhaseName::Render => "render",
            },
            name: system.name.clone(),
            depth: entry.depth,
            how: how(entry, system),
            signature: system.declared_signature().map(as_written),
            views: system.views().map(as_written).to_list(),
            reads,
            writes,
        }
    }
}

#[cfg_attr(debug_assertions, inline)]
fn how(entry: &Entry, system: &Declaration) -> String {
    let order = match system.order() {
        Order::Once if entry.members > 0 => "runs the systems below",
        Order::Once => "once",
        Order::Fastest if system.parallel => "parallel, in any order",
        Order::Fastest => "serial, in any order",
        Order::Entity if system.parallel => "parallel, in entity order",
        Order::Entity => "serial, in entity order",
        Order::Key => "serial, by its order_by key",
    };
    let notes = [
        (system.unordered, "unordered"),
        (system.has_cleanup, "then cleanup"),
        (system.has_when, "only if `when` holds"),
        (system.survives_panics && entry.members == 0, "survives panics"),
    ];
    notes.iter().filter(|(holds, _)| *holds).fold(order.to_owned(), |text, (_, note)| format!("{text}, {note}"))
}

#[cfg_attr(debug_assertions, inline)]
fn as_written(selection: &DeclaredTerms) -> String {
    format!(
        "({}){}",
        terms_as_written(selection),
        selection.group_name().map_or(String::new(), |group| format!(" in {group}"))
    )
}

#[cfg_attr(debug_assertions, inline)]
fn terms_as_written(selection: &DeclaredTerms) -> String {
    let mut texts = selection.pair_term().into_iter().map(term_as_written).to_list();
    for (place, term) in selection.bound().iter().enumerate() {
        match selection.unions().iter().find(|places| places.contains(&place)) {
            Some(places) if places.start == place => {
                let terms = selection.bound()[places.clone()].iter().map(term_as_written).to_list();
                texts.push(format!("any({})", terms.join(", ")));
            }
            Some(_) => {}
            None => texts.push(term_as_written(term) + if term.required { "" } else { "?" }),
        }
    }
    for join in selection.joins() {
        texts.push(join_as_written(join));
    }
    for info in selection.excluded() {
        texts.push(format!("!{}", info.name()));
    }
    texts.join(", ")
}

#[cfg_attr(debug_assertions, inline)]
fn term_as_written(term: &DeclaredTerm) -> String {
    let modifier = match term.freshness {
        Some(Freshness::Added) => "added ",
        Some(Freshness::Changed) => "changed ",
        None => term.old.map_or("", |_| "old "),
    };
    format!("{modifier}{}{}", if term.write { "mut " } else { "" }, term.info.name())
}

#[cfg_attr(debug_assertions, inline)]
fn join_as_written(join: &DeclaredJoin) -> String {
    let (relation, terms) = (join.relation().name(), terms_as_written(&join.terms));
    match join.kind {
        JoinKind::Target => format!("{relation} -> ({terms})"),
        JoinKind::MaybeTarget => format!("{relation} -> ({terms})?"),
        JoinKind::Targets => format!("{relation} -> [{terms}]"),
        JoinKind::Sources => format!("{relation} <- [{terms}]"),
    }
}

impl fmt::Display for Schedule {
    #[cfg_attr(debug_assertions, inline)]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: a tick every {:?}", self.name, self.tick)?;
        let mut phase = "";
        for system in &self.systems {
            if std::mem::replace(&mut phase, system.phase) != system.phase {
                write!(f, "\n{phase}")?;
            }
            let indent = "  ".repeat(system.depth + 1);
            write!(f, "\n{indent}{}{}: {}", system.name, system.signature.as_deref().unwrap_or(""), system.how)?;
            for (label, items) in [("views ", &system.views), ("reads ", &system.reads), ("writes", &system.writes)] {
                if !items.is_empty() {
                    write!(f, "\n{indent}    {label} {}", items.join(", "))?;
                }
            }
        }
        Ok(())
    }
}
