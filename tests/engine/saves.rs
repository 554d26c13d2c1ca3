use rift::prelude::*;
use rift::{Error, OldValue, SaveFault};
use serde::{Deserialize, Serialize};

use crate::rollback::{Pouch, loaded, saved, step};
use crate::support::*;

/// Gives an edited save its right length and checksum, as a faulty writer would.
pub fn resealed(mut save: Vec<u8>) -> Vec<u8> {
    save.truncate(save.len() - 8);
    let body_len = save.len() as u64 - 20;
    save[12..20].copy_from_slice(&body_len.to_le_bytes());
    let checksum = xxhash_rust::xxh3::xxh3_64(&save);
    [save, checksum.to_le_bytes().to_vec()].concat()
}

pub fn edited(save: &[u8], from: &[u8], to: &[u8]) -> Vec<u8> {
    let start = save.windows(from.len()).position(|window| window == from).expect("the save has those bytes");
    resealed([&save[..start], to, &save[start + from.len()..]].concat())
}

fn colony() -> World {
    let mut world = World::new();
    (0..12).for_each(|number| step(&mut world, number));
    world
}

#[track_caller]
fn fault_of(save: &[u8]) -> SaveFault {
    let mut world = World::new();
    world.register::<Pouch<String>>();
    let entity = world.spawn(A(7));
    let Err(Error::BadSave(fault)) = world.load(save) else { panic!("the save should be refused") };
    assert_eq!((world.len(), world.get(entity)), (1, Some(&A(7))));
    fault
}

#[test]
fn a_save_that_is_cut_short_extended_or_changed_anywhere_is_refused() {
    let save = saved(&colony());
    for place in 0..save.len() {
        assert_eq!(fault_of(&save[..place]), SaveFault::Truncated);
        let mut changed = save.clone();
        changed[place] ^= 1 << (place % 8);
        let fault = fault_of(&changed);
        assert!(place < 20 || fault == SaveFault::Corrupt, "{place}: {fault}");
    }
    assert_eq!(fault_of(&[&save[..], b"\n"].concat()), SaveFault::Corrupt);
    assert_eq!(fault_of(b"{ \"entities\": [] }"), SaveFault::NotASave);
    assert!(fault_of(&[b"RIFTSAVE\x03", &save[9..]].concat()).to_string().contains("version 3, which is newer"));
    assert!(fault_of(&[&save[..12], &[0xFF; 8]].concat()).to_string().contains("4 GiB"));
}

#[test]
fn a_save_with_a_right_checksum_and_wrong_contents_never_panics() {
    let (save, mut rng) = (saved(&colony()), Rng::new(3));
    let mut refused = 0;
    for place in 20..save.len() - 8 {
        let mut changed = save.clone();
        changed[place] = *rng.pick(&[0, 1, 0xFF, changed[place].wrapping_add(1)]).unwrap();
        let mut world = World::new();
        world.register::<Pouch<String>>();
        if world.load(&resealed(changed)[..]).is_err() {
            refused += 1;
        } else if place % 8 == 0 {
            _ = crate::rollback::Colony::frame(&mut world, std::time::Duration::from_millis(250));
            loaded(&saved(&world)).clear();
        }
    }
    assert!(refused > save.len() / 4);
}

#[test]
fn an_inconsistent_save_names_what_is_wrong() {
    let mut world = World::new();
    let [parent, child] = [world.spawn(A(1)), world.spawn(A(2))];
    world.set_parent(child, parent).unwrap();
    world.set_name(parent, "one").unwrap();
    world.set_name(child, "two").unwrap();
    let save = saved(&world);
    // The count of slots, their generations, and the word of the living.
    let entities = b"\x02\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\0\0\0\0\0\0\x03";
    let cases: [(&[u8], &[u8], &str); 6] = [
        (entities, b"\xF0\xFF\xFF\xFF\x01\0\0\0\x01\0\0\0\x01\0\0\0\0\0\0\0\x03", "a count reaches past its end"),
        (entities, b"\x02\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\0\0\xFF\xFF\xFF\x03\x03", "slot 4294967232"),
        (b"\x01\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0", b"\x01\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0", "id is used twice"),
        (b"two", b"one", "two entities are named \"one\""),
        (b"\x91\x92\x01\x01", b"\x91\x92\x00\x01", "the children of Entity(0v1)"),
        (b"rift.name", b"rift.nome", "unknown type \"rift.nome\""),
    ];
    for (from, to, words) in cases {
        let message = fault_of(&edited(&save, from, to)).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_generic_type_needs_register() {
    let mut world = colony();
    let save = saved(&world);
    assert_fails(World::new().load(&save[..]), &["\"pouch<string>\"", "`register`"]);
    world.load(&save[..]).unwrap();
}

#[test]
fn two_types_with_one_saved_name_are_an_error_only_where_that_is_ambiguous() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, name = "twin")]
    struct Castor;
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, name = "twin")]
    struct Pollux;
    let mut world = World::new();
    let entity = world.spawn(Mark);
    assert_fails(World::new().load(&edited(&saved(&world), b"mark", b"twin")[..]), &["Castor", "Pollux", "\"twin\""]);
    world.add(entity, Castor).unwrap();
    let (save, mut loaded) = (saved(&world), World::new());
    loaded.spawn(Pollux);
    loaded.register::<Castor>();
    loaded.load(&save[..]).unwrap();
    world.load(&save[..]).unwrap();
    assert!(loaded.has::<Castor>(entity) && world.has::<Castor>(entity));
    world.spawn(Pollux);
    let mut written = Vec::new();
    assert_fails(world.save(&mut written), &["Castor", "Pollux"]);
    assert!(written.is_empty());
}

/// One binary cannot hold two versions of a name, so each is saved as `wind0` and renamed in the bytes.
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
struct Wind0 {
    knots: u8,
}

#[test]
fn a_type_can_gain_a_field_or_migrate() {
    #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    struct Wind1 {
        #[serde(default)]
        gusty: bool,
        knots: u8,
    }
    #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[component(serializable, version = 3, migrate = from_knots)]
    struct Wind2(f32);
    fn from_knots(old: OldValue) -> rift::Result<Wind2> {
        match (old.version(), old.read::<Wind0>()?.knots) {
            (1, knots @ ..100) => Ok(Wind2(f32::from(knots) / 2.0)),
            _ => Err(old.refuse("no wind is that strong")),
        }
    }
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, version = 2)]
    struct Wind3;
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    struct Wind4 {
        speed: f32,
    }

    let mut world = World::new();
    let entities = world.spawn_batch([Wind0 { knots: 8 }, Wind0 { knots: 9 }]);
    let save = saved(&world);
    assert_eq!(loaded(&edited(&save, b"wind0", b"wind1")).get(entities[0]), Some(&Wind1 { gusty: false, knots: 8 }));
    let migrated = loaded(&edited(&save, b"wind0", b"wind2"));
    assert!(migrated.query::<&Wind2>().eq([&Wind2(4.0), &Wind2(4.5)]));

    world.spawn(Wind0 { knots: 120 });
    let faults = [
        (edited(&save, b"wind0", b"wind3"), "give the type `migrate"),
        (edited(&save, b"wind0", b"wind4"), "missing field `speed`"),
        (edited(&saved(&migrated), b"wind2", b"wind0"), "version 3 of \"wind0\", newer"),
        (edited(&saved(&world), b"wind0", b"wind2"), "no wind is that strong"),
    ];
    faults.iter().for_each(|(save, words)| assert!(fault_of(save).to_string().contains(words), "{}", fault_of(save)));
}

#[test]
fn a_value_too_deep_to_load_is_not_saved() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    struct Nest(Vec<Nest>);
    let nest = |depth| (1..depth).fold(Nest(Vec::new()), |inner, _| Nest(vec![inner]));
    let mut world = World::new();
    let entity = world.spawn(nest(500));
    assert!(loaded(&saved(&world)).has::<Nest>(entity));
    world.add(entity, nest(501)).unwrap();
    assert_fails(world.checksum(), &["`Nest`", "500 levels"]);
}

#[test]
fn a_later_build_may_add_and_drop_systems() {
    system! {
        Kept(changed A) { uses { log: mut Log } run { (a) -> log.note(format!("kept{}", a.0)); } }
        Dropped(changed A) { uses { _spawned: events(Spawned) } run {} }
        New(changed A) { uses { log: mut Log } run { (a) -> log.note(format!("new{}", a.0)); } }
    }
    let mut world = logged_world();
    let entities = world.spawn_batch([A(1), A(2)]);
    {
        game_loop! { Game { main(Dropped, Kept) } }
        Game::tick(&mut world).unwrap();
    }
    world.add(entities[1], A(3)).unwrap();

    game_loop! { Game { main(Kept, New) } }
    let mut later = logged_world();
    later.load(&saved(&world)[..]).unwrap();
    Game::tick(&mut later).unwrap();
    assert_eq!((notes(&mut later).as_str(), later.time().tick), ("kept3 new1 new3", 2));
    assert!(!later.to_json().unwrap().contains("Dropped") && world.to_json().unwrap().contains("Dropped"));
}

#[test]
fn a_failed_save_to_a_path_leaves_the_old_one_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut world) = (folder.path().join("game.save"), World::new());
    world.spawn(A(1));
    world.save_to_path(&path).unwrap();
    let unsaveable = world.spawn(Census::default().value(Panics::Never));
    assert_fails(world.save_to_path(&path), &["`Counted`"]);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);

    world.load_from_path(&path).unwrap();
    assert!(!world.contains(unsaveable) && values_of_a(&world) == [1]);
    assert_fails(world.save_to_path(folder.path().join("none/game.save")), &["none"]);
    assert_fails(world.load_from_path(folder.path().join("other.save")), &["other.save"]);
    assert!(matches!(world.save(&mut [0; 30][..]), Err(Error::Io(_))));
}

#[cfg(unix)]
#[test]
fn a_save_through_links_keeps_them_even_if_they_lead_to_nothing_yet() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let [latest, slot, file, circle] =
        ["latest", "saves/slot", "saves/1.rift", "circle"].map(|it| folder.path().join(it));
    std::fs::create_dir(slot.parent().unwrap()).unwrap();
    symlink(&slot, &latest).and_then(|()| symlink("1.rift", &slot)).and_then(|()| symlink("circle", &circle)).unwrap();
    let mut world = World::new();
    for number in 0..2 {
        world.spawn(A(number));
        world.save_to_path(&latest).unwrap();
        let mut loaded = World::new();
        loaded.load_from_path(&file).unwrap();
        assert!(latest.is_symlink() && slot.is_symlink() && loaded.len() == world.len());
    }
    assert_fails(world.save_to_path(&circle), &["circle", "links"]);
}

#[cfg(unix)]
#[test]
fn a_save_over_a_private_file_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.save");
    std::fs::write(&path, "").unwrap();
    for mode in [0o600, 0o660] {
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(mode)).unwrap();
        World::new().save_to_path(&path).unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn diff_names_the_first_difference_with_both_values() {
    let mut world = World::new();
    let entities = world.spawn_batch([(A(1), B(1)), (A(2), B(2))]);
    let differs = |change: &dyn Fn(&mut World)| {
        let mut other = loaded(&saved(&world));
        change(&mut other);
        world.diff(&other).unwrap().map(|difference| difference.to_string())
    };
    assert_eq!(differs(&|_| ()), None);
    assert_eq!(
        differs(&|other| _ = (other.add(entities[1], A(9)), other.add(entities[0], B(5)))).unwrap(),
        "component `b` of Entity(0v1) differs: 1 here, 5 in the other world"
    );
    assert!(
        differs(&|other| _ = other.despawn(entities[1]))
            .unwrap()
            .starts_with("the id of Entity(1v1) differs: 2 here, absent")
    );
    assert!(
        differs(&|other| _ = other.insert_resource(crate::rollback::Diary(4))).unwrap().starts_with("resource `diary`")
    );
}

#[test]
fn a_world_dumps_as_json() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    struct Odd(f32, f32, std::collections::BTreeMap<(u8, u8), bool>);
    let mut world = World::with_seed(4);
    let entity = world.spawn(Odd(0.1, f32::NAN, [((1, 2), true)].into()));
    world.set_name(entity, "say \"hi\"\n").unwrap();
    let json: serde_json::Value = serde_json::from_str(&world.to_json().unwrap()).unwrap();
    let components = serde_json::json!({ "odd": [0.1, "NaN", { "[1, 2]": true }], "rift.name": "say \"hi\"\n" });
    assert_eq!(json["entities"], serde_json::json!([{ "entity": "0v1", "id": 1, "components": components }]));
    assert_eq!(json["seed"], 4);
}

#[test]
fn a_loaded_world_has_the_same_checksum_before_its_loop_runs_again() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    struct Slot<T>(T);
    system! { Watch(added A?, changed Slot<u32>?) { run {} } }
    game_loop! { Game { main(Watch) } }
    let (mut world, mut other) = (World::new(), World::new());
    let entity = world.spawn(Slot(1u32));
    Game::tick(&mut world).unwrap();
    other.register::<Slot<u32>>();
    other.load(&saved(&world)[..]).unwrap();
    for world in [&mut world, &mut other] {
        world.spawn(A(0));
        world.get_mut::<Slot<u32>>(entity).unwrap().0 = 1;
    }
    assert_eq!(world.diff(&other).unwrap(), None);
}
