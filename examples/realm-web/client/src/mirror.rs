//! The class that the page's scripts call. What it tells them crosses as JSON.

use rift::kit::Tile;
use rift::net::{Client, NetError};
use rift::prelude::*;
use wasm_bindgen::prelude::*;

use crate::news::{self, News};
use crate::protocol::{Order, Realm, Say};
use crate::scene::Scene;
use crate::sight::Sight;

/// The client's end of one connection.
#[wasm_bindgen]
#[derive(Default)]
pub struct Mirror {
    client: Client<Realm>,
    world: World,
}

#[wasm_bindgen]
impl Mirror {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies a message from the server, and gives the list of [`News`] in it. After an error, drop the connection.
    pub fn receive(&mut self, message: &[u8]) -> Result<String, JsError> {
        let news = match self.client.receive(&mut self.world, message) {
            Ok(()) => news::take(&mut self.world)?,
            Err(NetError::Refused { reason, .. }) => vec![News::Refused { reason }],
            Err(error) => return Err(error.into()),
        };
        Ok(serde_json::to_string(&news)?)
    }

    /// The next message for the server.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        self.client.take()
    }

    /// The [`Scene`], or `null`.
    pub fn scene(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&Scene::of(&self.world))?)
    }

    /// The server's tick at its last news.
    pub fn tick(&self) -> f64 {
        self.client.server_tick() as f64
    }

    pub fn walk(&mut self, x: i32, y: i32) {
        self.client.send(Order::Walk(Sight(&self.world).clamp(Tile::new(x, y))));
    }

    /// Takes an id from the scene, as JSON. It does nothing if that creature has gone out of sight since.
    pub fn attack(&mut self, id: &str) -> Result<(), JsError> {
        if let Some(target) = self.world.by_id(serde_json::from_str(id)?) {
            self.client.send(Order::Attack(target));
        }
        Ok(())
    }

    pub fn say(&mut self, line: String) {
        self.client.send(Say(line));
    }

    /// Sends an order that the server must refuse, and so answer. A script can neither send pings nor see them, so it has
    /// no other way to tell a quiet place from a dead connection.
    pub fn probe(&mut self) {
        self.client.send(Order::Walk(Tile::new(-1, -1)));
    }
}
