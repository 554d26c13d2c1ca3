//! A scene's `transform` table. It reaches the type as MessagePack, like a save.

use rand::RngExt;
use rift::kit::{Quat, Transform, Vec3};
use rift::prelude::*;
use serde_json::{Value, json};

use crate::support::{reloaded, seeded};

fn read(table: Value) -> Result<Transform, String> {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(&table).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn every_form_is_read() {
    assert_eq!(read(json!({})), Ok(Transform::IDENTITY));
    let expected = Transform::from_xyz(1.0, -2.0, 0.5).with_scale(Vec3::new(1.0, 3.0, 1.0));
    assert_eq!(read(json!({ "position": [1, -2, 0.5], "scale": [1, 3.0, 1], "note": { "a": [1] } })), Ok(expected));
    assert_eq!(
        read(json!({ "position": { "z": 0.5, "y": -2, "x": 1, "unit": "m" }, "scale": { "y": 3 } })),
        Ok(expected)
    );
}

#[test]
fn degrees_turn_about_x_then_y_then_z() {
    let turned = read(json!({ "rotation": [20, -50, 110] })).unwrap();
    let [x, y, z] = [20.0, -50.0, 110.0].map(f32::to_radians);
    let expected = Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
    assert!(turned.rotation.abs_diff_eq(expected, 1e-6));
}

#[test]
fn a_quaternion_wins_and_its_length_does_not_matter() {
    let image_of_x = |quaternion: Value| {
        let transform = read(json!({ "rotation": [0, 45, 0], "rotation_quat": quaternion, "scale": [2, 1, 1] }));
        transform.unwrap().to_affine().transform_point3(Vec3::X)
    };
    assert!(image_of_x(json!([0, 0, 3, 3])).abs_diff_eq(Vec3::Y * 2.0, 1e-6));
    assert!(image_of_x(json!({ "z": 0.7, "w": 0.7 })).abs_diff_eq(Vec3::Y * 2.0, 1e-6));
    assert_eq!(image_of_x(json!([0, 0, 0, 0])), Vec3::X * 2.0);
}

#[test]
fn what_is_no_vector_is_refused_with_the_right_form() {
    for bad in [json!([1, 2]), json!([1, 2, 3, 4]), json!("up"), json!(2)] {
        let error = read(json!({ "scale": bad })).unwrap_err();
        assert!(error.contains("an array of 3 numbers, or a table of x, y, z"), "{error}");
    }
}

#[test]
fn a_save_keeps_every_bit() {
    let bits = |t: &Transform| {
        [&t.position.to_array()[..], &t.rotation.to_array(), &t.scale.to_array()].concat().into_iter().map(f32::to_bits)
    };
    let (mut world, mut random) = (World::new(), seeded(1));
    let mut any = || f32::from_bits(random.random());
    world.spawn(Transform::from_xyz(-0.0, f32::NAN, f32::INFINITY));
    for _ in 0..500 {
        let (position, scale) = (Vec3::new(any(), any(), any()), Vec3::new(any(), any(), any()));
        world.spawn(Transform { position, rotation: Quat::from_xyzw(any(), any(), any(), any()), scale });
    }
    let loaded = reloaded(&world, World::new());
    assert!(loaded.query::<&Transform>().flat_map(bits).eq(world.query::<&Transform>().flat_map(bits)));
}
