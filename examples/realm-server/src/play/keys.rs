//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use rift::kit::Tile;

use crate::protocol::{LONGEST_LINE, Order, Say};
use crate::sight::Sight;
use crate::text;

pub const HELP: &str = "arrows walk   a attack   g get loot   s stop   enter chat   q quit";

/// How far ahead of the character an arrow sends it. With one tile, a held key would pause on every other tick.
const STRIDE: i32 = 2;

#[derive(Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Say(Say),
    Quit,
}

#[derive(Default)]
pub struct Keys {
    /// The line that is being typed, while the keys go to the chat.
    pub draft: Option<String>,
}

impl Keys {
    pub fn press(&mut self, key: KeyEvent, sight: Sight) -> Option<Action> {
        // In raw mode, Ctrl-C is a key like any other.
        if key.modifiers == KeyModifiers::CONTROL {
            return (key.code == KeyCode::Char('c')).then_some(Action::Quit);
        }
        match (&mut self.draft, key.code) {
            (None, KeyCode::Char('q')) => return Some(Action::Quit),
            (None, KeyCode::Enter) => self.draft = Some(String::new()),
            (None, code) => return order_for(code, sight).map(Action::Order),
            (Some(_), KeyCode::Enter) => {
                return self.draft.take().filter(|line| !line.trim().is_empty()).map(Say).map(Action::Say);
            }
            (Some(_), KeyCode::Esc) => self.draft = None,
            (Some(draft), KeyCode::Backspace) => _ = draft.pop(),
            (Some(draft), KeyCode::Char(typed)) if !text::is_control(typed) && draft.chars().count() < LONGEST_LINE => {
                draft.push(typed);
            }
            (Some(_), _) => {}
        }
        None
    }
}

fn order_for(code: KeyCode, sight: Sight) -> Option<Order> {
    let (_, here) = sight.character()?;
    let walk = |x: i32, y: i32| {
        let goal = Tile::new(here.x.saturating_add(x * STRIDE), here.y.saturating_add(y * STRIDE));
        Some(Order::Walk(sight.clamp(goal)))
    };
    match code {
        KeyCode::Left => walk(-1, 0),
        KeyCode::Right => walk(1, 0),
        KeyCode::Up => walk(0, -1),
        KeyCode::Down => walk(0, 1),
        KeyCode::Char('s') => walk(0, 0),
        KeyCode::Char('a') => sight.nearest_monster().map(|(monster, _)| Order::Attack(monster)),
        KeyCode::Char('g') => sight.nearest_loot().map(Order::Walk),
        _ => None,
    }
}
