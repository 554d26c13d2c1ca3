use rift::scene::Severity;

use crate::*;

fn rule(query: &str, kind: &str) -> String {
    format!(
        "{SCHEMAS}\n[[constraint]]\nname = 'rule'\nquery = \"{query}\"\nseverity = 'warning'\nmessage = '{{name}} ({{archetype}})'\nkind = {{ {kind} }}"
    )
}

fn violations(query: &str, kind: &str, entities: &str) -> Vec<String> {
    let mut world = world_with(&rule(query, kind));
    world.load_scene(&scene(entities)).unwrap();
    world.check_constraints().unwrap().iter().map(|violation| violation.message().to_owned()).collect()
}

#[test]
fn required_component_exempts_other_archetypes() {
    let entities = "[entities]\na.archetype = 'room'\nb = { archetype = 'room', bag = {} }\nc.archetype = 'door'";
    let kind = "type = 'required_component', archetype = 'room', component = 'bag'";
    assert_eq!(violations("entities", kind, entities), ["a (room)"]);
}

#[test]
fn required_child_counts_only_direct_children() {
    let entities = "[entities]\na.archetype = 'room'\nb = { archetype = 'room', parent = 'a' }\nc = { archetype = 'door', parent = 'b' }";
    let kind = "type = 'required_child', child_archetype = 'door'";
    assert_eq!(violations("entities where archetype == 'room'", kind, entities), ["a (room)"]);
}

#[test]
fn value_range_includes_its_ends_and_ignores_what_is_no_number() {
    let entities =
        "[entities]\na.door.angle = 10\nb.door.angle = 20.5\nc.door.angle = 'wide'\nd = {}\ne.door.angle = 20";
    assert_eq!(
        violations("entities", "type = 'value_range', field = 'door.angle', min = 10, max = 20", entities),
        ["b ()"]
    );
}

#[test]
fn reference_valid_checks_strings_and_handles() {
    let entities = "[entities]\na.door.key = 'b'\nb.door.key = 'nobody'\nc.door.key = ''\nd.sign.to = 'a'\ne.sign.to = 'x'\nf.sign.to = 3";
    let kind = "type = 'reference_valid', field = 'door.key'";
    assert_eq!(violations("entities", kind, entities), ["b ()"]);
    assert_eq!(violations("entities", "type = 'reference_valid', field = 'sign.to'", entities), ["e ()"]);

    let mut world = world_with(&rule("entities", kind));
    world.load_scene(&scene(entities)).unwrap();
    world.despawn(entity(&world, "b")).unwrap();
    assert_eq!(world.check_constraints().unwrap()[0].entity(), Some("a"));
}

#[test]
fn query_rule_fails_each_selected_entity_when_it_finds_nothing() {
    let kind = "type = 'query_rule', rule = 'entities where bag'";
    assert_eq!(violations("entities where door", kind, "[entities]\na.door = {}\nb = {}"), ["a ()"]);
    assert!(violations("entities where door", kind, "[entities]\na.door = {}\nb.bag = {}").is_empty());
}

#[test]
fn a_name_stays_text_in_a_message() {
    let kind = "type = 'required_component', component = 'bag'";
    assert_eq!(violations("entities", kind, "entities.'{archetype}'.archetype = 'room'"), ["{archetype} (room)"]);
}

#[test]
fn validation_points_to_the_line_with_the_constraints_severity() {
    let schemas =
        Schemas::parse("s", &rule("entities", "type = 'value_range', field = 'door.angle', max = 20")).unwrap();
    let report = schemas.validate(&scene("[entities.a.door]\nangle = 30")).unwrap();
    let [violation] = &report[..] else { panic!("{report}") };
    let location = violation.location().unwrap();
    assert_eq!((location.line, location.column), (3, 9));
    assert_eq!((violation.severity(), violation.constraint()), (Severity::Warning, Some("rule")));
}

#[test]
fn a_bad_constraint_is_refused_with_all_its_faults() {
    let error = Schemas::parse("s", &rule("entities wher x", "type = 'value_rnage'")).unwrap_err();
    let helps: Vec<_> = error.diagnostics().iter().filter_map(Diagnostic::help).collect();
    assert_eq!(helps, ["did you mean `where`?", "did you mean `value_range`?"]);
}
