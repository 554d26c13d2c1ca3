//! Finding a value that a type accepts, when it refuses the first one that is made up for it.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::{Table, Value};

/// A type that refuses this many is taken to refuse all.
const MOST_TRIES: usize = 2_000;

/// Text for the types that parse theirs: addresses, numbers, versions, ids, times and links.
const TEXTS: [&str; 10] = [
    "0.0.0.0",
    "0.0.0.0:1",
    "::",
    "[::]:1",
    "1",
    "1.0.0",
    "00000000-0000-0000-0000-000000000000",
    "2000-01-01",
    "2000-01-01T00:00:00Z",
    "a://a",
];

/// The choices that a tracer makes.
#[derive(Clone)]
pub struct Recipe {
    /// Which variant of an enum to make up.
    pub variant: usize,
    /// What to give where the type does not say what it wants. A string also serves where it asks for one.
    pub sample: Value,
    /// Whether to leave options and lists empty, and to ask for the compact forms, in which an address is only numbers.
    pub is_terse: bool,
}

/// What a type has said that it lacks.
#[derive(Clone, Copy)]
pub enum Hint {
    Field(&'static str),
    Variants(&'static [&'static str]),
}

thread_local! {
    /// An untagged enum swallows the errors of its variants, so they are noted as they are made. Absent but in a search.
    static HINTS: RefCell<Option<Vec<Hint>>> = const { RefCell::new(None) };
}

pub fn note(hint: Hint) {
    // A value may be read while its thread ends, and then no search is under way.
    _ = HINTS.try_with(|hints| hints.borrow_mut().iter_mut().for_each(|hints| hints.push(hint)));
}

impl Recipe {
    pub const PLAIN: Self = Self { variant: 0, sample: Value::None, is_terse: false };

    /// The same samples, in the forms that a file has.
    pub fn for_shape(&self, variant: usize) -> Self {
        Self { variant, sample: self.sample.clone(), is_terse: false }
    }

    /// The first that `is_accepted`, or else the plain one. Tables grow by the fields that the type asks for.
    pub fn find(is_accepted: &dyn Fn(&Self) -> bool) -> Self {
        if is_accepted(&Self::PLAIN) {
            return Self::PLAIN;
        }
        let mut samples: VecDeque<Value> = simple_values().into_iter().chain(TEXTS.map(Value::from)).collect();
        for _ in 0..MOST_TRIES {
            let Some(sample) = samples.pop_front() else { break };
            HINTS.set(Some(Vec::new()));
            let mut recipes =
                [false, true].map(|is_terse| Self { variant: 0, sample: sample.clone(), is_terse }).into_iter();
            let (found, hints) = (recipes.find(is_accepted), HINTS.take().unwrap_or_default());
            if let Some(recipe) = found {
                return recipe;
            }
            for next in hints.into_iter().flat_map(|hint| improved(&sample, hint)) {
                if samples.len() < MOST_TRIES && !samples.contains(&next) {
                    samples.push_back(next);
                }
            }
        }
        Self::PLAIN
    }
}

/// Stands where the name of a variant may be wanted, until the type has said which it knows.
const WORD: &str = "a";

fn simple_values() -> [Value; 9] {
    let ones = |count| Value::Array(vec![Value::Integer(1); count].into());
    [1.into(), WORD.into(), false.into(), Table::new().into(), ones(0), ones(2), ones(3), ones(4), Value::None]
}

fn improved(sample: &Value, hint: Hint) -> Vec<Value> {
    match (hint, sample) {
        (Hint::Field(name), Value::Table(table)) if table.get(name).is_none() => {
            simple_values().map(|value| Table::from_iter([(name, value)]).over(table).into()).into()
        }
        (Hint::Field(_), _) => Vec::new(),
        (Hint::Variants(names), _) => {
            let with = |name: &&str| {
                sample.map_leaves(&mut |leaf| if leaf.as_str() == Some(WORD) { (*name).into() } else { leaf.clone() })
            };
            names.iter().map(with).filter(|next| next != sample).collect()
        }
    }
}
