//! Sparks that live for 5 to 24 ticks, 2,000 new ones a tick. One in 16 wears a marker for a single tick.

use rift::prelude::*;

use crate::rift::loop_case;
use crate::shared::*;

const BORN_EACH_TICK: u32 = 2_000;

#[derive(Component)]
struct Spark {
    number: u32,
    ticks_left: u32,
}

#[derive(Component)]
struct Place(Vec3);

#[derive(Component)]
struct Drift(Vec3);

#[derive(Component)]
struct Flashing;

fn newborn(tick: u32) -> impl ExactSizeIterator<Item = (Spark, Place, Drift)> {
    (tick * BORN_EACH_TICK..(tick + 1) * BORN_EACH_TICK).map(|number| {
        (Spark { number, ticks_left: 5 + hash(number, 1) % 20 }, Place([0.0; 3]), Drift(vec3(number as usize, 2)))
    })
}

fn flashes(spark: &Spark) -> bool {
    hash(spark.number, spark.ticks_left).is_multiple_of(16)
}

fn flare(drift: &mut Drift) {
    drift.0[1] += 1.0;
}

fn sum<'a>(sparks: impl IntoIterator<Item = (&'a Spark, &'a Place)>) -> u64 {
    let mut sum = Sum::default();
    sparks.into_iter().for_each(|(spark, place)| sum.row(place.0.map(f32::to_bits).into_iter().chain([spark.number])));
    sum.0
}

system! {
    Emit {
        run { newborn(time.tick as u32).for_each(|spark| _ = commands.spawn(spark)); }
    }

    Fly(mut Place, Drift) {
        run { (place, drift) -> translate(&mut place.0, &drift.0); }
    }

    Flare(mut Drift, Flashing) {
        run { (drift) ->
            flare(drift);
            entity.remove::<Flashing>();
        }
    }

    Fade(mut Spark) {
        run { (spark) ->
            spark.ticks_left -= 1;
            if spark.ticks_left == 0 {
                entity.despawn();
            } else if flashes(spark) {
                entity.add(Flashing);
            }
        }
    }
}

game_loop! {
    Sparks { main(Emit, Fly, Flare, Fade) }
}

/// Ids in a `Vec` are quicker for hecs than its `CommandBuffer`.
fn hecs_tick((world, marked, dead): &mut (hecs::World, Vec<hecs::Entity>, Vec<hecs::Entity>), tick: u32) {
    world.spawn_batch(newborn(tick));
    world.query_mut::<(&mut Place, &Drift)>().into_iter().for_each(|(place, drift)| translate(&mut place.0, &drift.0));
    world.query_mut::<hecs::With<(hecs::Entity, &mut Drift), &Flashing>>().into_iter().for_each(|(entity, drift)| {
        flare(drift);
        marked.push(entity);
    });
    marked.drain(..).for_each(|entity| _ = world.remove_one::<Flashing>(entity));
    world.query_mut::<(hecs::Entity, &mut Spark)>().into_iter().for_each(|(entity, spark)| {
        spark.ticks_left -= 1;
        if spark.ticks_left == 0 {
            dead.push(entity);
        } else if flashes(spark) {
            marked.push(entity);
        }
    });
    dead.drain(..).for_each(|entity| world.despawn(entity).unwrap());
    marked.drain(..).for_each(|entity| world.insert_one(entity, Flashing).unwrap());
}

pub fn cases(column: &str) -> Vec<Case> {
    match column {
        "rift" => vec![loop_case::<Sparks>(World::new(), |world| sum(world.query::<(&Spark, &Place)>()))],
        "hecs" => {
            vec![case("functions", Default::default(), hecs_tick, |state| sum(state.0.query_mut::<(&Spark, &Place)>()))]
        }
        _ => vec![],
    }
}
