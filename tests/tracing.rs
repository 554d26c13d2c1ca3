//! In a process of its own, because `tracing` caches across threads whether anyone listens.

use rift::prelude::*;

#[test]
fn each_system_gets_a_tracing_span() {
    use std::sync::{Arc, Mutex};

    use tracing::span::{Attributes, Id, Record};

    struct Spans(Arc<Mutex<Vec<String>>>);
    impl tracing::Subscriber for Spans {
        fn enabled(&self, _: &tracing::Metadata<'_>) -> bool {
            true
        }
        fn new_span(&self, span: &Attributes<'_>) -> Id {
            self.0.lock().unwrap().push(span.values().to_string());
            Id::from_u64(1)
        }
        fn record(&self, _: &Id, _: &Record<'_>) {}
        fn record_follows_from(&self, _: &Id, _: &Id) {}
        fn event(&self, _: &tracing::Event<'_>) {}
        fn enter(&self, _: &Id) {}
        fn exit(&self, _: &Id) {}
    }
    system! { Traced { name = "traced" run {} } }
    game_loop! { Game { main(Traced) } }
    let spans = Arc::default();
    tracing::subscriber::with_default(Spans(Arc::clone(&spans)), || Game::tick(&mut World::new())).unwrap();
    let spans = spans.lock().unwrap();
    assert!(matches!(&spans[..], [tick, system] if tick.contains("Game") && system.contains("traced")), "{spans:?}");
}
