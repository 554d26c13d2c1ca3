use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use rift::prelude::*;

use crate::support::{Panel, Wind, named, showing};

fn winds() -> World {
    let mut world = World::new();
    named(&mut world, "breeze", Wind::of(0.2));
    let gale = named(&mut world, "gale", Wind::of(1.8));
    let gust = named(&mut world, "gust", Wind::of(1.2));
    world.set_parent(gust, gale).unwrap();
    world
}

fn listed(panel: &Panel) -> Vec<&'static str> {
    let mut rows: Vec<_> = ["breeze #1", "gale #2", "gust #3"]
        .into_iter()
        .filter_map(|row| Some((panel.0.query_by_role_and_label(Role::Button, row)?.rect().top(), row)))
        .collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    rows.into_iter().map(|(_, row)| row).collect()
}

#[test]
fn a_click_unfolds_a_parent_and_selects_its_child() {
    let mut panel = Panel::paused(winds());
    assert_eq!(listed(&panel), ["breeze #1", "gale #2"]);
    assert!(!panel.shows("strength"));

    panel.click("Unfold gale #2");
    panel.click("gust #3");
    assert_eq!(panel.inspector().selected(), panel.world().by_name("gust"));
    assert!(panel.shows("strength") && panel.shows("Weather"));

    panel.click_on(Role::Link, "gale #2");
    assert_eq!(panel.inspector().selected(), panel.world().by_name("gale"));
    panel.click("Fold gale #2");
    assert_eq!(listed(&panel), ["breeze #1", "gale #2"]);
}

#[test]
fn a_search_takes_a_word_an_id_a_condition_or_a_query() {
    let mut panel = Panel::paused(winds());
    for (text, rows) in [
        ("g", &["gale #2", "gust #3"][..]),
        ("wind", &["breeze #1", "gale #2", "gust #3"]),
        ("#3", &["gust #3"]),
        ("wind.strength < 1.5", &["breeze #1", "gust #3"]),
        ("entities order by wind.strength desc limit 2", &["gale #2", "gust #3"]),
        ("entities order by wind.strength", &["breeze #1", "gust #3", "gale #2"]),
        ("", &["breeze #1", "gale #2"]),
    ] {
        panel.search(text);
        assert_eq!(listed(&panel), rows, "{text}");
    }
}

#[test]
fn a_search_follows_the_world() {
    let mut panel = Panel::paused(winds());
    panel.search("wind.strength > 1.5");
    let breeze = panel.world().by_name("breeze").unwrap();
    panel.world().add(breeze, Wind::of(2.0)).unwrap();
    panel.settle();
    assert_eq!(listed(&panel), ["breeze #1", "gale #2"]);
}

#[test]
fn a_bad_search_says_what_is_wrong() {
    let mut panel = Panel::paused(winds());
    panel.search("wind.strength >");
    assert!(panel.shows("error[") && panel.shows("^") && listed(&panel).is_empty());
    panel.search("wind.strenght > 1");
    assert!(panel.shows("did you mean `strength`?") && !panel.shows("error["));
}

#[test]
fn a_large_world_has_few_rows_and_is_searched_over_several_frames() {
    let mut world = World::new();
    let all = world.spawn_batch((0..100_000).map(|place| Wind::of(if place % 40_000 == 7 { 2.0 } else { 0.0 })));
    let mut panel = Panel::paused(world);
    assert!((5..40).contains(&panel.0.query_all_by_label_contains("#").count()));

    panel.select(all[76_542]);
    assert!(panel.shows("#76543") && !panel.shows("#1"));

    panel.search("wind.strength > 1");
    assert!(panel.shows("Searching"));
    panel.0.run_steps(50);
    assert!(panel.shows("3 found") && panel.shows("#80008"));
}

#[test]
fn an_entity_is_renamed_unless_the_name_is_taken() {
    let (mut panel, subject) = showing(Wind::default());
    named(panel.world(), "taken", Wind::default());
    panel.enter(Role::TextInput, "Name", "taken");
    assert!(panel.shows("Not changed") && panel.world().by_name("subject") == Some(subject));
    panel.enter(Role::TextInput, "Name", "free");
    assert!(!panel.shows("Not changed") && panel.world().by_name("free") == Some(subject));
}

#[test]
fn a_despawned_selection_is_not_taken_for_its_successor() {
    let (mut panel, subject) = showing(Wind::default());
    panel.world().despawn(subject).unwrap();
    panel.world().spawn(Wind::default());
    panel.settle();
    assert!(panel.shows("does not exist") && panel.shows("#2") && !panel.shows("strength"));
}
