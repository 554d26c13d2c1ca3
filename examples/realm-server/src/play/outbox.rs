//! Pacing the player's inputs. A held key or a pasted text would else pass the server's limit and end the connection.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::game::Game;
use crate::protocol::{Order, Say};

const BETWEEN_ORDERS: Duration = Duration::from_millis(150);
/// The server takes one line a tick. The margin is for lines that the network brings closer together.
const BETWEEN_LINES: Duration = Game::TICK.saturating_add(Duration::from_millis(100));

pub struct Outbox {
    /// Only the newest order matters.
    pub order: Option<Order>,
    pub lines: VecDeque<Say>,
    next_order: Instant,
    next_line: Instant,
}

impl Outbox {
    pub fn new(now: Instant) -> Self {
        Self { order: None, lines: VecDeque::new(), next_order: now, next_line: now }
    }

    pub fn take_order(&mut self, now: Instant) -> Option<Order> {
        self.order.take_if(|_| now >= self.next_order).inspect(|_| self.next_order = now + BETWEEN_ORDERS)
    }

    pub fn take_line(&mut self, now: Instant) -> Option<Say> {
        self.lines.pop_front_if(|_| now >= self.next_line).inspect(|_| self.next_line = now + BETWEEN_LINES)
    }
}

#[cfg(test)]
mod tests {
    use rift::kit::Tile;

    use super::*;

    #[test]
    fn a_burst_is_spread_out_and_loses_no_line() {
        let start = Instant::now();
        let (mut outbox, mut orders, mut lines) = (Outbox::new(start), Vec::new(), Vec::new());
        outbox.lines.extend(["one", "two"].map(|line| Say(line.into())));
        for millis in 0..=700 {
            let now = start + Duration::from_millis(millis);
            outbox.order = Some(Order::Walk(Tile::new(millis as i32, 0)));
            orders.extend(outbox.take_order(now));
            lines.extend(outbox.take_line(now).map(|Say(line)| (millis, line)));
        }
        assert_eq!(orders, [0, 150, 300, 450, 600].map(|x| Order::Walk(Tile::new(x, 0))));
        assert_eq!(lines, [(0, "one".into()), (700, "two".into())]);
    }
}
