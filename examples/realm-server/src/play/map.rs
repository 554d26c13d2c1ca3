//! Drawing the land around the player.

use ratatui::prelude::*;
use rift::kit::{ItemId, NpcId, ObjectId, ProjectileId, Tile};
use rift::{Entity, World};

use crate::creatures::{SPIDER, Side, Steered};
use crate::protocol::SIGHT;
use crate::sight::Sight;

/// A terminal's cell is about twice as high as it is wide.
const COLUMNS_PER_TILE: i64 = 2;

/// The map, with the tile `centre` in the middle.
pub struct MapWidget<'a> {
    pub sight: Sight<'a>,
    pub centre: Tile,
}

impl MapWidget<'_> {
    fn cell_of(&self, tile: Tile, area: Rect) -> Option<Position> {
        let x = i64::from(area.x + area.width / 2) + (i64::from(tile.x) - i64::from(self.centre.x)) * COLUMNS_PER_TILE;
        let y = i64::from(area.y + area.height / 2) + i64::from(tile.y) - i64::from(self.centre.y);
        Some(Position::new(x.try_into().ok()?, y.try_into().ok()?)).filter(|&cell| area.contains(cell))
    }

    /// The tiles of the map that are in sight.
    fn ground(&self) -> impl Iterator<Item = Tile> {
        let square = (-SIGHT..=SIGHT).flat_map(|y| (-SIGHT..=SIGHT).map(move |x| (x, y)));
        square
            .filter(|(x, y)| x * x + y * y <= SIGHT * SIGHT)
            .map(|(x, y)| Tile::new(self.centre.x.saturating_add(x), self.centre.y.saturating_add(y)))
            .filter(|&tile| self.sight.clamp(tile) == tile)
    }
}

impl Widget for MapWidget<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Sight(mirror) = self.sight;
        let ground = self.ground().map(|tile| (Look::Ground, tile));
        let things = mirror.query::<(Entity, &Tile)>().filter_map(|(it, &tile)| Some((Look::of(it, mirror)?, tile)));
        let mut looks: Vec<_> = ground.chain(things).collect();
        looks.sort();
        for (look, tile) in looks {
            if let Some(cell) = self.cell_of(tile, area) {
                let (symbol, colour) = look.glyph();
                buffer[cell].set_char(symbol).set_fg(colour);
            }
        }
    }
}

/// Of those on one tile, the last in this list shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Look {
    Ground,
    Tree,
    Loot,
    Arrow,
    Goblin,
    Spider,
    Ally,
    Own,
}

impl Look {
    fn of(entity: Entity, mirror: &World) -> Option<Self> {
        Some(match mirror.get(entity) {
            Some(Side::Player) if mirror.has::<Steered>(entity) => Self::Own,
            Some(Side::Player) => Self::Ally,
            Some(Side::Npc) if mirror.get(entity) == Some(&NpcId(SPIDER)) => Self::Spider,
            Some(Side::Npc) => Self::Goblin,
            None if mirror.has::<ItemId>(entity) => Self::Loot,
            None if mirror.has::<ProjectileId>(entity) => Self::Arrow,
            None if mirror.has::<ObjectId>(entity) => Self::Tree,
            None => return None,
        })
    }

    fn glyph(self) -> (char, Color) {
        match self {
            Self::Ground => ('.', Color::DarkGray),
            Self::Tree => ('T', Color::Green),
            Self::Loot => ('$', Color::Yellow),
            Self::Arrow => ('*', Color::Gray),
            Self::Goblin => ('g', Color::Red),
            Self::Spider => ('s', Color::Magenta),
            Self::Ally => ('P', Color::Cyan),
            Self::Own => ('@', Color::Reset),
        }
    }
}
