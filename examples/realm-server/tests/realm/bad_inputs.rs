//! Inputs that have the right form, but that the game does not allow.

use realm_server::combat::Targets;
use realm_server::creatures::{Map, Side};
use realm_server::game::{Account, Game, LoggedIn};
use realm_server::player::News;
use realm_server::protocol::{Chat, LONGEST_LINE, Order, Realm, Refusal, Say};
use rift::kit::{DisplayName, Route, Tile};
use rift::net::{ClientId, Input, Near, Server, To};
use rift::prelude::*;

use crate::stage::{Playable, Stage, arena};

#[test]
fn orders_that_the_game_forbids_are_refused() {
    let mut stage = Stage::new();
    let (mut ann, _bob) = (stage.join("ann"), stage.join("bob"));
    stage.until(&mut ann, |sight| sight.0.query::<&DisplayName>().count() == 2);
    let players: Vec<Entity> = ann.sight().0.query::<Entity>().with::<DisplayName>().collect();
    let unseen = *World::new().spawn_batch([(); 100]).last().unwrap();
    for (order, refusal) in [
        (Order::Walk(Tile::new(8, 0)), Refusal::OffTheMap),
        (Order::Walk(Tile::new(0, -1)), Refusal::OffTheMap),
        (Order::Walk(Tile::new(i32::MIN, i32::MAX)), Refusal::OffTheMap),
        (Order::Attack(players[0]), Refusal::NoEnemy),
        (Order::Attack(players[1]), Refusal::NoEnemy),
        (Order::Attack(unseen), Refusal::NoEnemy),
    ] {
        ann.order(order);
        assert_eq!(stage.next_news(&mut ann), [News::Refusal(refusal)], "{order:?}");
    }
    stage.walk(&mut ann, Tile::new(7, 0));
}

#[test]
fn lines_that_the_game_forbids_reach_nobody() {
    let mut stage = Stage::new();
    let (mut ann, mut bob) = (stage.join("ann"), stage.join("bob"));
    for line in ["", "  ", "\x1b[2J", "two\nlines", "\u{9b}31m", "\u{202e}olleh", &"x".repeat(LONGEST_LINE + 1)] {
        ann.say(line);
        assert_eq!(stage.next_news(&mut ann), [News::Refusal(Refusal::BadLine)], "{line:?}");
    }
    let longest = "\u{1f409}".repeat(LONGEST_LINE);
    ann.say(&longest);
    ann.exchange().unwrap();
    assert_eq!(stage.next_news(&mut bob), [News::Chat(Chat { speaker: "ann".into(), text: longest })]);
}

#[test]
fn an_oversized_input_ends_only_its_senders_connection() {
    let mut stage = Stage::new();
    let (mut ann, mut bob) = (stage.join("ann"), stage.join("bob"));
    ann.say("x".repeat(600));
    stage.until_dropped(&mut ann);
    stage.until_world(|world| world.by_name("ann").is_none());
    stage.walk(&mut bob, Tile::new(0, 0));
}

/// A world with Ann in it and no sockets, for the tests that must decide what falls into one tick.
fn world_with_ann() -> (World, ClientId, Entity) {
    let mut world = arena();
    Game::start(&mut world).unwrap();
    // A larger map, which comes too late to be populated.
    world.insert_resource(Map::for_population(1000));
    let client = Server::<Realm>::new().connect(&mut world);
    world.emit(LoggedIn { client, account: Account { name: "ann".into(), hash: String::new() } });
    Game::tick(&mut world).unwrap();
    let ann = world.by_name("ann").unwrap();
    (world, client, ann)
}

fn refusals_of_next_tick(world: &mut World) -> Vec<Refusal> {
    Game::tick(world).unwrap();
    world.events::<To<Refusal>>().iter().map(|to| to.1).collect()
}

#[test]
fn a_player_says_one_line_a_tick() {
    let (mut world, client, _) = world_with_ann();
    ["one", "two", "three"].into_iter().for_each(|line| world.emit(Input { client, value: Say(line.into()) }));
    assert_eq!(refusals_of_next_tick(&mut world), [Refusal::TooManyLines; 2]);
    assert!(world.events::<Near<Chat>>().iter().map(|near| &near.1.text).eq(["one"]));
}

#[test]
fn a_monster_must_be_near_and_the_later_order_wins() {
    let (mut world, client, ann) = world_with_ann();
    world.add(ann, Tile::new(50, 50)).unwrap();
    let [near, far] = [61, 62].map(|x| world.spawn((Side::Npc, Tile::new(x, 50))));
    let mut give = |orders: &[Order]| {
        orders.iter().for_each(|&value| world.emit(Input { client, value }));
        let refusals = refusals_of_next_tick(&mut world);
        (refusals, world.target::<Targets>(ann), world.get::<Route>(ann).unwrap().destination().map(|goal| goal.x))
    };
    let walk = Order::Walk(Tile::new(0, 0));
    assert_eq!(give(&[Order::Attack(far)]), (vec![Refusal::TooFar], None, None));
    assert_eq!(give(&[walk, Order::Attack(near)]), (vec![], Some(near), Some(61)));
    assert_eq!(give(&[Order::Attack(near), walk]), (vec![], None, Some(0)));
}

#[test]
fn the_dead_neither_walk_nor_talk() {
    let (mut world, client, ann) = world_with_ann();
    world.add(ann, Inactive).unwrap();
    world.emit(Input { client, value: Order::Walk(Tile::new(0, 0)) });
    world.emit(Input { client, value: Say("boo".into()) });
    assert_eq!(refusals_of_next_tick(&mut world), [Refusal::Dead; 2]);
    assert!(world.get::<Route>(ann).unwrap().is_empty() && world.events::<Near<Chat>>().is_empty());
}
