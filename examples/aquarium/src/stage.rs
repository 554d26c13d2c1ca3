//! Where things are drawn: between their last two ticks.

use rift::kit::*;
use rift::prelude::*;

/// Where the entity was before this tick.
#[rift::component]
pub struct Previous(#[property(hint = "readonly")] Vec2);

/// What an entity needs to move and to be drawn.
pub fn placed(position: Vec2, velocity: Vec2) -> impl Bundle {
    (Motion { position, velocity }, Transform::at(position.extend(0.0)), Previous(position))
}

/// One frame's picture. `render` may write it because it is transient: no snapshot or checksum holds it.
#[rift::resource(transient, default)]
#[derive(Default)]
pub struct Stage {
    pub seconds: f32,
    pub places: Vec<(Entity, Vec2)>,
}

impl Stage {
    pub fn nearest(&self, point: Vec2) -> Option<Entity> {
        self.places.iter().min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))).map(|&(entity, _)| entity)
    }
}

system! {
    pub Remember(mut Previous, Transform) {
        run { (previous, transform) -> previous.0 = transform.position.truncate(); }
    }

    pub Interpolate {
        uses { stage: mut Stage, things: view(Entity, Previous, Transform) }
        run {
            stage.seconds = time.elapsed as f32 + time.alpha * time.delta;
            stage.places.clear();
            for (thing, previous, transform) in things.iter() {
                stage.places.push((thing, previous.0.lerp(transform.position.truncate(), time.alpha)));
            }
        }
    }
}
