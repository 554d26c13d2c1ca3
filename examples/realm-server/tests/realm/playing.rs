//! What players do, and see each other do.

use realm_server::combat::{Health, Strength, Targets};
use realm_server::creatures::{Side, Steered};
use realm_server::loot::COINS;
use realm_server::player::News;
use realm_server::protocol::{Chat, Order};
use rift::kit::{ItemId, Tile};
use rift::prelude::*;

use crate::stage::{GOBLIN_TILE, Playable, SECRET, Stage, arena, tile_of};

#[test]
fn two_players_see_each_other_walk_fight_loot_and_chat() {
    let mut stage = Stage::new();
    let (mut ann, mut bob) = (stage.join("ann"), stage.join("bob"));
    stage.walk(&mut bob, Tile::new(0, 7));
    stage.until(&mut ann, |sight| tile_of(sight, "bob") == Some(Tile::new(0, 7)));

    stage.earn_coins(&mut ann, Tile::new(1, 2));
    assert!(matches!(ann.sight().bag()[..], [(ItemId(COINS), coins)] if coins.0 > 0));
    stage.until(&mut bob, |sight| tile_of(sight, "ann") == Some(Tile::new(1, 2)) && sight.nearest_monster().is_none());
    assert_eq!(bob.sight().0.query::<&ItemId>().count(), 0, "a bag is for its owner's eyes");

    ann.say("I am rich, 世界");
    let line = [News::Chat(Chat { speaker: "ann".into(), text: "I am rich, 世界".into() })];
    assert_eq!(stage.next_news(&mut ann), line);
    assert_eq!(stage.next_news(&mut bob), line);
}

#[test]
fn a_character_does_nothing_by_itself() {
    let mut stage = Stage::new();
    let mut ann = stage.join("ann");
    // The goblin is near enough that any other creature would go for it.
    stage.walk(&mut ann, Tile::new(3, 3));
    let character = stage.host.world().by_name("ann").unwrap();
    for _ in 0..100 {
        stage.advance();
        assert_eq!(stage.host.world().get(character), Some(&Tile::new(3, 3)));
        assert_eq!(stage.host.world().target::<Targets>(character), None);
    }
}

/// The goblin hits back, and outlasts any test.
fn stage_with_a_champion(strength: Strength) -> Stage {
    let mut world = arena();
    let goblin = world.query::<Entity>().next().unwrap();
    world.add(goblin, (Health::full(1_000_000), strength)).unwrap();
    Stage::with(world)
}

#[test]
fn a_player_can_run_from_a_fight() {
    let mut stage = stage_with_a_champion(Strength(0));
    let mut ann = stage.join("ann");
    ann.order(Order::Attack(ann.sight().nearest_monster().unwrap().0));
    stage.until(&mut ann, |sight| sight.0.query::<&Health>().any(|health| health.current < health.max));
    stage.walk(&mut ann, Tile::new(0, 0));
    assert_eq!(ann.sight().nearest_monster().unwrap().1, GOBLIN_TILE);
}

#[test]
fn one_who_leaves_while_dead_comes_back_to_life() {
    let mut stage = stage_with_a_champion(Strength(1_000_000));
    let mut ann = stage.join("ann");
    ann.order(Order::Attack(ann.sight().nearest_monster().unwrap().0));
    ann.exchange().unwrap();
    stage.until_world(|world| world.query::<&Inactive>().with::<Steered>().count() == 1);

    // Closing stores her in the next tick, well before her timer is due.
    stage.host.close().unwrap();
    let mut stage = Stage::open(stage.folder, World::new());
    assert_eq!(stage.host.world().query::<&Side>().count(), 1);
    let mut ann = stage.try_log_in("ann", SECRET).unwrap();
    ann.exchange().unwrap();
    stage.until_world(|world| world.query::<&Health>().with::<Steered>().any(|health| health.current == health.max));
}
