//! The systems of the loop, with what they touch and their times.

use std::any::TypeId;
use std::collections::HashMap;
use std::time::Duration;

use egui::collapsing_header::CollapsingState;
use egui::{Align, Label, Layout, RichText, Ui};
use rift::{GameLoop, Schedule, ScheduledSystem, SystemProfile, World};

/// Times are averaged over this many seconds, so that they stand still for long enough to read.
const WINDOW_SECONDS: f64 = 0.5;

#[derive(Default)]
pub struct SchedulePage {
    schedule: Option<(TypeId, Schedule)>,
    /// By a system's name and listing.
    timings: HashMap<(String, u32), Timing>,
    was_shown: bool,
    /// Profiling that the host started is the host's to stop.
    started_profiling: bool,
}

#[derive(Default)]
struct Timing {
    /// The profile's totals when the window began: runs, time and entities.
    before: (u64, Duration, u64),
    window_ends: f64,
    time: Duration,
    entities: u64,
}

impl Timing {
    fn update(&mut self, totals: &SystemProfile, now: f64) {
        if totals.runs < self.before.0 || totals.time < self.before.1 || totals.entities < self.before.2 {
            *self = Self::default();
        }
        let (runs, time, entities) = self.before;
        if totals.runs > runs && now >= self.window_ends {
            *self = Self {
                before: (totals.runs, totals.time, totals.entities),
                window_ends: now + WINDOW_SECONDS,
                time: (totals.time - time).div_f64((totals.runs - runs) as f64),
                entities: (totals.entities - entities) / (totals.runs - runs),
            };
        }
    }
}

impl SchedulePage {
    /// Notes which loop is about to run, and times it only while someone is looking.
    pub fn follow<L: GameLoop>(&mut self, world: &mut World) {
        if self.schedule.as_ref().is_none_or(|(known, _)| *known != TypeId::of::<L>()) {
            self.schedule = Some((TypeId::of::<L>(), L::describe()));
            self.timings.clear();
        }
        let is_wanted = std::mem::take(&mut self.was_shown);
        if is_wanted && world.profile().is_none() {
            world.start_profiling();
            self.started_profiling = true;
            self.timings.clear();
        } else if !is_wanted && std::mem::take(&mut self.started_profiling) {
            world.stop_profiling();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        self.was_shown = true;
        let Some((_, schedule)) = &self.schedule else {
            ui.weak("No loop has run. Call `Inspector::frame` in place of the loop's own `frame`.");
            return;
        };
        let profiles = world.profile().map_or(&[][..], |profile| profile.systems());
        for totals in profiles.iter().filter(|totals| totals.loop_name == schedule.name()) {
            let timing = self.timings.entry((totals.name.clone(), totals.listing)).or_default();
            timing.update(totals, ui.input(|input| input.time));
        }

        let (mut phase, mut listed) = ("", HashMap::<&str, u32>::new());
        for (place, system) in schedule.systems().iter().enumerate() {
            if std::mem::replace(&mut phase, system.phase) != system.phase {
                ui.add_space(4.0);
                ui.label(RichText::new(phase).color(ui.visuals().hyperlink_color));
            }
            let listing = *listed.entry(&system.name).and_modify(|listing| *listing += 1).or_default();
            ui.push_id(place, |ui| show_system(ui, system, self.timings.get(&(system.name.clone(), listing))));
        }
    }
}

fn show_system(ui: &mut Ui, system: &ScheduledSystem, timing: Option<&Timing>) {
    let header = CollapsingState::load_with_default_open(ui.ctx(), ui.make_persistent_id("system"), true).show_header(
        ui,
        |ui| {
            ui.add_space(12.0 * system.depth as f32);
            let written = system.signature.iter().chain([&system.how]).cloned().collect::<Vec<_>>();
            ui.strong(&system.name).on_hover_text(written.join("\n"));
            let Some(timing) = timing else { return };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(ui.spacing().scroll.bar_width);
                ui.monospace(format!("{:.1?}", timing.time)).on_hover_text("The time of one run");
                if system.signature.is_some() {
                    ui.weak(format!("{} entities", timing.entities));
                }
            });
        },
    );
    header.body(|ui| {
        for (verb, names) in [("reads", &system.reads), ("writes", &system.writes)] {
            if !names.is_empty() {
                ui.add(Label::new(format!("{verb} {}", names.join(", "))).wrap());
            }
        }
    });
}
