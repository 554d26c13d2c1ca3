//! The step functions against the outputs of the solidion library, which computes in f64.

use std::sync::LazyLock;

use rift::kit::*;
use serde_json::{Value, json};

use crate::support::shared_json;

static VECTORS: LazyLock<Value> = LazyLock::new(|| shared_json("steps/vectors.json"));

fn rows(table: &'static Value) -> &'static [Value] {
    table.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap_or(0.0) as f32
}

fn seconds(milliseconds: &Value) -> f32 {
    (milliseconds.as_f64().unwrap() / 1000.0) as f32
}

fn vector(table: &Value, x: &str, y: &str) -> Vec2 {
    Vec2::new(number(&table[x]), number(&table[y]))
}

fn agrees(got: &Value, expected: &Value) -> bool {
    match (expected.as_object(), got.as_f64(), expected.as_f64()) {
        (Some(fields), ..) => fields.iter().all(|(key, field)| agrees(&got[key], field)),
        (_, Some(got), Some(expected)) => (got - expected).abs() <= 1e-3 * expected.abs().max(1.0),
        _ => got == expected,
    }
}

/// JSON has `null` for a number that is not finite.
fn is_finite(output: &Value) -> bool {
    !output.is_null() && output.as_object().is_none_or(|fields| fields.values().all(is_finite))
}

/// Checks every case and run of a function. `step` takes a row's input, the state and the step's number, and gives the
/// output, which is the next state. In the runs named in `drifting`, rounding moves a bounce or an end by one step.
fn check(function: &str, drifting: &[&str], step: impl Fn(&'static Value, &Value, usize) -> Value) {
    let start = |input: &'static Value| input.get("state").unwrap_or(input);
    let cases = rows(&VECTORS[function]["cases"]);
    assert!(!cases.is_empty());
    let mut faults = Vec::new();
    // Every value of an enum is a state, so there is no unknown one whose timer could freeze.
    for case in cases.iter().filter(|case| case["name"] != "unknown state: timer frozen") {
        let got = step(&case["input"], start(&case["input"]), 1);
        if !(if case["quirk"] == true { is_finite(&got) } else { agrees(&got, &case["output"]) }) {
            faults.push(format!("{}: {got}, not {}", case["name"], case["output"]));
        }
    }
    for run in rows(&VECTORS[function]["runs"]) {
        let drifts = drifting.iter().any(|name| run["name"] == *name);
        let mut outputs = vec![start(&run["input"]).clone()];
        for place in 1..=run["steps"].as_u64().unwrap() as usize + usize::from(drifts) {
            outputs.push(step(&run["input"], &outputs[place - 1], place));
        }
        for sample in rows(&run["samples"]) {
            let place = sample["step"].as_u64().unwrap() as usize;
            let near = if drifts { &outputs[place - 1..=place + 1] } else { &outputs[place..=place] };
            // One axis can bounce early while the other does not, so each field may take its own step.
            let mut fields = sample["output"].as_object().unwrap().iter();
            let is_near = |key: &str, got: &Value, field: &Value| match key {
                // A state that ends early never shows its last timer.
                "timer" if drifts => (number(got) - number(field)).abs() < 1.001 * number(&run["input"]["delta"]),
                _ => agrees(got, field),
            };
            if !fields.all(|(key, field)| near.iter().any(|got| is_near(key, &got[key], field))) {
                faults.push(format!("{}: {}, not {sample}", run["name"], outputs[place]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn step_motion(state: &Value, step: impl Fn(Motion) -> Motion) -> Value {
    let Motion { position, velocity } =
        step(Motion { position: vector(state, "x", "y"), velocity: vector(state, "vx", "vy") });
    json!({ "x": position.x, "y": position.y, "vx": velocity.x, "vy": velocity.y })
}

fn point(point: Vec2) -> Value {
    json!({ "x": point.x, "y": point.y })
}

#[test]
#[ignore = "reads ../shared"]
fn spring() {
    check("springStep", &[], |input, state, _| {
        let config = &input["config"];
        let spring = Spring {
            target: vector(config, "targetX", "targetY"),
            stiffness: number(&config["stiffness"]),
            damping: number(&config["damping"]),
            mass: config.get("mass").map_or(Spring::default().mass, number),
        };
        step_motion(state, |motion| spring_step(motion, &spring, number(&input["dt"])))
    });
}

#[test]
#[ignore = "reads ../shared"]
fn velocity() {
    check("velocityStep", &["bouncing ball"], |input, state, _| {
        let config = &input["config"];
        let bounds = |key| config.get(key).map(|ends| (number(&ends[0]), number(&ends[1])));
        let kinematics = Kinematics {
            acceleration: vector(config, "ax", "ay"),
            drag: number(&config["drag"]),
            bounce: number(&config["bounce"]),
            bounds_x: bounds("boundsX"),
            bounds_y: bounds("boundsY"),
        };
        step_motion(state, |motion| velocity_step(motion, &kinematics, number(&input["dt"])))
    });
}

#[test]
#[ignore = "reads ../shared"]
fn follow() {
    check("followStep", &[], |input, state, _| {
        let config = &input["config"];
        let follow = Follow { target: vector(config, "targetX", "targetY"), speed: number(&config["speed"]) };
        point(follow_step(vector(state, "x", "y"), &follow, number(&input["dt"])))
    });
}

#[test]
#[ignore = "reads ../shared"]
fn oscillation() {
    check("oscillationStep", &[], |input, _, step| {
        let config = &input["config"];
        let oscillation = Oscillation {
            amplitude: vector(config, "amplitudeX", "amplitudeY"),
            frequency: number(&config["frequency"]),
            phase: number(&config["phase"]),
        };
        let time = input["time"].as_f64().unwrap_or_else(|| input["dt"].as_f64().unwrap() * step as f64);
        point(oscillation_step(time, &oscillation))
    });
}

/// A state of the table in the vectors.
#[derive(Clone, Copy)]
struct Named(&'static str);

impl Named {
    fn of(name: &Value) -> Self {
        Self(name.as_str().unwrap().to_owned().leak())
    }
}

impl FsmState for Named {
    type Event = &'static str;

    fn timeout(self) -> Option<(f32, Self)> {
        let rule = &VECTORS["fsmStep"]["states"][self.0];
        Some((seconds(rule.get("duration")?), Self(rule["onComplete"].as_str()?)))
    }

    fn on(self, event: &'static str) -> Option<Self> {
        VECTORS["fsmSend"]["states"][self.0]["on"][event].as_str().map(Self)
    }
}

fn current(state: &Value) -> Named {
    Named::of(state.get("current").or(state.get("state")).unwrap_or(state))
}

fn report(FsmStep { machine, moved_from, .. }: FsmStep<Named>) -> Value {
    json!({
        "state": machine.state.0,
        "timer": f64::from(machine.timer) * 1000.0,
        "transitioned": moved_from.is_some(),
        "previous": moved_from.unwrap_or(machine.state).0,
    })
}

#[test]
#[ignore = "reads ../shared"]
fn state_machine() {
    check("fsmStep", &["cycle at 16.666666666666668 ms"], |input, state, _| {
        let machine = StateMachine { state: current(state), timer: seconds(&state["timer"]) };
        report(fsm_step(machine, seconds(&input["delta"])))
    });
    check("fsmSend", &[], |input, state, step| {
        let event = input.get("event").unwrap_or(&input["events"][step - 1]);
        report(fsm_send(StateMachine::new(current(state)), event.as_str().unwrap()))
    });
}

#[test]
#[ignore = "reads ../shared"]
fn tween() {
    check("tweenLerp", &[], |input, _, _| {
        json!(tween_lerp(number(&input["from"]), number(&input["to"]), number(&input["progress"])))
    });
    check("tweenStep", &["aquarium pop", "ten tenths need an 11th step"], |input, state, _| {
        let mut tween = Tween::new(seconds(&input["config"]["duration"]));
        tween.yoyo = input["config"]["yoyo"] == true;
        let before = TweenState {
            progress: number(&state["progress"]),
            direction: if state["direction"] == 1 { TweenDirection::Forward } else { TweenDirection::Backward },
            active: state["active"] == true,
            completed: state["completed"] == true,
        };
        let TweenState { progress, direction, active, completed } =
            tween_step(before, &tween, seconds(&input["delta"]));
        let direction = if direction == TweenDirection::Forward { 1 } else { -1 };
        json!({ "progress": progress, "direction": direction, "active": active, "completed": completed })
    });
}
