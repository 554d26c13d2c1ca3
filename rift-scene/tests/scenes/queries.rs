use rift::scene::{Answer, SceneQuery};

use crate::*;

fn world() -> World {
    loaded(
        r#"[entities]
        hall = { archetype = "room", bag = { size = [4, 2, 8], items = ["lamp", "rope"] } }
        cellar = { archetype = "room", parent = "hall", bag.size = { x = 1, y = 5, z = 0 } }
        gate = { archetype = "door", parent = "cellar", door = { locked = true, angle = 30, key = "key" } }
        hatch = { archetype = "door", parent = "hall" }
        key = { weight = 0.5, "it's" = { "a.b" = 1 } }"#,
    )
}

fn check(cases: &[(&str, &str)]) {
    let world = world();
    for (condition, expected) in cases {
        assert_eq!(names(&world, &format!("entities {condition}")), *expected, "{condition}");
    }
}

#[test]
fn comparisons_match_only_values_of_their_own_type() {
    check(&[
        ("", "cellar gate hall hatch key"),
        ("where archetype != 'door'", "cellar hall"),
        ("where parent == \"hall\"", "cellar hatch"),
        ("where name contains 'ha'", "hall hatch"),
        ("where name < 'h'", "cellar gate"),
        ("where door.angle >= 90", "hatch"),
        ("where door.angle <= 30.0", "gate"),
        ("where door.angle > -1e3", "gate hatch"),
        ("where door.locked != true", "hatch"),
        ("where door.locked != 'true'", ""),
        ("where door.key == 'key'", "gate"),
        ("where door == true", "gate hatch"),
        ("where door == false", ""),
        ("where weight < 1 and weight == true", "key"),
    ]);
}

#[test]
fn and_binds_tighter_than_or_and_not_tightest() {
    check(&[
        ("where name == 'key' or door and door.locked", "gate key"),
        ("where (name == 'key' or door) and not door.locked", "hatch key"),
        ("where not door and not bag", "key"),
        ("where not (door or bag)", "key"),
        ("where not not door", "gate hatch"),
    ]);
}

#[test]
fn ids_members_and_ancestors_can_be_asked_for() {
    check(&[
        ("where id == 2", "gate"),
        ("where bag.size.x == 4 and bag.size.z == 8", "hall"),
        ("where bag.size.y > 2 and bag.size[1] == 5", "cellar"),
        ("where bag.items[1] == 'rope'", "hall"),
        ("where bag.items[2] != 'rope'", ""),
        ("where under 'hall'", "cellar gate hatch"),
        ("where under 'nowhere'", ""),
        (r"where 'it\'s'.'a.b' == 1", "key"),
    ]);
}

#[test]
fn order_puts_missing_values_last_and_limit_comes_after() {
    check(&[
        ("order by door.angle", "gate hatch cellar hall key"),
        ("order by door.angle desc limit 3", "hatch gate cellar"),
        ("where archetype order by archetype desc, name desc", "hall cellar hatch gate"),
        ("limit 0", ""),
    ]);
}

#[test]
fn components_lists_the_names_in_use() {
    let names = |names: &[&str]| Answer::Components(names.iter().map(ToString::to_string).collect());
    assert_eq!(world().select("components").unwrap(), names(&["bag", "door", "it's", "transform", "weight"]));
    assert_eq!(world().select("components where name == 'gate' limit 1").unwrap(), names(&["door"]));
}

#[test]
fn an_error_names_its_cause_and_column() {
    let cases = [
        ("entites", 1, "did you mean `entities`?"),
        ("entities where door extra", 21, "found `extra`"),
        ("entities where name = 'a'", 21, "write `==`"),
        ("entities where name == gate", 24, "a string in quotes"),
        ("entities where name == ‘a’", 24, "straight quote"),
        ("entities where name == 'a", 24, "no closing '"),
        ("entities where (door", 21, "`)`"),
        ("entities where door AND bag", 21, "did you mean `and`?"),
        ("entities limit -1", 16, "not negative"),
        (&format!("entities where {}", "(".repeat(50_000)), 49, "nests more than 32"),
    ];
    for (query, column, cause) in cases {
        let error = SceneQuery::parse(query).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.diagnostics()[0].location().unwrap().column, column, "{error}");
    }
}

#[test]
fn names_that_can_never_match_are_pointed_out() {
    let query =
        SceneQuery::parse("entities where dor.locked or door.lockd or under 'hal' or weight or door.key").unwrap();
    let warnings = query.unknown_names(&world());
    let helps: Vec<_> = warnings.iter().map(|warning| warning.help().unwrap()).collect();
    assert_eq!(helps, ["did you mean `door`?", "did you mean `locked`?", "did you mean `hall`?"]);
}

#[test]
fn no_text_makes_the_parser_panic() {
    let pieces: Vec<&str> = "where and or not under order by limit desc contains ( ) [ ] . , == != < >= = ! ' \" \\ 'hall' \
                             door bag size x name id true 0 -1 1e9 99999999999999999999 é \u{301} 🚪 \n \r \t \0 \u{feff}"
        .split(' ')
        .collect();
    let (world, mut parsed, mut state) = (world(), 0, 6u64);
    let mut below = |count: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % count
    };
    for _ in 0..6_000 {
        let mut text = ["", "entities ", "entities where ", "components where door "][below(4)].to_owned();
        (0..below(7)).for_each(|_| text.extend([pieces[below(pieces.len())], ["", " ", " "][below(3)]]));
        match SceneQuery::parse(&text) {
            Ok(query) => parsed += usize::from(query.run(&world).is_ok()),
            Err(error) => assert!(error.to_string().starts_with("error["), "{text:?}"),
        }
        let quoted = SceneQuery::parse(&format!("entities where name == {}", SceneQuery::quote(&text))).unwrap();
        assert!(quoted.run(&world).unwrap().is_empty(), "{text:?}");
    }
    assert!(parsed > 300, "only {parsed} of the texts were queries");
}
