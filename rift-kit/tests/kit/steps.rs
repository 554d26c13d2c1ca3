use rift::kit::*;
use rift::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{reloaded, ticks, ticks_across_saves};

const ODD_NUMBERS: [f32; 8] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 0.0, -1.0, 1.0, 1e-40];
const MOVING: Motion = Motion { position: Vec2::new(1.0, 2.0), velocity: Vec2::new(3.0, -4.0) };

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Door {
    Shut,
    Open,
}

struct Push;

impl FsmState for Door {
    type Event = Push;

    fn timeout(self) -> Option<(f32, Self)> {
        (self == Self::Open).then_some((1.0, Self::Shut))
    }

    fn on(self, Push: Push) -> Option<Self> {
        (self == Self::Shut).then_some(Self::Open)
    }
}

game_loop! {
    Game {
        tick = 250ms
        main(SpringSystem, VelocitySystem, FollowSystem, OscillationSystem, TweenSystem, PlacementSystem)
    }
    Doors {
        tick = 250ms
        main(StateMachineSystem<Door>)
    }
}

#[test]
fn no_odd_input_gives_a_result_that_is_not_finite() {
    for mix in 0..ODD_NUMBERS.len().pow(5) {
        let [a, b, c, d, dt] = [0, 1, 2, 3, 4].map(|place| ODD_NUMBERS[mix / 8_usize.pow(place) % 8]);
        let target = Vec2::splat(a);
        let kinematics =
            Kinematics { acceleration: target, drag: b, bounce: c, bounds_x: Some((d, 0.0)), bounds_y: Some((c, d)) };
        let sprung = spring_step(MOVING, &Spring { target, stiffness: b, damping: c, mass: d }, dt);
        let thrown = velocity_step(MOVING, &kinematics, dt);
        let followed = follow_step(MOVING.position, &Follow { target, speed: b }, dt);
        let swung = oscillation_step(dt.into(), &Oscillation { amplitude: target, frequency: b, phase: c });
        let results = [sprung.position, sprung.velocity, thrown.position, thrown.velocity, followed, swung];
        assert!(results.iter().all(|result| result.is_finite()), "{:?}", [a, b, c, d, dt]);
        assert!(fsm_step(StateMachine::new(Door::Shut), dt).machine.timer.is_finite());

        let direction = if c > 0.0 { TweenDirection::Forward } else { TweenDirection::Backward };
        let tween = if d > 0.0 { Tween::new(b).yoyo() } else { Tween::new(b) };
        let state = tween_step(TweenState { progress: a, direction, ..TweenState::default() }, &tween, dt);
        let lowest = if tween.yoyo { f32::MIN } else { 0.0 };
        assert!((lowest..=1.0).contains(&state.progress), "{:?}", [a, b, c, d, dt]);
    }
}

#[test]
fn degenerate_inputs_give_what_is_documented() {
    assert_eq!(spring_step(MOVING, &Spring { stiffness: 5.0, mass: 0.0, ..Spring::default() }, 0.1), MOVING);
    let dragged = |drag| velocity_step(MOVING, &Kinematics { drag, ..Kinematics::default() }, 0.5);
    assert_eq!([dragged(100.0), dragged(f32::NAN)], [Motion::at(MOVING.position), MOVING]);
    let bounded = |ends| velocity_step(MOVING, &Kinematics { bounds_x: Some(ends), ..Kinematics::default() }, 1.0);
    assert_eq!([(2.0, 0.0), (9.0, 0.0), (0.0, f32::NAN)].map(|ends| bounded(ends).position.x), [2.0, 4.0, 4.0]);

    let followed = |speed, dt| follow_step(Vec2::ZERO, &Follow { target: Vec2::X, speed }, dt).x;
    assert_eq!(
        [followed(7.0, 0.01), followed(1.0, 0.0), followed(1.0, -1.0), followed(f32::NAN, 1.0)],
        [1.0, 0.0, 0.0, 0.0]
    );

    for duration in [0.0, -1.0, f32::NAN] {
        assert!(tween_step(TweenState::default(), &Tween::new(duration), 0.0).completed);
        let yoyo = Tween::new(duration).yoyo();
        let turned = tween_step(TweenState::default(), &yoyo, 0.1);
        assert_eq!((turned.progress, turned.completed), (1.0, false));
        assert!(tween_step(turned, &yoyo, 0.1).completed);
    }
}

#[test]
fn easings_hit_their_ends_and_known_values_without_a_jump() {
    use Curve::*;
    let halfway = [
        (Quad, 0.25),
        (Cubic, 0.125),
        (Quart, 0.0625),
        (Quint, 0.03125),
        (Sine, 0.292_893),
        (Expo, 0.03125),
        (Circ, 0.133_975),
        (Back, -0.087_698),
        (Elastic, -0.015_625),
        (Bounce, 0.234_375),
    ];
    for (curve, value) in halfway {
        let (ease_in, ease_out, both) = (Easing::In(curve), Easing::Out(curve), Easing::InOut(curve));
        for got in [ease_in.apply(0.5), 1.0 - ease_out.apply(0.5), both.apply(0.25) * 2.0, 2.0 - both.apply(0.75) * 2.0]
        {
            assert!((got - value).abs() < 1e-5, "{curve:?}: {got}");
        }
        for easing in [ease_in, ease_out, both] {
            assert_eq!([-1.0, 0.0, f32::NAN, 1.0, 2.0].map(|t| easing.apply(t)), [0.0, 0.0, 0.0, 1.0, 1.0]);
            let at = |step: u16| easing.apply(f32::from(step) / 4000.0);
            assert!((0..4000).all(|step| (at(step + 1) - at(step)).abs() < 0.03), "{easing:?}");
        }
    }
}

#[test]
fn each_system_applies_its_step() {
    let mut world = World::new();
    let spring = world.spawn((Motion::default(), Spring { target: Vec2::X, stiffness: 8.0, ..Spring::default() }));
    let ball = world.spawn((MOVING, Kinematics { bounds_y: Some((1.5, 9.0)), bounce: 0.5, ..Kinematics::default() }));
    let fry = world.spawn((Motion::default(), Follow { target: Vec2::Y, speed: 0.1 }));
    let sway = Oscillation { amplitude: Vec2::new(2.0, 0.0), frequency: 1.0, phase: 0.0 };
    let weed = world.spawn((Motion::at(Vec2::splat(10.0)), sway, Transform::from_xyz(0.0, 0.0, 7.0)));

    ticks_across_saves::<Game>(&mut world, 1);
    let motion = |entity| *world.get::<Motion>(entity).unwrap();
    assert_eq!(motion(spring), Motion { position: Vec2::new(0.5, 0.0), velocity: Vec2::new(2.0, 0.0) });
    assert_eq!(motion(ball), Motion { position: Vec2::new(1.75, 1.5), velocity: Vec2::new(3.0, 2.0) });
    assert!((motion(fry).position.y - (1.0 - 0.9_f32.powi(15))).abs() < 1e-5);

    for x in [12.0, 10.0, 8.0, 10.0] {
        ticks_across_saves::<Game>(&mut world, 1);
        assert_eq!(world.get::<Transform>(weed).unwrap().position, Vec3::new(x, 10.0, 7.0));
    }
}

#[test]
fn a_yoyo_goes_there_and_back_and_is_completed_for_one_tick() {
    let mut world = World::new();
    let tween = Tween::new(0.5).yoyo().eased(Easing::In(Curve::Quad));
    let pop = world.spawn(tween);
    for expected in [(0.25, false), (1.0, false), (0.25, false), (0.0, true), (0.0, false)] {
        ticks_across_saves::<Game>(&mut world, 1);
        let state = world.get::<TweenState>(pop).unwrap();
        assert_eq!((tween.value(state), state.completed), expected);
    }
    assert_eq!(tween_lerp(Vec2::ZERO, Vec2::new(2.0, 4.0), 1.5), Vec2::new(3.0, 6.0));
}

#[test]
fn a_state_machine_follows_events_and_times_out_across_a_save() {
    let pushed = fsm_send(StateMachine { state: Door::Shut, timer: 5.0 }, Push);
    assert_eq!((pushed.machine, pushed.moved_from), (StateMachine::new(Door::Open), Some(Door::Shut)));
    assert_eq!(fsm_send(pushed.machine, Push).moved_from, None);

    let registered = || {
        let mut world = World::new();
        world.register::<StateMachine<Door>>();
        world.register::<StateTimedOut<Door>>();
        world
    };
    let mut world = World::new();
    let door = world.spawn(pushed.machine);
    ticks::<Doors>(&mut world, 3);
    assert_eq!(world.get(door), Some(&StateMachine { state: Door::Open, timer: 0.75 }));

    let mut loaded = reloaded(&world, registered());
    for copy in [&mut world, &mut loaded] {
        ticks::<Doors>(copy, 1);
        let [timeout] = copy.events::<StateTimedOut<Door>>() else { panic!("one state ran out") };
        assert_eq!((timeout.entity, timeout.from, timeout.to), (door, Door::Open, Door::Shut));
    }
    assert_eq!(reloaded(&loaded, registered()).checksum().unwrap(), world.checksum().unwrap());
}
