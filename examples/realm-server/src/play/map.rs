//! Drawing the land around the player.

use ratatui::prelude::*;
use rift::Entity;
use rift::kit::Tile;

use crate::protocol::SIGHT;
use crate::sight::{Look, Sight};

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
        let ground = self.ground().map(|tile| (None, tile));
        let things =
            mirror.query::<(Entity, &Tile)>().filter_map(|(it, &tile)| Some((Some(self.sight.look_of(it)?), tile)));
        let mut looks: Vec<_> = ground.chain(things).collect();
        looks.sort();
        for (look, tile) in looks {
            if let Some(cell) = self.cell_of(tile, area) {
                let (symbol, colour) = glyph(look);
                buffer[cell].set_char(symbol).set_fg(colour);
            }
        }
    }
}

/// `None` is the bare ground.
fn glyph(look: Option<Look>) -> (char, Color) {
    match look {
        None => ('.', Color::DarkGray),
        Some(Look::Tree) => ('T', Color::Green),
        Some(Look::Loot) => ('$', Color::Yellow),
        Some(Look::Arrow) => ('*', Color::Gray),
        Some(Look::Goblin) => ('g', Color::Red),
        Some(Look::Spider) => ('s', Color::Magenta),
        Some(Look::Ally) => ('P', Color::Cyan),
        Some(Look::Own) => ('@', Color::Reset),
    }
}
