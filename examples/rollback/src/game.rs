//! Two players race for coins. Nothing in here knows about the network.

use rift::prelude::*;
use serde::{Deserialize, Serialize};

pub const PLAYERS: usize = 2;
const ARENA: i32 = 12;

/// A step along each axis, from -1 to 1.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Input(pub i8, pub i8);

#[derive(Resource, Clone, Serialize, Deserialize)]
#[resource(serializable)]
pub struct Inputs(pub Vec<Input>);

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(serializable)]
struct Tile(i32, i32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
pub struct Player {
    number: usize,
    pub coins: u32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
struct Coin {
    gone_at: u64,
}

group! {
    PlayersByTile(Tile, Player) { key: Tile { (tile) -> *tile } }
}

system! {
    Enter {
        run {
            (0..PLAYERS).for_each(|number| _ = commands.spawn((Player { number, coins: 0 }, Tile(number as i32, 0))));
        }
    }

    Walk(Player, mut Tile) {
        uses { inputs: Inputs }
        run { (player, tile) ->
            let Input(x, y) = inputs.0[player.number];
            *tile = Tile((tile.0 + i32::from(x)).rem_euclid(ARENA), (tile.1 + i32::from(y)).rem_euclid(ARENA));
        }
    }

    Scatter {
        run { commands.spawn((Coin { gone_at: time.tick + 60 }, Tile(rng.range(0..ARENA), rng.range(0..ARENA)))); }
    }

    Collect(Coin, Tile) {
        uses { players: view(mut Player) in PlayersByTile }
        run { (coin, tile) ->
            if let Some(player) = players.at_mut(tile).next() {
                player.coins += 1;
                entity.despawn();
            } else if time.tick >= coin.gone_at {
                entity.despawn();
            }
        }
    }
}

game_loop! {
    pub Game {
        startup(Enter)
        main(Walk, Scatter, Collect)
    }
}
