//! What a system says about itself. Generated code fills it in, one call for each word that the user wrote.

use crate::base::Audience;
use crate::change::{Differ, Freshness};
use crate::event::{EventInfo, ReadableEvent};
use crate::group::{Group, GroupInfo};
use crate::types::{Cloner, Readable, Resource, TypeInfo};
use crate::world::{Component, World};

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
    pub(super) signature: Option<DeclaredTerms>,
    pub(super) uses: Vec<Access>,
}

/// One entry of `uses`.
#[doc(hidden)]
pub enum Access {
    Resource { info: &'static TypeInfo, write: bool },
    View(DeclaredTerms),
    Events(EventInfo),
    World,
}

/// A signature or a view.
#[derive(Default)]
#[doc(hidden)]
pub struct DeclaredTerms {
    pub(super) terms: Vec<DeclaredTerm>,
    pub(super) excluded: Vec<&'static TypeInfo>,
    pub(super) group: Option<GroupInfo>,
}

#[doc(hidden)]
pub struct DeclaredTerm {
    pub info: &'static TypeInfo,
    pub write: bool,
    pub required: bool,
    pub freshness: Option<Freshness>,
    pub differ: Option<Differ>,
    pub old: Option<Cloner>,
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
    message = "`changed {Self}` compares values with copies",
    label = "needs `#[derive(Clone, PartialEq)]`"
)]
pub trait Comparable: 'static {
    fn differ() -> Differ;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + PartialEq + 'static> Comparable for T {
    fn differ() -> Differ {
        Differ::of::<T>()
    }
}

#[diagnostic::on_unimplemented(message = "`old {Self}` keeps a copy of each value", label = "needs `#[derive(Clone)]`")]
pub trait Copyable: 'static {
    fn cloner() -> Cloner;
}

#[diagnostic::do_not_recommend]
impl<T: Clone + 'static> Copyable for T {
    fn cloner() -> Cloner {
        Cloner::of::<T>()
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

    pub fn resource<T: Resource>(&mut self) {
        self.uses.push(Access::Resource { info: TypeInfo::resource::<T>(), write: false });
    }

    pub fn resource_mut<T: Resource>(&mut self) {
        self.uses.push(Access::Resource { info: TypeInfo::resource::<T>(), write: true });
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

    /// The terms of the signature and of every view.
    pub fn terms(&self) -> impl Iterator<Item = &DeclaredTerm> {
        self.signature.iter().chain(self.views()).flat_map(|selection| &selection.terms)
    }

    /// The resources, each with whether it is written.
    pub fn resources(&self) -> impl Iterator<Item = (&'static TypeInfo, bool)> {
        self.uses.iter().filter_map(|access| match *access {
            Access::Resource { info, write } => Some((info, write)),
            _ => None,
        })
    }

    /// What `uses` writes.
    pub(super) fn written_by_uses(&self) -> impl Iterator<Item = &'static TypeInfo> {
        let components = self.views().flat_map(|view| &view.terms).map(|term| (term.info, term.write));
        self.resources().chain(components).filter_map(|(info, write)| write.then_some(info))
    }

    /// A component that `view` shares with the signature while one of them writes it.
    pub(super) fn overlap(&self, view: &DeclaredTerms) -> Option<&'static TypeInfo> {
        self.signature.as_ref()?.written_in_common(view)
    }

    pub fn order(&self) -> Order {
        let could_notice =
            self.written_by_uses().next().is_some() || self.views().any(|view| self.overlap(view).is_some());
        match self.signature {
            None => Order::Once,
            Some(_) if self.has_order_by => Order::Key,
            Some(_) if could_notice && !self.unordered => Order::Entity,
            Some(_) => Order::Fastest,
        }
    }
}

impl DeclaredTerms {
    fn term(&mut self, info: &'static TypeInfo, write: bool) -> &mut Self {
        self.terms.push(DeclaredTerm { info, write, required: true, freshness: None, differ: None, old: None });
        self
    }

    fn modify(&mut self, change: impl FnOnce(&mut DeclaredTerm)) -> &mut Self {
        change(self.terms.last_mut().expect("a modifier follows its term"));
        self
    }

    pub fn read<T: Readable>(&mut self) -> &mut Self {
        self.term(TypeInfo::component::<T>(), false)
    }

    pub fn write<T: Component>(&mut self) -> &mut Self {
        self.term(TypeInfo::component::<T>(), true)
    }

    pub fn optional(&mut self) -> &mut Self {
        self.modify(|term| term.required = false)
    }

    pub fn added(&mut self) -> &mut Self {
        self.modify(|term| term.freshness = Some(Freshness::Added))
    }

    pub fn changed<T: Comparable>(&mut self) -> &mut Self {
        self.modify(|term| (term.freshness, term.differ) = (Some(Freshness::Changed), Some(T::differ())))
    }

    pub fn old<T: Copyable>(&mut self) -> &mut Self {
        self.modify(|term| (term.old, term.write) = (Some(T::cloner()), false))
    }

    pub fn without<T: Readable>(&mut self) -> &mut Self {
        self.excluded.push(TypeInfo::component::<T>());
        self
    }

    pub fn within<G: Group>(&mut self) -> &mut Self {
        self.group = Some(GroupInfo::of::<G>());
        self
    }

    pub fn bound(&self) -> &[DeclaredTerm] {
        &self.terms
    }

    pub fn excluded(&self) -> &[&'static TypeInfo] {
        &self.excluded
    }

    pub fn group_name(&self) -> Option<String> {
        self.group.as_ref().map(GroupInfo::name)
    }

    /// A component that both reach live, and that one of them writes.
    pub(super) fn written_in_common(&self, other: &Self) -> Option<&'static TypeInfo> {
        let clash = |a: &DeclaredTerm, b: &DeclaredTerm| {
            a.info.id() == b.info.id() && (a.write || b.write) && a.old.is_none() && b.old.is_none()
        };
        self.terms.iter().find(|own| other.terms.iter().any(|theirs| clash(own, theirs))).map(|term| term.info)
    }
}

impl Access {
    pub fn event_name(&self) -> Option<String> {
        if let Self::Events(info) = self { Some((info.name)()) } else { None }
    }
}
