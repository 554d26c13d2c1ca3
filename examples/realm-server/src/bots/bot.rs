//! How one bot plays.

use std::ops::Range;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rift::kit::Tile;

use super::tally::Tally;
use crate::Result;
use crate::combat::Targets;
use crate::loot::INVENTORY_SIZE;
use crate::movement::GIVE_UP_DISTANCE;
use crate::player::{News, Player};
use crate::protocol::Order;

// A bot keeps its own time. If it acted on the server's updates, each input would wait exactly one tick.
const MILLIS_BETWEEN_ORDERS: Range<u64> = 600..3000;
const MILLIS_BETWEEN_LINES: Range<u64> = 10_000..30_000;

const STROLL: i32 = 10;

pub struct Bot {
    pub name: String,
    pub player: Player,
    rng: Rng,
    next_order: Instant,
    next_line: Instant,
    /// When it said the line that has yet to come back.
    spoke: Option<Instant>,
}

impl Bot {
    pub fn new(name: String, player: Player, seed: u64) -> Self {
        let now = Instant::now();
        Self { name, player, rng: Rng::with_seed(seed), next_order: now, next_line: now, spoke: None }
    }

    /// Acts if it is time to, and takes the server's news.
    pub fn play(&mut self, tally: &mut Tally) -> Result<()> {
        let now = Instant::now();
        if now >= self.next_order {
            self.next_order = now + Duration::from_millis(self.rng.u64(MILLIS_BETWEEN_ORDERS));
            if let Some(order) = self.choose_order() {
                self.player.order(order);
                tally.orders += 1;
            }
        }
        if now >= self.next_line && self.player.sight().character().is_some() {
            self.next_line = now + Duration::from_millis(self.rng.u64(MILLIS_BETWEEN_LINES));
            tally.unanswered += u64::from(self.spoke.replace(now).is_some());
            self.player.say("Has anyone seen a goblin?");
        }
        for news in self.player.exchange()? {
            if matches!(news, News::Chat(chat) if chat.speaker == self.name) {
                tally.delays.extend(self.spoke.take().map(|spoke| spoke.elapsed()));
            }
        }
        Ok(())
    }

    /// It finishes its fight, then takes any loot, and else starts a fight or strolls.
    fn choose_order(&mut self) -> Option<Order> {
        let sight = self.player.sight();
        let (_, here) = sight.character().filter(|&(character, _)| sight.0.target::<Targets>(character).is_none())?;
        if let Some(loot) = sight.nearest_loot().filter(|_| sight.bag().len() < INVENTORY_SIZE) {
            return Some(Order::Walk(loot));
        }
        match sight.nearest_monster() {
            Some((monster, tile)) if here.distance(tile) < GIVE_UP_DISTANCE && self.rng.bool() => {
                Some(Order::Attack(monster))
            }
            _ => {
                let mut near = |centre: i32| centre.saturating_add(self.rng.i32(-STROLL..=STROLL));
                Some(Order::Walk(sight.clamp(Tile::new(near(here.x), near(here.y)))))
            }
        }
    }
}
