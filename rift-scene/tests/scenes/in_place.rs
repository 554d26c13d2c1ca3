//! The edits that editors make, which must leave the rest of a value alone.

use rift::__private::{FaultKind, Reflected, TypeInfo, ValueShape};
use rift::prelude::*;
use rift::scene::Value;
use serde::{Deserialize, Serialize};

/// Sets one field of a component that is read as a table.
fn edit<T: Component>(world: &mut World, entity: Entity, key: &str, new: impl Into<Value>) -> Result<(), FaultKind> {
    let ty = Reflected(TypeInfo::component::<T>());
    let mut table = ty.read(world, entity).unwrap().unwrap().as_table().unwrap().clone();
    table.insert(key, new);
    ty.edit(world, entity, &table.into()).map_err(|fault| fault.kind)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Wick {
    length: u8,
    #[serde(skip)]
    soot: u8,
}

#[test]
fn an_edit_keeps_skipped_fields_and_fires_no_hook() {
    fn vanish(entity: Entity, _: &Torch, commands: &Commands) {
        commands.entity(entity).despawn();
    }

    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable, on_detach = vanish)]
    struct Torch {
        #[serde(skip)]
        handle: u32,
        #[serde(rename = "glow")]
        brightness: f32,
        heat: f32,
        wick: Wick,
    }
    let mut world = World::new();
    let entity = world.spawn(Torch { handle: 7, brightness: 1.0, heat: f32::NAN, wick: Wick { length: 2, soot: 9 } });

    edit::<Torch>(&mut world, entity, "glow", 0.25).unwrap();
    let torch = world.get::<Torch>(entity).unwrap();
    assert_eq!((torch.handle, torch.brightness, torch.wick.soot), (7, 0.25, 9));

    assert!(edit::<Torch>(&mut world, entity, "glow", "bright").is_err());
    assert_eq!(world.get::<Torch>(entity).unwrap().brightness, 0.25);
}

#[test]
fn an_edit_that_would_reset_a_nested_skipped_field_is_refused() {
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    struct Candle {
        lit: bool,
        wick: Wick,
    }
    let mut world = World::new();
    let [sooty, clean] = [9, 0].map(|soot| world.spawn(Candle { lit: false, wick: Wick { length: 2, soot } }));
    let longer = || rift::scene::Table::from_iter([("length", 3)]);

    assert!(matches!(edit::<Candle>(&mut world, sooty, "wick", longer()), Err(FaultKind::Lossy(Some("wick")))));
    edit::<Candle>(&mut world, sooty, "lit", true).unwrap();
    edit::<Candle>(&mut world, clean, "wick", longer()).unwrap();
    assert!(world.get::<Candle>(sooty) == Some(&Candle { lit: true, wick: Wick { length: 2, soot: 9 } }));
    assert_eq!(world.get::<Candle>(clean).unwrap().wick.length, 3);
}

#[test]
fn a_field_that_deserialize_works_out_follows_the_edit() {
    #[derive(Deserialize)]
    struct Side {
        side: i32,
    }
    #[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
    #[component(serializable)]
    #[serde(from = "Side")]
    struct Square {
        side: i32,
        #[serde(skip)]
        area: i32,
    }
    impl From<Side> for Square {
        fn from(Side { side }: Side) -> Self {
            Self { side, area: side * side }
        }
    }
    let mut world = World::new();
    let entity = world.spawn(Square::from(Side { side: 2 }));
    edit::<Square>(&mut world, entity, "side", 5).unwrap();
    assert_eq!(world.get::<Square>(entity).unwrap().area, 25);
}

#[test]
fn a_packed_struct_is_edited_whole() {
    #[derive(Component, Clone, Copy, Serialize, Deserialize)]
    #[component(serializable)]
    #[repr(C, packed)]
    struct Header {
        tag: u8,
        size: u32,
    }
    let mut world = World::new();
    let entity = world.spawn(Header { tag: 1, size: 2 });
    edit::<Header>(&mut world, entity, "size", 3).unwrap();
    let Header { tag, size } = *world.get::<Header>(entity).unwrap();
    assert_eq!((tag, size), (1, 3));
}

#[test]
fn a_type_that_is_no_struct_has_a_shape() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(serializable)]
    enum Tide {
        Ebb,
        Flood,
    }
    assert_eq!(Reflected(TypeInfo::component::<Tide>()).shape().unwrap(), ValueShape::Choice(&["Ebb", "Flood"]));
}
