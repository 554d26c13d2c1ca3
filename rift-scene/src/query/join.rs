//! Following a relation in a query.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashSet;
use rift_core::{Entity, World};

use super::Condition;
use crate::Result;
use crate::live::RelationKind;

/// `likes -> 'bob'`, or `likes <- (…)`.
#[derive(Clone)]
pub struct Join {
    /// `None` is `parent`.
    pub relation: Option<(Arc<str>, Range<usize>)>,
    pub arrow: Arrow,
    pub other: OtherEnd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrow {
    ToTarget,
    ToSource,
}

#[derive(Clone)]
pub enum OtherEnd {
    Any,
    Named(Arc<str>, Range<usize>),
    Meeting(Box<Condition>),
}

impl Join {
    /// Those of `entities` that are in a pair whose other end matches, in their order.
    pub fn keep(&self, world: &World, mut entities: Vec<Entity>) -> Result<Vec<Entity>> {
        let links = self.links(world, &entities)?;
        let mut others: Vec<Entity> = links.iter().map(|&(_, other)| other).collect();
        others.sort_unstable();
        others.dedup();
        let matching: HashSet<Entity> = match &self.other {
            OtherEnd::Any => others.into_iter().collect(),
            OtherEnd::Named(name, _) => world.by_name(name).into_iter().collect(),
            OtherEnd::Meeting(condition) => condition.keep(world, others)?.into_iter().collect(),
        };
        let kept: HashSet<Entity> =
            links.into_iter().filter_map(|(own, other)| matching.contains(&other).then_some(own)).collect();
        entities.retain(|entity| kept.contains(entity));
        Ok(entities)
    }

    /// Each of `entities` with each entity that the arrow leads to from it.
    fn links(&self, world: &World, entities: &[Entity]) -> Result<Vec<(Entity, Entity)>> {
        let Some((name, _)) = &self.relation else {
            return Ok(match self.arrow {
                Arrow::ToTarget => along(entities, |child| world.parent(child)).collect(),
                Arrow::ToSource => along(entities, |parent| world.children(parent).iter().copied()).collect(),
            });
        };
        let Some(kind) = RelationKind::of(name, world.resource())? else { return Ok(Vec::new()) };
        let targets = |source| kind.targets(world, source);
        if self.arrow == Arrow::ToTarget || kind.is_symmetric() {
            return Ok(along(entities, targets).collect());
        }
        let (wanted, sources) = (entities.iter().collect::<HashSet<_>>(), kind.all_sources(world));
        let pairs = along(&sources, targets).filter(|(_, target)| wanted.contains(target));
        Ok(pairs.map(|(source, target)| (target, source)).collect())
    }
}

fn along<I: IntoIterator<Item = Entity>>(
    entities: &[Entity],
    others: impl Fn(Entity) -> I,
) -> impl Iterator<Item = (Entity, Entity)> {
    entities.iter().flat_map(move |&own| others(own).into_iter().map(move |other| (own, other)))
}
