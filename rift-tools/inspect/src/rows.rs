//! The hierarchy as a flat list, of which the tree lays out a few rows.

use std::collections::HashSet;

use rift::__private::all_entities;
use rift::{Entity, World};

#[derive(Clone, Copy)]
pub struct Row {
    pub entity: Entity,
    pub depth: u32,
}

/// The roots in entity order, each followed by what is unfolded below it.
pub fn flatten(world: &World, unfolded: &HashSet<Entity>, rows: &mut Vec<Row>) {
    rows.clear();
    let mut waiting = Vec::new();
    for entity in all_entities(world).filter(|&entity| world.parent(entity).is_none()) {
        waiting.push(Row { entity, depth: 0 });
        while let Some(row) = waiting.pop() {
            rows.push(row);
            let children = world.children(row.entity);
            if !children.is_empty() && unfolded.contains(&row.entity) {
                waiting.extend(children.iter().rev().map(|&entity| Row { entity, depth: row.depth + 1 }));
            }
        }
    }
}

/// A cached list is made again after this many seconds. Nothing tells a tool when a world has changed.
pub const REFRESH_SECONDS: f64 = 0.25;
