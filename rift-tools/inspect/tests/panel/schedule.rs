use egui_kittest::kittest::Queryable;
use rift::prelude::*;
use rift_inspect::Inspector;

use crate::support::{Blow, Panel, Wind};

system! {
    Measure(Wind) { run { std::thread::sleep(std::time::Duration::from_millis(1)); } }
}

game_loop! { Twice { pre(Blow) main(Blow) post(Measure) } }

fn on_the_page(mut world: World) -> Panel {
    world.spawn_batch((0..3).map(|_| Wind::default()));
    let mut panel = Panel::paused_with::<Twice>(world, Inspector::new());
    panel.click("Schedule");
    panel
}

#[test]
fn each_listing_has_its_reads_writes_and_time() {
    let mut panel = on_the_page(World::new());
    assert_eq!(["writes Wind", "reads Wind", "post"].map(|text| panel.0.query_all_by_label(text).count()), [2, 1, 1]);
    assert!(!panel.shows("ms"));

    panel.click("Step");
    // The fourth is the size of the world.
    assert_eq!(panel.0.query_all_by_label("3 entities").count(), 4);
    assert!(panel.shows("ms"));

    panel.click("Entities");
    assert!(panel.world().profile().is_none());
}

#[test]
fn the_hosts_own_profile_is_left_alone() {
    let mut world = World::new();
    world.start_profiling();
    Twice::tick(&mut world).unwrap();
    let mut panel = on_the_page(world);
    panel.click("Step");
    panel.click("Entities");
    assert_eq!(panel.world().profile().unwrap().systems()[0].runs, 2);
}
