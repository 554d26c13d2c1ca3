use std::collections::BTreeMap;

use egui::accesskit::Role;
use egui::{Key, Ui};
use egui_kittest::kittest::{NodeT, Queryable};
use rift::prelude::*;
use rift_inspect::{Editor, Inspector};
use serde::{Deserialize, Serialize};

use crate::support::{Game, Panel, Wind, named, showing};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Rig {
    #[default]
    Sloop,
    Ketch,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
struct CallSign(String);

impl TryFrom<String> for CallSign {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.contains(' ') { Err("a call sign has no spaces") } else { Ok(Self(text)) }
    }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
struct Boat {
    rig: Rig,
    afloat: bool,
    call_sign: CallSign,
    crew: u8,
    position: [f32; 2],
    draught: Option<f32>,
    tow: Option<Entity>,
    soundings: Vec<i32>,
    cargo: BTreeMap<String, u32>,
    #[property(hint = "angle")]
    heading: f64,
    #[property(hint = "readonly")]
    launched: u64,
    #[property(hint = "color")]
    paint: [u8; 3],
}

fn boat() -> Boat {
    Boat {
        rig: Rig::Sloop,
        afloat: false,
        call_sign: CallSign("ab1".into()),
        crew: 2,
        position: [0.123_456_79, 5.0],
        draught: None,
        tow: None,
        soundings: vec![4],
        cargo: [("tea".to_owned(), 3)].into(),
        heading: 0.1,
        launched: (1 << 60) + 1,
        paint: [1, 2, 3],
    }
}

#[test]
fn a_dragged_slider_changes_its_field_alone() {
    fn vanish(entity: Entity, _: &Sail, commands: &Commands) {
        commands.entity(entity).despawn();
    }

    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, on_detach = vanish)]
    struct Sail(#[property(range = 1..=9)] u8);

    let (mut panel, subject) = showing((Wind { strength: 0.5, travelled: 3.0, secret: 4, sound: 5 }, Sail(3)));
    assert!(!panel.shows("secret") && !panel.shows("sound"));
    panel.drag("strength", 1.0);
    panel.drag("value", 0.0);
    assert!(panel.world().get(subject) == Some(&Wind { strength: 2.0, travelled: 3.0, secret: 4, sound: 5 }));
    assert_eq!(panel.world().get::<Sail>(subject).unwrap().0, 1);
}

#[test]
fn a_drag_goes_on_when_a_component_arrives_above_it() {
    let (mut panel, subject) = showing(Wind::default());
    let rail = panel.widget(Role::Slider, "strength").rect();
    panel.0.hover_at(rail.center());
    panel.0.drag_at(rail.center());
    panel.settle();
    panel.world().add(subject, boat()).unwrap();
    panel.0.hover_at(rail.right_center());
    panel.0.drop_at(rail.right_center());
    panel.settle();
    assert_eq!(panel.world().get::<Wind>(subject).unwrap().strength, 2.0);
    assert_eq!(panel.world().get(subject), Some(&boat()));
}

#[test]
fn each_kind_of_field_is_edited() {
    let (mut panel, subject) = showing(boat());
    let tug = named(panel.world(), "tug", Wind::default());

    panel.click_on(Role::ComboBox, "rig");
    panel.click("Ketch");
    panel.click_on(Role::CheckBox, "afloat");
    panel.enter(Role::TextInput, "call_sign", "zz9");
    panel.enter(Role::SpinButton, "crew", "999");
    panel.enter(Role::SpinButton, "position.y", "-2.5");
    panel.click("draught is set");
    panel.enter(Role::SpinButton, "draught", "1.5");
    panel.enter(Role::TextInput, "tow", "#2");
    panel.click("soundings (1)");
    panel.click("Add");
    panel.enter(Role::SpinButton, "1", "7");
    panel.enter(Role::SpinButton, "tea", "8");
    panel.enter(Role::SpinButton, "heading", "180");

    let expected = Boat {
        rig: Rig::Ketch,
        afloat: true,
        call_sign: CallSign("zz9".into()),
        crew: 255,
        position: [0.123_456_79, -2.5],
        draught: Some(1.5),
        tow: Some(tug),
        soundings: vec![4, 7],
        cargo: [("tea".to_owned(), 8)].into(),
        heading: std::f64::consts::PI,
        ..boat()
    };
    assert_eq!(panel.world().get(subject), Some(&expected));
    assert!(panel.widget(Role::SpinButton, "launched").accesskit_node().is_disabled());

    panel.click("Remove last");
    panel.click("draught is set");
    panel.enter(Role::TextInput, "tow", "");
    assert_eq!(panel.world().get(subject), Some(&Boat { soundings: vec![4], draught: None, tow: None, ..expected }));
}

#[test]
fn a_colour_is_picked() {
    let (mut panel, subject) = showing(boat());
    panel.click_on(Role::ColorWell, "paint");
    panel.enter(Role::SpinButton, "R", "200");
    assert_eq!(panel.world().get::<Boat>(subject).unwrap().paint, [200, 2, 3]);
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let (mut panel, _) = showing(boat());
    let before = panel.world().checksum().unwrap();
    panel.enter(Role::TextInput, "call_sign", "a b");
    assert!(panel.shows("`call_sign`: a call sign has no spaces"));
    panel.enter(Role::TextInput, "tow", "nobody");
    assert!(panel.shows(r#"no entity is called "nobody""#));
    assert_eq!(panel.world().checksum().unwrap(), before);
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
#[resource(serializable)]
struct Tally {
    #[property(range = 0..=10)]
    changes: u32,
}

group! { Strong(Wind) { where { (wind) -> wind.strength > 1.5 } } }

system! {
    CountChanges(changed Wind) {
        uses { tally: mut Tally }
        run { tally.changes += 1; }
    }
}

game_loop! { Watching { main(CountChanges) } }

fn watched(wind: Wind) -> (Panel, Entity) {
    let mut world = World::new();
    world.insert_resource(Tally::default());
    let subject = world.spawn((wind, boat()));
    let mut panel = Panel::paused_with::<Watching>(world, Inspector::new());
    panel.play(1);
    (panel, subject)
}

#[test]
fn an_edit_counts_as_a_change() {
    let (mut panel, subject) = watched(Wind::of(0.5));
    panel.select(subject);
    panel.play(2);
    assert!(panel.world().group::<Strong>().is_empty());
    assert_eq!(panel.world().resource::<Tally>().unwrap().changes, 1);

    panel.drag("strength", 1.0);
    assert!(panel.world().group::<Strong>().eq([subject]));
    panel.play(2);
    assert_eq!(panel.world().resource::<Tally>().unwrap().changes, 2);
}

#[test]
fn looking_changes_nothing() {
    let (mut panel, subject) = watched(Wind { strength: 7.123_456, travelled: f32::NAN, ..Wind::default() });
    let before = panel.world().checksum().unwrap();
    panel.select(subject);
    let boxes =
        panel.0.query_all_by_role(Role::SpinButton).count() + panel.0.query_all_by_role(Role::TextInput).count();
    assert!(boxes >= 10);
    // Tab visits every box, and egui reads each back on leaving it.
    for _ in 0..60 {
        panel.0.key_press(Key::Tab);
        panel.settle();
    }
    panel.click_on(Role::ColorWell, "paint");
    panel.0.key_press(Key::Escape);
    panel.search("wind.strength > 1");
    ["Resources", "Tally", "Schedule"].into_iter().for_each(|label| panel.click(label));
    assert_eq!(panel.world().checksum().unwrap(), before);
}

#[test]
fn a_resource_is_edited() {
    let (mut panel, _) = watched(Wind::default());
    panel.click("Resources");
    panel.click("Tally");
    panel.drag("changes", 1.0);
    assert_eq!(panel.world().resource::<Tally>().unwrap().changes, 10);
}

#[test]
fn a_long_list_is_shown_a_page_at_a_time() {
    let (mut panel, subject) = showing(Boat { soundings: vec![0; 10_000], ..boat() });
    panel.click("soundings (10000)");
    assert!(panel.0.query_all_by_role(Role::SpinButton).count() < 70);
    panel.enter(Role::SpinButton, "from row", "9000");
    panel.enter(Role::SpinButton, "9001", "5");
    assert_eq!(panel.world().get::<Boat>(subject).unwrap().soundings[9000..9003], [0, 5, 0]);
}

#[derive(Component, Resource, Clone)]
struct Bell {
    rings: u32,
    drawn: bool,
}

impl Editor for Bell {
    fn edit(&mut self, ui: &mut Ui) -> bool {
        let rung = ui.button("Ring").clicked();
        (self.rings, self.drawn) = (self.rings + u32::from(rung), true);
        rung
    }
}

#[test]
fn a_type_without_serde_is_listed_by_name() {
    let (panel, _) = showing(Bell { rings: 0, drawn: false });
    assert!(panel.shows("Bell") && panel.shows("not `serializable`") && !panel.shows("Ring"));
}

#[test]
fn a_type_draws_its_own_editor() {
    let mut world = World::new();
    let subject = world.spawn(Bell { rings: 0, drawn: false });
    world.insert_resource(Bell { rings: 10, drawn: false });
    let inspector = Inspector::new().with_editor::<Bell>().with_resource_editor::<Bell>();
    let mut panel = Panel::paused_with::<Game>(world, inspector);
    panel.select(subject);
    assert!(!panel.world().get::<Bell>(subject).unwrap().drawn);

    ["Ring", "Resources", "Ring", "Ring"].into_iter().for_each(|label| panel.click(label));
    assert_eq!(panel.world().get::<Bell>(subject).unwrap().rings, 1);
    assert_eq!(panel.world().resource::<Bell>().unwrap().rings, 12);
}
