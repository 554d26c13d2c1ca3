//! Which part of the map a world is.

use rift::kit::Tile;
use rift::prelude::*;

use crate::creatures::Map;

/// The whole map, or one of the four zones that it can be split into.
#[rift::resource(default)]
#[derive(Copy, Default, Eq, clap::ValueEnum)]
pub enum Region {
    #[default]
    #[value(skip)]
    Whole,
    Northwest,
    Northeast,
    Southwest,
    Southeast,
}

impl Region {
    pub const QUARTERS: [Self; 4] = [Self::Northwest, Self::Northeast, Self::Southwest, Self::Southeast];

    /// Its name on the bus.
    pub fn name(self) -> &'static str {
        match self {
            Self::Whole => "realm",
            Self::Northwest => "northwest",
            Self::Northeast => "northeast",
            Self::Southwest => "southwest",
            Self::Southeast => "southeast",
        }
    }

    /// The zones of the game that this one is in, itself among them.
    pub fn all(self) -> &'static [Self] {
        if self == Self::Whole { &[Self::Whole] } else { &Self::QUARTERS }
    }

    /// Its place among those, from 0.
    pub fn number(self) -> u16 {
        self.all().iter().take_while(|&&other| other != self).count() as u16
    }

    /// The zone that a tile is in.
    pub fn at(self, tile: Tile, map: &Map) -> Self {
        let quarter = usize::from(tile.x >= map.side / 2) + 2 * usize::from(tile.y >= map.side / 2);
        self.all()[quarter % self.all().len()]
    }

    /// The zone that keeps an account. Stored accounts rely on the answer, so it must never change.
    pub fn keeper_of(self, name: &str) -> Self {
        self.all()[name.bytes().map(usize::from).sum::<usize>() % self.all().len()]
    }

    pub fn any_tile(self, map: &Map, rng: &mut Rng) -> Tile {
        let mut tiles = std::iter::repeat_with(|| map.any_tile(rng));
        tiles.find(|&tile| self.at(tile, map) == self).expect("the tiles never run out")
    }
}
