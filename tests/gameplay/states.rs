use rift::prelude::*;

use crate::support::*;
use crate::types::*;

#[rift::resource(default)]
#[derive(Default, Copy)]
pub enum Mode {
    #[default]
    Menu,
    Play,
    Over,
}

system! {
    Open {
        uses { mode: watch(Mode), log: mut Log }
        when { mode.became(Mode::Menu) }
        run { log.note(format!("open<{:?}", mode.before())); }
    }
    Close {
        uses { mode: watch(Mode), log: mut Log }
        when { mode.left(Mode::Menu) }
        run { log.note(format!("close>{:?}", *mode)); }
    }
    Draw {
        uses { mode: watch(Mode), log: mut Log }
        when { mode.changed() }
        run { log.note(format!("draw{:?}", *mode)); }
    }
}

game_loop! { Game { main(Open, Close), render(Draw) } }

fn enter(world: &mut World, mode: Mode) -> String {
    world.insert_resource(mode);
    Game::tick(world).unwrap();
    notes(world)
}

#[test]
fn a_state_is_entered_and_left_once_and_setting_the_same_value_does_neither() {
    let mut world = logged_world();
    let seen =
        [Mode::Menu, Mode::Menu, Mode::Play, Mode::Play, Mode::Over, Mode::Menu].map(|mode| enter(&mut world, mode));
    assert_eq!(seen, ["open<None", "", "close>Play", "", "", "open<Some(Over)"]);
}

#[test]
fn what_a_watch_has_seen_is_saved_and_restored() {
    let mut world = logged_world();
    enter(&mut world, Mode::Menu);
    let snapshot = world.snapshot().unwrap();
    assert_eq!(enter(&mut reloaded(&world), Mode::Menu), "");
    assert_eq!(enter(&mut reloaded(&world), Mode::Play), "close>Play");
    enter(&mut world, Mode::Over);
    world.restore(&snapshot).unwrap();
    assert_eq!(enter(&mut world, Mode::Play), "close>Play");
}

#[test]
fn render_reads_a_default_without_changing_the_game() {
    let mut world = logged_world();
    Game::start(&mut world).unwrap();
    let before = world.checksum().unwrap();
    (0..2).for_each(|_| Game::render(&mut world).unwrap());
    assert_eq!((notes(&mut world), world.checksum().unwrap()), ("drawMenu".to_owned(), before));
    Game::tick(&mut world).unwrap();
    assert_eq!(world.resource::<Mode>(), Some(&Mode::Menu));
}

#[test]
fn any_matches_where_one_of_its_terms_does() {
    system! {
        React(any(changed A, added B, Mark)) {
            uses { log: mut Log }
            run { ((a, b, mark)) -> log.note(format!("{:?}{:?}{}", a.map(|a| a.0), b.map(|b| b.0), mark.is_some())); }
        }
    }
    group! { Either(any(B, Mark), !Targets) }

    let (mut world, [a, b, c, _]) = world_of();
    React::run_once(&mut world).unwrap();
    notes(&mut world);
    world.get_mut::<A>(a).unwrap().0 = 7;
    world.add(b, B(8)).unwrap();
    world.add(c, Mark).unwrap();
    React::run_once(&mut world).unwrap();
    assert_eq!(notes(&mut world), "Some(7)Nonefalse NoneSome(8)false NoneNonetrue");
    assert_eq!(world.group::<Either>().collect::<Vec<_>>(), [b, c]);
    world.relate(b, Targets, a).unwrap();
    assert_eq!(world.group::<Either>().collect::<Vec<_>>(), [c]);
}
