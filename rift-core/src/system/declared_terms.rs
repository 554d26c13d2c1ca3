//! What a signature, a view or a join says about itself.

use std::ops::Range;

use crate::change::{Differ, Freshness};
use crate::group::{Group, GroupInfo};
use crate::storage::ReadableRelation;
use crate::types::{Cloner, Excludable, Readable, Role, TypeInfo};
use crate::world::{Component, OneRelation, Relation, RelationInfo};

/// A signature, a view, or the terms of a join.
#[derive(Default)]
#[doc(hidden)]
pub struct DeclaredTerms {
    pub(super) terms: Vec<DeclaredTerm>,
    pub(super) excluded: Vec<&'static TypeInfo>,
    pub(super) group: Option<GroupInfo>,
    pub(super) joins: Vec<DeclaredJoin>,
    /// For each `any(…)`, its places in `terms`.
    pub(super) unions: Vec<Range<usize>>,
    /// The data of the pair, among the terms of a join.
    pub(super) pair: Option<DeclaredTerm>,
}

/// Whom a join reaches.
#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub enum JoinKind {
    /// `R -> (…)`
    Target,
    /// `R -> (…)?`
    MaybeTarget,
    /// `R -> […]`
    Targets,
    /// `R <- […]`
    Sources,
}

#[doc(hidden)]
pub struct DeclaredJoin {
    pub(super) relation: &'static RelationInfo,
    pub kind: JoinKind,
    pub terms: DeclaredTerms,
}

impl DeclaredJoin {
    /// The type of a pair's data, which is the relation's own.
    pub fn relation(&self) -> &'static TypeInfo {
        (self.relation.data)()
    }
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

impl DeclaredTerm {
    fn new(info: &'static TypeInfo, write: bool) -> Self {
        Self { info, write, required: true, freshness: None, differ: None, old: None }
    }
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

impl DeclaredTerms {
    fn term(&mut self, info: &'static TypeInfo, write: bool) -> &mut Self {
        self.terms.push(DeclaredTerm::new(info, write));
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

    pub fn without<T: Excludable>(&mut self) -> &mut Self {
        self.excluded.push(T::__pool_type());
        self
    }

    /// At least one of the last `count` terms must match.
    pub fn any(&mut self, count: usize) -> &mut Self {
        let places = self.terms.len() - count..self.terms.len();
        for term in &mut self.terms[places.clone()] {
            term.required = false;
        }
        self.unions.push(places);
        self
    }

    pub fn join<R: ReadableRelation>(&mut self, kind: JoinKind, declare: fn(&mut Self) -> &mut Self) -> &mut Self {
        let join = DeclaredJoin { relation: RelationInfo::of::<R>(), kind, terms: Self::default() };
        let join = self.joins.push_mut(join);
        declare(&mut join.terms);
        // Only here does the pair get its type, so that it cannot differ from the relation's.
        join.terms.pair.iter_mut().for_each(|pair| pair.info = R::__data_type());
        let writes_parent =
            join.relation().role != Role::Relation && join.terms.pair.as_ref().is_some_and(|pair| pair.write);
        assert!(!writes_parent, "`Parent` is changed with `set_parent` and `unparent`");
        self
    }

    pub fn join_one<R: OneRelation>(&mut self, kind: JoinKind, declare: fn(&mut Self) -> &mut Self) -> &mut Self {
        self.join::<R>(kind, declare)
    }

    /// Binds the data of the pair, among the terms of a join.
    pub fn pair(&mut self) -> &mut Self {
        self.pair = Some(DeclaredTerm::new(TypeInfo::internal::<()>(), false));
        self
    }

    pub fn pair_mut<R: Relation>(&mut self) -> &mut Self {
        self.pair = Some(DeclaredTerm::new(TypeInfo::relation::<R>(), true));
        self
    }

    /// Adds a term whose type has a parameter of the system in it.
    pub fn generic(&mut self, declare: fn(&mut Self) -> &mut Self) -> &mut Self {
        declare(self)
    }

    pub fn within<G: Group>(&mut self) -> &mut Self {
        self.group = Some(GroupInfo::of::<G>());
        self
    }

    pub fn bound(&self) -> &[DeclaredTerm] {
        &self.terms
    }

    pub fn joins(&self) -> &[DeclaredJoin] {
        &self.joins
    }

    pub fn unions(&self) -> &[Range<usize>] {
        &self.unions
    }

    pub fn pair_term(&self) -> Option<&DeclaredTerm> {
        self.pair.as_ref()
    }

    /// What it binds on one entity, or one pair.
    pub(super) fn own_terms(&self) -> impl Iterator<Item = &DeclaredTerm> {
        self.terms.iter().chain(&self.pair)
    }

    /// Adds itself to the list, and the terms of its joins at any depth.
    pub(super) fn add_with_joined<'t>(&'t self, list: &mut Vec<&'t Self>) {
        list.push(self);
        for join in &self.joins {
            join.terms.add_with_joined(list);
        }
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
        for own in self.own_terms() {
            for theirs in other.own_terms() {
                if clash(own, theirs) {
                    return Some(own.info);
                }
            }
        }
        None
    }
}
