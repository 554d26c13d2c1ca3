use rift::prelude::*;
use rift_inspect::Inspector;

use crate::support::{Game, Panel, Wind, showing};

fn moment(panel: &mut Panel) -> (u64, u64) {
    (panel.world().time().tick, panel.world().checksum().unwrap())
}

#[test]
fn pause_holds_the_game_and_step_runs_one_tick() {
    let (mut panel, _) = showing(Wind::of(1.0));
    panel.click("Play");
    panel.click("Pause");
    let tick = panel.world().time().tick;
    assert!(tick > 0);
    panel.settle();
    assert_eq!(panel.world().time().tick, tick);
    panel.click("Step");
    assert!(panel.shows(&format!("tick {}", tick + 1)) && panel.inspector().is_paused());
}

#[test]
fn a_rewound_game_reaches_the_same_checksum_again() {
    let (mut panel, _) = showing(Wind::of(1.0));
    panel.play(20);
    let halfway = moment(&mut panel);
    panel.play(20);
    let end = moment(&mut panel);

    panel.drag("Rewind", 0.5);
    assert_eq!(moment(&mut panel), halfway);
    panel.play(20);
    assert_eq!(moment(&mut panel), end);

    let mut alone = World::new();
    crate::support::named(&mut alone, "subject", Wind::of(1.0));
    (0..40).for_each(|_| Game::tick(&mut alone).unwrap());
    assert_eq!((40, alone.checksum().unwrap()), end);
}

#[test]
fn the_slider_pauses_the_game() {
    let (mut panel, _) = showing(Wind::of(1.0));
    panel.play(10);
    panel.click("Play");
    panel.drag("Rewind", 0.0);
    assert!(panel.inspector().is_paused() && panel.shows("tick 0"));
}

#[test]
fn the_present_keeps_its_edits_through_a_look_at_the_past() {
    let (mut panel, _) = showing(Wind::of(1.0));
    panel.play(10);
    panel.drag("strength", 1.0);
    let present = moment(&mut panel);
    panel.drag("Rewind", 0.0);
    assert_eq!(panel.world().time().tick, 0);
    panel.drag("Rewind", 1.0);
    assert_eq!(moment(&mut panel), present);
}

#[test]
fn playing_on_from_an_edited_past_drops_the_old_future() {
    let (mut panel, subject) = showing(Wind::of(1.0));
    panel.play(10);
    panel.drag("Rewind", 0.0);
    panel.drag("strength", 0.0);
    panel.play(4);
    for (share, tick) in [(0.0, 0), (1.0, 4)] {
        panel.drag("Rewind", share);
        assert_eq!(panel.world().time().tick, tick);
        assert!(panel.world().get(subject) == Some(&Wind::of(0.0)));
    }
}

#[test]
fn only_the_recent_past_is_kept() {
    let mut panel = Panel::paused_with::<Game>(World::new(), Inspector::new().with_snapshots(5));
    panel.play(30);
    panel.drag("Rewind", 0.0);
    assert_eq!(panel.world().time().tick, 26);
}

#[test]
fn a_world_that_cannot_be_copied_says_why_and_plays_on() {
    #[derive(Component)]
    struct Socket;

    let (mut panel, subject) = showing(Wind::of(1.0));
    panel.play(5);
    panel.world().add(subject, Socket).unwrap();
    panel.play(5);
    panel.drag("Rewind", 0.0);
    assert!(panel.shows("Cannot rewind: a snapshot cannot copy `Socket`") && panel.shows("tick 10"));

    panel.world().remove::<Socket>(subject);
    panel.drag("Rewind", 0.0);
    assert!(!panel.shows("Cannot rewind") && panel.shows("tick 0"));
}

#[test]
fn a_failed_tick_pauses_and_can_be_rewound() {
    system! {
        Sink {
            run {
                if time.tick == 3 {
                    commands.fail("the hull gave way");
                }
            }
        }
    }
    game_loop! { Voyage { main(Sink) } }

    let mut panel = Panel::paused_with::<Voyage>(World::new(), Inspector::new());
    panel.click("Play");
    panel.0.run_steps(10);
    assert!(panel.shows("the hull gave way") && panel.shows("tick 4"));
    panel.drag("Rewind", 0.0);
    assert!(!panel.shows("the hull gave way") && panel.shows("tick 0"));
}
