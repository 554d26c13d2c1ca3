use rift::prelude::*;

use crate::support::{Panel, Wind, named, showing};

#[rift::relation]
struct Likes(f32);

system! {
    Calm(added Wind) {
        run {
            entity.after(3).remove::<Wind>();
            entity.after(9).despawn();
        }
    }
}

game_loop! { Timed { main(Calm) } }

#[test]
fn targets_and_sources_are_links() {
    let (mut panel, subject) = showing(());
    let friend = named(panel.world(), "friend", ());
    panel.world().relate(subject, Likes(0.75), friend).unwrap();
    let before = panel.world().checksum().unwrap();
    panel.settle();
    assert!(panel.shows("Likes: targets") && panel.shows("0.75") && !panel.shows("Likes: sources"));

    panel.click_on(egui::accesskit::Role::Link, "friend #2");
    assert_eq!(panel.inspector().selected(), Some(friend));
    assert!(panel.shows("Likes: sources") && !panel.shows("Likes: targets"));
    panel.click_on(egui::accesskit::Role::Link, "subject #1");
    assert_eq!(panel.inspector().selected(), Some(subject));
    assert_eq!(panel.world().checksum().unwrap(), before);
}

#[test]
fn timers_count_down() {
    let mut panel = Panel::paused_with::<Timed>(World::new(), rift_inspect::Inspector::new());
    let subject = named(panel.world(), "subject", Wind::of(1.0));
    panel.select(subject);
    assert!(!panel.shows("Timers"));
    panel.play(1);
    assert_eq!(panel.world().ticks_left::<Wind>(subject), Some(3));
    assert!(panel.shows("remove Wind in 3 ticks") && panel.shows("despawn in 9 ticks"));
    panel.play(3);
    assert!(!panel.shows("remove Wind") && panel.shows("despawn in 6 ticks"));
}
