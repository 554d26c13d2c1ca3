//! The console as a program and an operator use it.

mod changing;
mod journalled;
mod peers;
mod reading;
mod tokens;

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use rift::console::{Console, ConsoleError, Options, Session, Token};
use rift::prelude::*;

const SECRET: &str = "9c1185a5c5e9fc54";

#[rift::component]
struct Health {
    #[property(range = 0..=100)]
    current: i32,
    max: i32,
}

#[rift::component]
struct Bag {
    items: Vec<String>,
    owner: Option<Entity>,
    counts: BTreeMap<String, u64>,
}

#[rift::relation]
struct Likes(f32);

#[rift::resource]
struct Weather {
    #[property(range = 0.0..=2.0)]
    wind: f32,
}

system! { Idle(Health) { run { (_health) -> } } }
game_loop! { Game { main(Idle) } }

/// `#1` is Ann, who has a bag and likes `#2`, a nameless wolf.
fn populated() -> World {
    let mut world = World::new();
    let bag = Bag { items: vec!["rope".to_owned()], owner: None, counts: BTreeMap::new() };
    let ann = world.spawn((Health { current: 7, max: 10 }, bag));
    let wolf = world.spawn(Health { current: 3, max: 5 });
    world.set_name(ann, "Ann Lee").unwrap();
    world.relate(ann, Likes(0.5), wolf).unwrap();
    world.insert_resource(Weather { wind: 1.0 });
    world
}

fn token() -> Token {
    Token::new(SECRET).unwrap()
}

fn options() -> Options {
    Options::new(token()).port(0)
}

/// Asks on another thread, and takes `step` on this one until the answer has come.
fn ask_while(session: &mut Session, command: &str, mut step: impl FnMut()) -> Result<String, ConsoleError> {
    thread::scope(|scope| {
        let asking = scope.spawn(|| session.ask(command));
        while !asking.is_finished() {
            step();
            thread::sleep(Duration::from_millis(1));
        }
        asking.join().unwrap()
    })
}

/// A running game with one operator.
struct Host {
    world: World,
    console: Console,
    session: Session,
}

impl Host {
    fn of(world: World) -> Self {
        let console = Console::open(options()).unwrap();
        Self { world, session: Session::connect(console.address(), &token()).unwrap(), console }
    }

    fn try_ask(&mut self, command: &str) -> Result<String, ConsoleError> {
        ask_while(&mut self.session, command, || {
            self.console.serve::<Game>(&mut self.world);
            Game::tick(&mut self.world).unwrap();
        })
    }

    #[track_caller]
    fn ask(&mut self, command: &str) -> String {
        self.try_ask(command).unwrap()
    }

    #[track_caller]
    fn assert_refused(&mut self, command: &str, words: &str) {
        match self.try_ask(command) {
            Err(ConsoleError::Refused { reason, .. }) => assert!(reason.contains(words), "{command}: {reason}"),
            other => panic!("{command}: {other:?}"),
        }
    }
}
