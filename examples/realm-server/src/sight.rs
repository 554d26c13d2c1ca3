//! The questions that every client asks of its mirror.

use rift::kit::{ItemId, NpcId, ObjectId, ProjectileId, Quantity, Tile};
use rift::prelude::*;

use crate::creatures::{Map, SPIDER, Side, Steered};

/// What a player sees. A mirror holds only what is nearby, so each question simply scans it.
#[derive(Clone, Copy)]
pub struct Sight<'a>(pub &'a World);

/// What to draw an entity as. Of those on one tile, the last in this list is on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Tree,
    Loot,
    Arrow,
    Goblin,
    Spider,
    Ally,
    Own,
}

impl Sight<'_> {
    pub fn look_of(self, entity: Entity) -> Option<Look> {
        let Self(mirror) = self;
        Some(match mirror.get(entity) {
            Some(Side::Player) if mirror.has::<Steered>(entity) => Look::Own,
            Some(Side::Player) => Look::Ally,
            Some(Side::Npc) if mirror.get(entity) == Some(&NpcId(SPIDER)) => Look::Spider,
            Some(Side::Npc) => Look::Goblin,
            None if mirror.has::<ItemId>(entity) => Look::Loot,
            None if mirror.has::<ProjectileId>(entity) => Look::Arrow,
            None if mirror.has::<ObjectId>(entity) => Look::Tree,
            None => return None,
        })
    }

    /// The player's own character and where it stands. `None` before it has entered, and while it is dead.
    pub fn character(self) -> Option<(Entity, Tile)> {
        self.0.query::<(Entity, &Tile)>().with::<Steered>().map(|(character, &tile)| (character, tile)).next()
    }

    pub fn bag(self) -> Vec<(ItemId, Quantity)> {
        let items = self.character().map_or(&[][..], |(character, _)| self.0.children(character));
        items.iter().filter_map(|&item| Some((*self.0.get(item)?, *self.0.get(item)?))).collect()
    }

    pub fn nearest_monster(self) -> Option<(Entity, Tile)> {
        let (_, here) = self.character()?;
        let monsters = self.0.query::<(Entity, &Tile, &Side)>().filter(|&(_, _, side)| *side == Side::Npc);
        monsters.map(|(monster, &tile, _)| (monster, tile)).min_by_key(|&(_, tile)| here.distance(tile))
    }

    pub fn nearest_loot(self) -> Option<Tile> {
        let (_, here) = self.character()?;
        self.0.query::<&Tile>().with::<ItemId>().copied().min_by_key(|&tile| here.distance(tile))
    }

    /// The tile of the map that is nearest to this one.
    pub fn clamp(self, tile: Tile) -> Tile {
        let last = self.0.resource::<Map>().map_or(0, |map| map.side.max(1) - 1);
        Tile::new(tile.x.clamp(0, last), tile.y.clamp(0, last))
    }
}
