//! What the loop and the server report through the `metrics` crate.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use metrics::{Counter, Gauge, Histogram, Key, KeyName, Metadata, SharedString, Unit, with_local_recorder};
use rift::journal::Journal;
use rift::prelude::*;

/// Every number that one series was given.
#[derive(Default)]
struct Series(Mutex<Vec<f64>>);

impl metrics::HistogramFn for Series {
    fn record(&self, value: f64) {
        self.0.lock().unwrap().push(value);
    }
}

impl metrics::CounterFn for Series {
    fn increment(&self, value: u64) {
        self.0.lock().unwrap().push(value as f64);
    }
    fn absolute(&self, _: u64) {
        panic!("a counter that is set would undo what the program adds to it");
    }
}

impl metrics::GaugeFn for Series {
    fn set(&self, value: f64) {
        self.0.lock().unwrap().push(value);
    }
    fn increment(&self, _: f64) {
        panic!("gauges are set");
    }
    fn decrement(&self, _: f64) {
        panic!("gauges are set");
    }
}

#[derive(Default)]
struct Recorder(Mutex<BTreeMap<String, Arc<Series>>>);

impl Recorder {
    fn series(&self, key: &Key) -> Arc<Series> {
        let name = key.labels().fold(key.name().to_owned(), |name, it| format!("{name} {}={}", it.key(), it.value()));
        self.0.lock().unwrap().entry(name).or_default().clone()
    }

    #[track_caller]
    fn values(&self, name: &str) -> Vec<f64> {
        self.0.lock().unwrap()[name].0.lock().unwrap().clone()
    }

    #[track_caller]
    fn sum(&self, name: &str) -> f64 {
        self.values(name).iter().sum()
    }
}

impl metrics::Recorder for Recorder {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn register_counter(&self, key: &Key, _: &Metadata<'_>) -> Counter {
        Counter::from_arc(self.series(key))
    }
    fn register_gauge(&self, key: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::from_arc(self.series(key))
    }
    fn register_histogram(&self, key: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::from_arc(self.series(key))
    }
}

#[rift::component]
struct Seed;

system! { Sow { run { commands.spawn(Seed); } } }
game_loop! { Game { main(Sow) } }

#[test]
fn each_tick_reports_to_the_recorder_of_the_moment() {
    let (first, second, mut world) = (Recorder::default(), Recorder::default(), World::new());
    Game::tick(&mut world).unwrap();
    for recorder in [&first, &second, &first] {
        with_local_recorder(recorder, || Game::tick(&mut world)).unwrap();
    }
    assert_eq!(first.values("rift_entities game_loop=Game"), [2.0, 4.0]);
    assert_eq!(second.values("rift_entities game_loop=Game"), [3.0]);
    assert_eq!(first.values("rift_tick_seconds game_loop=Game").len(), 2);
    assert_eq!(first.sum("rift_late_ticks_total game_loop=Game"), 0.0);
}

#[test]
fn all_ticks_of_a_frame_but_the_last_are_late_and_so_are_the_dropped() {
    for (due, late, ran) in [(1, 0.0, 1), (3, 2.0, 3), (25, 24.0, 10)] {
        let recorder = Recorder::default();
        with_local_recorder(&recorder, || Game::frame(&mut World::new(), due * Game::TICK)).unwrap();
        assert_eq!(recorder.sum("rift_late_ticks_total game_loop=Game"), late);
        assert_eq!(recorder.values("rift_tick_seconds game_loop=Game").len(), ran);
    }
}

#[test]
fn a_slow_tick_makes_the_next_ones_of_a_run_late() {
    system! {
        Stall {
            run {
                if time.tick == 0 {
                    std::thread::sleep(Duration::from_millis(4));
                } else {
                    commands.stop();
                }
            }
        }
    }
    game_loop! { Slow { tick = Duration::from_millis(1) main(Stall) } }
    for run in [Slow::run, |world: &mut World| Slow::run_with(world, |_| Ok(()))] {
        let recorder = Recorder::default();
        with_local_recorder(&recorder, || run(&mut World::new())).unwrap();
        assert!(recorder.values("rift_tick_seconds game_loop=Slow")[0] >= 0.004);
        // If the first frame came late itself, it ran both ticks, and counted one.
        assert!(recorder.sum("rift_late_ticks_total game_loop=Slow") >= 1.0);
    }
}

#[test]
fn a_replay_reports_nothing() {
    let (folder, recorder) = (tempfile::tempdir().unwrap(), Recorder::default());
    with_local_recorder(&recorder, || {
        for _ in 0..3 {
            let (mut journal, mut world) = (Journal::open(folder.path().join("game.db")).unwrap(), World::new());
            journal.recover::<Game>(&mut world).unwrap();
            journal.tick::<Game>(&mut world).unwrap();
        }
    });
    assert_eq!(recorder.values("rift_entities game_loop=Game"), [1.0, 2.0, 3.0]);
}

#[cfg(feature = "net")]
#[test]
fn a_server_reports_its_clients_and_their_bytes() {
    use rift::net::{Client, Server, replicate};
    replicate! { Field { public(Seed) } }

    let (recorder, mut world, mut server) = (Recorder::default(), World::new(), Server::<Field>::new());
    let [stays, leaves] = [(); 2].map(|()| server.connect(&mut world));
    with_local_recorder(&recorder, || server.update(&mut world)).unwrap();

    let sent: usize = std::iter::from_fn(|| server.take(stays)).map(|message| message.len()).sum();
    let hello = Client::<Field>::new().take().unwrap();
    server.receive(&mut world, stays, &hello).unwrap();
    server.disconnect(&mut world, leaves);
    (0..2).for_each(|_| with_local_recorder(&recorder, || server.update(&mut world)).unwrap());

    assert_eq!(recorder.values("rift_clients protocol=Field"), [2.0, 1.0, 1.0]);
    assert_eq!(recorder.values("rift_sent_bytes_total protocol=Field"), [0.0, sent as f64, 0.0]);
    assert_eq!(recorder.values("rift_received_bytes_total protocol=Field"), [0.0, hello.len() as f64, 0.0]);
}
