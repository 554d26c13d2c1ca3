use egui::accesskit::Role;
use egui::{Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, Node};
use rift::prelude::*;
use rift_inspect::Inspector;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
#[component(serializable, category = "Weather")]
pub struct Wind {
    #[property(range = 0.0..=2.0)]
    pub strength: f32,
    pub travelled: f32,
    #[property(hidden)]
    pub secret: u32,
    #[serde(skip)]
    pub sound: u32,
}

impl Wind {
    pub fn of(strength: f32) -> Self {
        Self { strength, ..Self::default() }
    }
}

system! {
    pub Blow(mut Wind) {
        run { (wind) -> wind.travelled += wind.strength * rng.range(0.5..1.0); }
    }
}

game_loop! { pub Game { main(Blow) } }

pub struct Host {
    world: World,
    inspector: Inspector,
}

/// A host whose every frame is one tick long.
pub struct Panel(pub Harness<'static, Host>);

impl Panel {
    pub fn paused(world: World) -> Self {
        Self::paused_with::<Game>(world, Inspector::new())
    }

    pub fn paused_with<L: GameLoop>(mut world: World, mut inspector: Inspector) -> Self {
        L::start(&mut world).unwrap();
        inspector.set_paused(true);
        let each_frame = |ui: &mut egui::Ui, Host { world, inspector }: &mut Host| {
            if inspector.frame::<L>(world, L::TICK).is_err() {
                assert!(inspector.is_paused());
            }
            inspector.show(ui, world);
        };
        Self(Harness::builder().with_size([480.0, 1200.0]).build_ui_state(each_frame, Host { world, inspector }))
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.0.state_mut().world
    }

    pub fn inspector(&mut self) -> &mut Inspector {
        &mut self.0.state_mut().inspector
    }

    pub fn settle(&mut self) {
        self.0.run_steps(3);
    }

    pub fn play(&mut self, ticks: usize) {
        self.inspector().set_paused(false);
        self.0.run_steps(ticks);
        self.inspector().set_paused(true);
        self.settle();
    }

    pub fn select(&mut self, entity: Entity) {
        self.inspector().select(Some(entity));
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    pub fn widget<'a>(&'a self, role: Role, name: &'a str) -> Node<'a> {
        self.0.get_by_role_and_label(role, name)
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    pub fn click_on(&mut self, role: Role, name: &str) {
        self.widget(role, name).click();
        self.settle();
    }

    /// Presses a slider in its middle, and lets go at this share of its length.
    pub fn drag(&mut self, name: &str, share: f32) {
        let rail = self.widget(Role::Slider, name).rect();
        let end = Pos2::new(rail.left() + share * rail.width(), rail.center().y);
        self.0.hover_at(rail.center());
        self.0.drag_at(rail.center());
        self.0.hover_at(end);
        self.0.drop_at(end);
        self.settle();
    }

    /// Replaces what a box holds, and presses Enter.
    pub fn enter(&mut self, role: Role, name: &str, text: &str) {
        self.widget(role, name).focus();
        self.settle();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        if text.is_empty() {
            self.0.key_press(Key::Backspace);
        }
        self.0.key_press(Key::Enter);
        self.settle();
    }

    pub fn search(&mut self, text: &str) {
        self.enter(Role::TextInput, "Search", text);
    }
}

pub fn named(world: &mut World, name: &str, bundle: impl Bundle) -> Entity {
    let entity = world.spawn(bundle);
    world.set_name(entity, name).unwrap();
    entity
}

/// A paused panel with one selected entity.
pub fn showing(bundle: impl Bundle) -> (Panel, Entity) {
    let mut world = World::new();
    let entity = named(&mut world, "subject", bundle);
    let mut panel = Panel::paused(world);
    panel.select(entity);
    (panel, entity)
}
