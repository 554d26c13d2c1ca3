//! Text for people, which the console, the command and the inspector share.

use rift_core::__private::{TimerEffect, TimerWait};

/// Escapes whatever would steer a terminal, break a line, or reverse the direction of the text around it.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            out.extend(letter.escape_default());
        } else {
            out.push(letter);
        }
    }
    out
}

/// As in "remove Poisoned in 3 ticks".
pub fn timer_in_words(wait: TimerWait, effect: &TimerEffect) -> String {
    let effect = match effect {
        TimerEffect::Despawn => "despawn".to_owned(),
        TimerEffect::Remove(ty) => format!("remove {}", ty.0.name()),
        TimerEffect::Add(types) => format!("add {}", types.iter().map(|ty| ty.0.name()).collect::<Vec<_>>().join(", ")),
    };
    match wait {
        TimerWait::Ticks(1) => format!("{effect} in 1 tick"),
        TimerWait::Ticks(ticks) => format!("{effect} in {ticks} ticks"),
        TimerWait::Time(time) => format!("{effect} in {time:?}"),
    }
}
