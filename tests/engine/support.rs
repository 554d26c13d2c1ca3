//! What several groups of tests use.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use rift::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
pub struct A(pub i32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
pub struct B(pub i32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(serializable)]
pub struct Mark;

/// What systems have noted, in order.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Log(pub Vec<String>);

impl Log {
    pub fn note(&mut self, what: impl ToString) {
        self.0.push(what.to_string());
    }
}

pub fn logged_world() -> World {
    let mut world = World::new();
    world.insert_resource(Log::default());
    world
}

/// Empties the log.
pub fn notes(world: &mut World) -> String {
    std::mem::take(&mut world.resource_mut::<Log>().unwrap().0).join(" ")
}

pub fn values_of_a(world: &World) -> Vec<i32> {
    world.query::<&A>().map(|a| a.0).collect()
}

pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The message that `work` panics with.
pub fn panic_of<R>(work: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).err().expect("it should panic");
    payload.downcast_ref::<String>().cloned().unwrap_or_else(|| payload.downcast_ref::<&str>().unwrap().to_string())
}

#[track_caller]
pub fn assert_fails<T>(result: rift::Result<T>, words: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should contain {words:?}");
}

/// Counts the [`Counted`] values that are alive.
#[derive(Clone, Default)]
pub struct Census(Arc<AtomicIsize>);

#[derive(Clone, Copy, PartialEq)]
pub enum Panics {
    Never,
    OnDrop,
    OnClone,
}

#[derive(Component)]
pub struct Counted(Census, Panics);

impl Census {
    pub fn value(&self, panics: Panics) -> Counted {
        self.0.fetch_add(1, Relaxed);
        Counted(self.clone(), panics)
    }

    pub fn alive(&self) -> isize {
        self.0.load(Relaxed)
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        assert!(self.1 != Panics::OnClone, "clone panics");
        self.0.value(self.1)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Relaxed);
        assert!(self.1 != Panics::OnDrop, "drop panics");
    }
}
