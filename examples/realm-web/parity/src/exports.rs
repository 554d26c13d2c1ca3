//! What the test calls in the module.

use std::time::Duration;

use rift::prelude::*;
use wasm_bindgen::prelude::*;

use crate::Game;

#[wasm_bindgen]
pub struct Session(World);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: u64) -> Self {
        Self(crate::new_world(seed))
    }

    pub fn load(save: &[u8]) -> Result<Self, JsError> {
        let mut world = World::new();
        world.load(save)?;
        Ok(Self(world))
    }

    pub fn save(&self) -> Result<Vec<u8>, JsError> {
        let mut save = Vec::new();
        self.0.save(&mut save)?;
        Ok(save)
    }

    pub fn play(&mut self, ticks: u32) -> Result<String, JsError> {
        Ok(crate::play(&mut self.0, ticks)?)
    }

    /// Runs one frame of this length, and gives its profile.
    pub fn profile(&mut self, milliseconds: u32) -> Result<Option<String>, JsError> {
        self.0.start_profiling();
        Game::frame(&mut self.0, Duration::from_millis(milliseconds.into()))?;
        Ok(self.0.stop_profiling().map(|profile| profile.to_string()))
    }

    /// Makes each call that needs a clock or a file, and gives the errors.
    pub fn ask_for_too_much(&mut self) -> Vec<String> {
        let world = &mut self.0;
        let outcomes = [
            Game::run(world),
            Game::run_with(world, |_| Ok(())),
            world.save_to_path("game.save"),
            world.load_from_path("game.save"),
        ];
        outcomes.into_iter().filter_map(Result::err).map(|error| error.to_string()).collect()
    }
}
