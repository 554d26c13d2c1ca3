//! The questions that every client asks of its mirror.

use rift::kit::{ItemId, Quantity, Tile};
use rift::prelude::*;

use crate::creatures::{Map, Side, Steered};

/// What a player sees. A mirror holds only what is nearby, so each question simply scans it.
#[derive(Clone, Copy)]
pub struct Sight<'a>(pub &'a World);

impl Sight<'_> {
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
