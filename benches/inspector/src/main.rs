//! What the inspector costs a frame at 100,000 entities: `frame`, `show` and egui's tessellation, with no GPU.

use std::hint::black_box;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, RawInput, Rect, pos2};
use rift::prelude::*;
use rift_inspect::Inspector;
use serde::{Deserialize, Serialize};

const FAMILIES: usize = 10_000;
const FAMILY_SIZE: usize = 10;
const FRAMES: usize = 600;
/// Tab passes Play, Step, the rewind slider and the three pages.
const TABS_TO_SEARCH: usize = 7;

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(serializable)]
struct Body {
    position: [f32; 3],
    velocity: [f32; 3],
    #[property(range = 0.0..=10.0)]
    mass: f32,
}

system! {
    Move(mut Body) {
        run { (body) -> body.position = [0, 1, 2].map(|axis| body.position[axis] + body.velocity[axis] * time.delta); }
    }
}

game_loop! { Game { main(Move) } }

struct Host {
    egui: Context,
    world: World,
    inspector: Inspector,
    frames: u32,
}

impl Host {
    /// One entity in ten has a name. The other nine are its children, or else roots as well.
    fn new(nested: bool) -> rift::Result<Self> {
        let (mut world, mut inspector) = (World::new(), Inspector::new());
        let body =
            |place| Body { position: [place as f32; 3], velocity: [0.3; 3], mass: (place % 1000) as f32 / 100.0 };
        let all = world.spawn_batch((0..FAMILIES * FAMILY_SIZE).map(body));
        for (number, family) in all.chunks(FAMILY_SIZE).enumerate() {
            world.set_name(family[0], &format!("family_{number}"))?;
            family[1..].iter().filter(|_| nested).try_for_each(|&child| world.set_parent(child, family[0]))?;
        }
        inspector.select(Some(all[all.len() / 2 + 1]));
        let mut host = Self { egui: Context::default(), world, inspector, frames: 0 };
        // This fills the history, so that new snapshots reuse old ones.
        (0..100).for_each(|_| _ = host.frame(Vec::new()));
        Ok(host)
    }

    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(400.0, 1000.0)));
        let input = RawInput { screen_rect, time: Some(f64::from(self.frames) / 60.0), events, ..RawInput::default() };
        let start = Instant::now();
        self.inspector.frame::<Game>(&mut self.world, Game::TICK).expect("`Move` cannot fail");
        let mut output = self.egui.run_ui(input, |ui| self.inspector.show(ui, &mut self.world));
        black_box(self.egui.tessellate(std::mem::take(&mut output.shapes), 1.0));
        let time = start.elapsed();
        output.drop_without_applying_deltas();
        time
    }

    fn type_search(&mut self, text: &str) {
        for pressed in [true, false].repeat(TABS_TO_SEARCH) {
            let (key, modifiers) = (Key::Tab, Modifiers::NONE);
            self.frame(vec![Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }]);
        }
        assert!(self.egui.text_edit_focused(), "Tab should have reached the search box");
        self.frame(vec![Event::Text(text.to_owned())]);
    }
}

fn main() -> rift::Result<()> {
    let cases = [
        ("paused, 100,000 roots", false, true, ""),
        ("paused, 10,000 families", true, true, ""),
        ("paused, searching a field", true, true, "body.mass > 9"),
        ("paused, sorting all by a field", true, true, "entities order by body.mass"),
        ("paused, searching a mistyped field", true, true, "body.mas > 9"),
        ("running, 100,000 roots", false, false, ""),
        ("running, 10,000 families", true, false, ""),
    ];
    println!("| A frame at 100,000 entities | Median | 99th percentile | Longest |\n|---|---|---|---|");
    for (name, nested, paused, search) in cases {
        let mut host = Host::new(nested)?;
        host.inspector.set_paused(paused);
        if !search.is_empty() {
            host.type_search(search);
        }
        let mut times: Vec<Duration> = (0..FRAMES).map(|_| host.frame(Vec::new())).collect();
        times.sort();
        let [median, high, longest] = [FRAMES / 2, FRAMES * 99 / 100, FRAMES - 1].map(|place| times[place]);
        println!("| {name} | {median:.2?} | {high:.2?} | {longest:.2?} |");
    }
    Ok(())
}
