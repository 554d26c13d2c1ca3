//! Laying out the screen. The server is not trusted to have checked names and chat, so both pass through `printable`.

use std::collections::VecDeque;

use ratatui::prelude::*;
use ratatui::widgets::{Block, Paragraph, Wrap};
use rift::kit::{DisplayName, ItemId, NpcId, Quantity, Tile};
use rift::{Entity, World};

use super::keys::HELP;
use super::map::MapWidget;
use crate::combat::{Health, Poisoned, Targets};
use crate::creatures::SPIDER;
use crate::loot::{COINS, INVENTORY_SIZE};
use crate::player::News;
use crate::sight::Sight;
use crate::text::printable;

const CHAT_ROWS: u16 = 5;
const SIDEBAR_COLUMNS: u16 = 28;
const BORDERS: u16 = 2;

/// What is on the screen beside the mirror.
#[derive(Default)]
pub struct Screen {
    /// The newest lines of the chat, oldest first.
    lines: VecDeque<Line<'static>>,
}

impl Screen {
    pub fn show(&mut self, news: News) {
        if self.lines.len() == usize::from(CHAT_ROWS) {
            self.lines.pop_front();
        }
        self.lines.push_back(match news {
            News::Chat(chat) => {
                Line::from_iter([printable(&chat.speaker).cyan(), ": ".into(), printable(&chat.text).into()])
            }
            News::Refusal(refusal) => Line::from(refusal.to_string()).yellow(),
        });
    }

    /// `draft` is the line that is being typed, if any.
    pub fn draw(&self, frame: &mut Frame, sight: Sight, draft: Option<&str>) {
        let rows = [Constraint::Fill(1), Constraint::Length(CHAT_ROWS + BORDERS), Constraint::Length(1)];
        let [top, chat, prompt] = Layout::vertical(rows).areas(frame.area());
        let [map, sidebar] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(SIDEBAR_COLUMNS)]).areas(top);
        let bag_rows = INVENTORY_SIZE as u16 + BORDERS;
        let [nearby, bag] = Layout::vertical([Constraint::Fill(1), Constraint::Length(bag_rows)]).areas(sidebar);

        let (nearby, bag, chat) =
            (boxed(frame, nearby, "Nearby"), boxed(frame, bag, "Bag"), boxed(frame, chat, "Chat"));
        if let Some((character, centre)) = sight.character() {
            let map = boxed(frame, map, &format!("Map {}, {}", centre.x, centre.y));
            frame.render_widget(MapWidget { sight, centre }, map);
            frame.render_widget(list_nearby(sight.0, character, centre), nearby);
        } else {
            let map = boxed(frame, map, "Map");
            frame.render_widget("Waiting to come to life...", map);
        }
        frame.render_widget(Text::from_iter(sight.bag().into_iter().map(describe_item)), bag);
        self.draw_chat(frame, chat);
        draw_prompt(frame, prompt, draft);
    }

    /// Long lines wrap, so the rows are filled from the bottom, and the newest line always shows.
    fn draw_chat(&self, frame: &mut Frame, mut free: Rect) {
        for line in self.lines.iter().rev() {
            let rows = line.width().div_ceil(usize::from(free.width.max(1)));
            // Wrapping at spaces can take a row more than the width alone tells.
            let rows = (rows + usize::from(rows > 1)).min(usize::from(free.height)) as u16;
            free.height -= rows;
            let area = Rect { y: free.bottom(), height: rows, ..free };
            frame.render_widget(Paragraph::new(line.clone()).wrap(Wrap { trim: true }), area);
        }
    }
}

/// Draws a box with a title, and gives the room inside it.
fn boxed(frame: &mut Frame, area: Rect, title: &str) -> Rect {
    let block = Block::bordered().title(format!(" {title} "));
    frame.render_widget(&block, area);
    block.inner(area)
}

fn draw_prompt(frame: &mut Frame, area: Rect, draft: Option<&str>) {
    let Some(draft) = draft else { return frame.render_widget(HELP.dim(), area) };
    let line = Line::from(format!("say: {draft}_"));
    let hidden = line.width().saturating_sub(usize::from(area.width)) as u16;
    frame.render_widget(Paragraph::new(line).scroll((0, hidden)), area);
}

/// The player, then whom the player fights, then those with names, nearest first.
fn list_nearby(mirror: &World, character: Entity, here: Tile) -> Text<'static> {
    let mut named: Vec<_> = mirror.query::<(Entity, &Tile)>().with::<DisplayName>().collect();
    named.sort_by_key(|&(_, &tile)| here.distance(tile));
    let others = named.into_iter().map(|(other, _)| other).filter(|&other| other != character);
    let target = mirror.target::<Targets>(character).map(|target| describe_creature(mirror, target).red());
    let own = describe_creature(mirror, character).bold();
    [own].into_iter().chain(target).chain(others.map(|other| describe_creature(mirror, other))).collect()
}

fn describe_creature(mirror: &World, creature: Entity) -> Line<'static> {
    let name = match mirror.get(creature) {
        Some(DisplayName(name)) => printable(name),
        None if mirror.get(creature) == Some(&NpcId(SPIDER)) => "spider".into(),
        None => "goblin".into(),
    };
    let health = mirror.get(creature).map_or(String::new(), |Health { current, max }| format!(" {current}/{max}"));
    let poison = if mirror.has::<Poisoned>(creature) { " poisoned" } else { "" };
    Line::from(format!("{name}{health}{poison}"))
}

fn describe_item((ItemId(id), Quantity(count)): (ItemId, Quantity)) -> String {
    if id == COINS { format!("{count} coins") } else { format!("{count} of item {id}") }
}
