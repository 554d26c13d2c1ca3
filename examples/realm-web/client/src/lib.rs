//! The realm's client for browsers: the mirror and what is asked of it. The scripts in `page/` carry its messages and draw.

// The game's types and the protocol are the server's own files. They name each other as `crate::…`.
#[allow(dead_code, reason = "a client runs none of the rules")]
#[path = "../../../realm/combat.rs"]
mod combat;
#[allow(dead_code, reason = "a client runs none of the rules")]
#[path = "../../../realm/creatures.rs"]
mod creatures;
#[allow(dead_code, reason = "a client runs none of the rules")]
#[path = "../../../realm/death.rs"]
mod death;
#[allow(dead_code, reason = "a client runs none of the rules")]
#[path = "../../../realm/loot.rs"]
mod loot;
#[path = "../../../realm-server/src/protocol.rs"]
mod protocol;
#[allow(dead_code, reason = "some questions are the bots' alone")]
#[path = "../../../realm-server/src/sight.rs"]
mod sight;
#[path = "../../../realm-server/src/text.rs"]
mod text;

mod mirror;
mod news;
mod scene;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

/// Without a hook, all that a browser shows of a panic is the word "unreachable".
#[wasm_bindgen(start)]
fn show_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}
