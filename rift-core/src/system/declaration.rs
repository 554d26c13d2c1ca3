//! What a system says about itself. Generated code fills it in, one call for each word that the user wrote.

use super::{DeclaredTerm, DeclaredTerms};
use crate::base::{Audience, ToList};
use crate::change::Differ;
use crate::event::{EventInfo, EventKind, ReadableEvent};
use crate::types::{Resource, TypeInfo};
use crate::world::World;

/// Its terms can be added only through its methods, so each is well formed whatever code declared it.
#[doc(hidden)]
pub struct Declaration {
    pub name: String,
    pub audience: Audience,
    pub parallel: bool,
    pub unordered: bool,
    pub has_when: bool,
    pub has_order_by: bool,
    pub has_cleanup: bool,
    /// Whether a body could reach `commands.spawn(…).id()`, whose result depends on the order of the turns.
    pub may_reserve: bool,
    /// Whether a panic in a body ends only that turn.
    pub survives_panics: bool,
    pub(super) signature: Option<DeclaredTerms>,
    pub(super) uses: Vec<Access>,
}

/// One entry of `uses`.
#[doc(hidden)]
pub enum Access {
    Resource { info: &'static TypeInfo, write: bool, required: bool },
    Watch { info: &'static TypeInfo, differ: Differ },
    View(DeclaredTerms),
    Events(EventInfo),
    World,
}

/// The order in which a system visits its entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Order {
    Once,
    Fastest,
    Entity,
    Key,
}

#[diagnostic::on_unimplemented(
    message = "`watch({Self})` compares the resource with a copy",
    label = "needs `#[derive(Clone, PartialEq)]`"
)]
pub trait Watchable: 'static {
    fn differ() -> Differ;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + PartialEq + 'static> Watchable for T {
    fn differ() -> Differ {
        Differ::of::<T>()
    }
}

impl Declaration {
    pub fn new(name: String, audience: Audience) -> Self {
        Self {
            name,
            audience,
            parallel: false,
            unordered: false,
            has_when: false,
            has_order_by: false,
            has_cleanup: false,
            may_reserve: false,
            survives_panics: false,
            signature: None,
            uses: Vec::new(),
        }
    }

    pub fn named(&mut self, name: &str) {
        name.clone_into(&mut self.name);
    }

    pub fn signature(&mut self) -> &mut DeclaredTerms {
        self.signature.get_or_insert_default()
    }

    pub fn resource<T: Resource>(&mut self, write: bool, required: bool) {
        self.uses.push(Access::Resource { info: TypeInfo::resource::<T>(), write, required });
    }

    pub fn watch<T: Resource + Watchable>(&mut self) {
        self.uses.push(Access::Watch { info: TypeInfo::resource::<T>(), differ: T::differ() });
    }

    pub fn view(&mut self) -> &mut DeclaredTerms {
        self.uses.push(Access::View(DeclaredTerms::default()));
        let Some(Access::View(view)) = self.uses.last_mut() else { unreachable!() };
        view
    }

    pub fn events<E: ReadableEvent>(&mut self) {
        self.uses.push(Access::Events(E::__info()));
    }

    /// `W` is the user's own spelling of `World`, so that its import counts as used.
    pub fn world<W: std::borrow::Borrow<World>>(&mut self) {
        self.uses.push(Access::World);
    }

    pub fn declared_signature(&self) -> Option<&DeclaredTerms> {
        self.signature.as_ref()
    }

    pub fn declared_uses(&self) -> &[Access] {
        &self.uses
    }

    pub fn views(&self) -> impl Iterator<Item = &DeclaredTerms> {
        self.uses.iter().filter_map(|access| if let Access::View(view) = access { Some(view) } else { None })
    }

    // The lists below are vectors, since chains of iterators here would be among the longest parts of the core to compile.

    /// Its windows on other entities: every view and every join. Both obey the same rules.
    pub(super) fn windows(&self) -> Vec<&DeclaredTerms> {
        let mut windows = Vec::new();
        for join in self.signature.as_ref().map_or(&[][..], DeclaredTerms::joins) {
            join.terms.add_with_joined(&mut windows);
        }
        for view in self.views() {
            view.add_with_joined(&mut windows);
        }
        windows
    }

    /// The signature, and every view and join.
    pub(super) fn selections(&self) -> Vec<&DeclaredTerms> {
        let mut selections = self.windows();
        if let Some(signature) = &self.signature {
            selections.insert(0, signature);
        }
        selections
    }

    /// The terms of the signature, and of every view and join.
    pub fn terms(&self) -> impl Iterator<Item = &DeclaredTerm> {
        let mut terms = Vec::new();
        for selection in self.selections() {
            selection.own_terms().append_to(&mut terms);
        }
        terms.into_iter()
    }

    /// The relations that it follows.
    pub fn relations(&self) -> impl Iterator<Item = &'static TypeInfo> {
        let mut relations = Vec::new();
        for selection in self.selections() {
            for join in &selection.joins {
                relations.push(join.relation());
            }
        }
        relations.into_iter()
    }

    /// The resources, each with whether it is written.
    pub fn resources(&self) -> impl Iterator<Item = (&'static TypeInfo, bool)> {
        self.uses.iter().filter_map(|access| match *access {
            Access::Resource { info, write, .. } => Some((info, write)),
            Access::Watch { info, .. } => Some((info, false)),
            _ => None,
        })
    }

    /// Every type that it names, also through its groups. What only its commands mention is not known.
    #[cfg_attr(debug_assertions, inline)]
    pub fn types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        let mut types = Vec::new();
        for term in self.terms() {
            types.push(term.info);
        }
        for (info, _) in self.resources() {
            types.push(info);
        }
        self.relations().append_to(&mut types);
        for selection in self.selections() {
            types.extend_from_slice(&selection.excluded);
        }
        for selection in self.selections() {
            if let Some(group) = &selection.group {
                (group.filter)().types().append_to(&mut types);
            }
        }
        for access in &self.uses {
            if let Access::Events(EventInfo { kind, .. }) = access
                && let EventKind::User(info)
                | EventKind::Removed(info)
                | EventKind::Related(info)
                | EventKind::Unrelated(info) = kind
            {
                types.push(*info);
            }
        }
        types.into_iter()
    }

    /// What `uses` and the joins write.
    pub(super) fn written_by_uses(&self) -> Vec<&'static TypeInfo> {
        let mut written = Vec::new();
        for (info, write) in self.resources() {
            if write {
                written.push(info);
            }
        }
        for window in self.windows() {
            for term in window.own_terms() {
                if term.write {
                    written.push(term.info);
                }
            }
        }
        written
    }

    /// A component that `view` shares with the signature while one of them writes it.
    pub(super) fn overlap(&self, view: &DeclaredTerms) -> Option<&'static TypeInfo> {
        self.signature.as_ref()?.written_in_common(view)
    }

    pub fn order(&self) -> Order {
        let could_notice =
            !self.written_by_uses().is_empty() || self.windows().iter().any(|view| self.overlap(view).is_some());
        match self.signature {
            None => Order::Once,
            Some(_) if self.has_order_by => Order::Key,
            Some(_) if self.may_reserve || self.survives_panics => Order::Entity,
            Some(_) if could_notice && !self.unordered => Order::Entity,
            Some(_) => Order::Fastest,
        }
    }
}

impl Access {
    pub fn event_name(&self) -> Option<String> {
        if let Self::Events(info) = self { Some((info.name)()) } else { None }
    }
}
