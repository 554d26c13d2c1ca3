use crate::*;

#[test]
fn queries_list_entities_and_components() {
    let mut host = Host::of(populated());
    assert_eq!(host.ask("entities"), "#1 \"Ann Lee\"  bag, health\n#2            health\n2 found");
    assert_eq!(host.ask("  entities where likes <- 'Ann Lee' and health.current < 5\r"), "#2  health\n1 found");
    assert_eq!(host.ask("components"), "bag\nhealth\n2 found");
    let mistyped = "warning: there is no component called `helth`; did you mean `health`?\n0 found";
    assert_eq!(host.ask("entities where helth"), mistyped);
    host.assert_refused("entities where health.current = 3", "write `==`");
}

#[test]
fn show_prints_all_of_an_entity() {
    #[derive(Component)]
    struct Socket;

    let mut world = populated();
    let (ann, ring) = (world.by_name("Ann Lee").unwrap(), world.spawn(()));
    world.add(ann, Socket).unwrap();
    world.set_parent(ring, ann).unwrap();
    let mut host = Host::of(world);
    let expected = r#"#1 "Ann Lee"
bag.counts = {}
bag.items = ["rope"]
bag.owner = ""
health.current = 7
health.max = 10
Socket (not serializable)
parent <- #3
likes -> #2 with 0.5"#;
    assert_eq!(host.ask("show #1"), expected);
    assert_eq!(host.ask("show 'Ann Lee'"), expected);
    assert_eq!(host.ask("show #2"), "#2\nhealth.current = 3\nhealth.max = 5\nlikes <- #1 \"Ann Lee\"");
    assert_eq!(host.ask("show #1 bag.items[0]"), "bag.items[0] = \"rope\"");
    assert_eq!(host.ask("resources"), "weather");
    assert_eq!(host.ask("show resource weather"), "weather.wind = 1.0");

    system! { Rust(Parent) { run { (_parent) -> entity.after(1_000_000).despawn(); } } }
    Rust::run_once(&mut host.world).unwrap();
    assert!(host.ask("show #3").starts_with("#3\nparent -> #1 \"Ann Lee\"\ntimer: despawn in "));
}

#[test]
fn what_is_mistyped_is_named_with_the_nearest_match() {
    let mut host = Host::of(populated());
    host.assert_refused("shwo #1", "did you mean `show`?");
    host.assert_refused("show 'Anne Lee'", "did you mean `Ann Lee`?");
    host.assert_refused("show #9", "there is no entity `#9`");
    host.assert_refused("show #1 helth", "did you mean `health`?");
    host.assert_refused("show #1 health.curent", "did you mean `current`?");
    host.assert_refused("show resource wether", "did you mean `weather`?");
    host.assert_refused("show", "write `show ENTITY`");
    host.assert_refused("schedule now", "takes nothing after it");
}

#[test]
fn the_profile_the_schedule_and_the_status_are_the_loops() {
    let mut host = Host::of(populated());
    assert_eq!(host.ask("schedule"), Game::describe().to_string());
    assert!(host.ask("status").ends_with("\nentities = 2"));
    host.assert_refused("profile", "`profile start`");
    host.ask("profile start");
    assert!(host.ask("profile").contains("\nIdle "));
    assert!(host.ask("profile stop").contains("\nIdle "));
    assert!(host.world.profile().is_none());
}

#[test]
fn no_text_of_the_world_steers_the_terminal_or_forges_a_line() {
    const TEXT: &str = "\u{1b}[2J\u{9b}31m\u{7}\r\nforged\u{202e}";
    let mut world = World::new();
    let counts = BTreeMap::from([(TEXT.to_owned(), 1)]);
    let entity = world.spawn(Bag { items: vec![TEXT.to_owned()], owner: None, counts });
    world.set_name(entity, TEXT).unwrap();
    let mut host = Host::of(world);
    let near_name = format!("show '{}'", TEXT.replace('\n', ""));
    for command in ["entities", "show #1", "show #1 bag.counts", "set #1 bag.items = []", &near_name] {
        let answer = host.try_ask(command).unwrap_or_else(|error| error.to_string());
        assert!(answer.contains("forged") && !answer.contains("\nforged"), "{answer:?}");
        assert!(answer.chars().all(|it| it == '\n' || !(it.is_control() || it == '\u{202e}')), "{answer:?}");
    }
}

#[test]
fn long_answers_are_cut_and_say_so() {
    let mut world = World::new();
    world.spawn(Bag { items: vec!["é".repeat(1 << 20)], owner: None, counts: BTreeMap::new() });
    (0..1_200).for_each(|_| _ = world.spawn(()));
    let mut host = Host::of(world);
    let list = host.ask("entities");
    assert_eq!(
        (list.lines().count(), list.lines().last()),
        (1_001, Some("1201 found, of which these are the first 1000"))
    );
    let bag = host.ask("show #1");
    assert!(bag.len() <= 1 << 20 && bag.ends_with("the answer is cut here; ask for less"));
}
