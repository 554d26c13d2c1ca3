//! What `realm play` draws, and what its keys do.

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use realm_server::combat::Health;
use realm_server::creatures::{Map, Side, Steered};
use realm_server::loot::COINS;
use realm_server::play::{Action, Keys, Screen};
use realm_server::player::News;
use realm_server::protocol::{Chat, Order, Say};
use realm_server::sight::Sight;
use rift::kit::{DisplayName, ItemId, Quantity, Tile};
use rift::prelude::*;

/// Ann, with coins in her bag. To her right stand another player, a goblin and some loot.
fn mirror(other_name: &str) -> World {
    let mut mirror = World::new();
    mirror.insert_resource(Map::for_population(0));
    let ann = mirror.spawn((Steered, Side::Player, DisplayName("ann".into()), Tile::new(1, 3), Health::full(50)));
    let coins = mirror.spawn((ItemId(COINS), Quantity(42)));
    mirror.set_parent(coins, ann).unwrap();
    mirror.spawn((Side::Player, DisplayName(other_name.into()), Tile::new(2, 3)));
    mirror.spawn((Side::Npc, Tile::new(4, 3)));
    mirror.spawn((ItemId(COINS), Tile::new(5, 3)));
    mirror
}

fn chat(speaker: &str, text: &str) -> News {
    News::Chat(Chat { speaker: speaker.into(), text: text.into() })
}

fn drawn(screen: &Screen, mirror: &World, (columns, rows): (u16, u16)) -> String {
    let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
    terminal.draw(|frame| screen.draw(frame, Sight(mirror), Some("typing"))).unwrap();
    terminal.backend().buffer().content().iter().map(|cell| cell.symbol()).collect()
}

#[test]
fn the_screen_has_a_map_a_bag_and_the_newest_chat() {
    let mut screen = Screen::default();
    (0..20).for_each(|number| screen.show(chat("bob", &format!("line {number}"))));
    screen.show(chat("bob", &format!("{}the end", "word ".repeat(22))));
    let text = drawn(&screen, &mirror("bob"), (80, 24));
    for expected in [" . @ P . g $ . . ", "Map 1, 3", "ann 50/50", "42 coins", "bob: line 19", "the end", "say: typing"]
    {
        assert!(text.contains(expected), "{expected:?} is not in {text}");
    }
}

#[test]
fn hostile_chat_and_names_stay_text() {
    let codes = "\x1b\x07\r\n\x08\x7f\u{90}\u{9b}\u{61c}\u{200f}\u{2028}\u{202a}\u{202e}\u{2066}\u{2069}";
    for code in codes.chars() {
        let mut screen = Screen::default();
        screen.show(chat(&format!("e{code}ve"), &format!("a{code}[2Jb")));
        let text = drawn(&screen, &mirror(&format!("mal{code}lory")), (80, 24));
        assert!(!text.contains(code), "{code:?}");
        assert!(text.contains("e\u{fffd}ve: a\u{fffd}[2Jb") && text.contains("mal\u{fffd}lory"), "{code:?}: {text}");
    }
}

#[test]
fn any_size_and_any_position_can_be_drawn() {
    let (mut screen, mut mirror) = (Screen::default(), mirror("bob"));
    screen.show(chat("bob", &"世界 ".repeat(1000)));
    mirror.query_mut::<&mut Tile>().with::<Steered>().for_each(|tile| *tile = Tile::new(i32::MAX, i32::MIN));
    for size in [(0, 0), (1, 1), (3, 9), (31, 11), (200, 60)] {
        assert_eq!(drawn(&screen, &mirror, size).contains('@'), size.0 > 30, "{size:?}");
    }
    assert!(drawn(&screen, &World::new(), (80, 24)).contains("Waiting to come to life"));
}

#[test]
fn keys_give_orders_unless_a_line_is_being_typed() {
    let (mirror, mut keys) = (mirror("bob"), Keys::default());
    let mut press = |code: KeyCode| keys.press(code.into(), Sight(&mirror));
    let walk = |x, y| Some(Action::Order(Order::Walk(Tile::new(x, y))));
    let (goblin, _) = Sight(&mirror).nearest_monster().unwrap();
    assert_eq!(press(KeyCode::Down), walk(1, 5));
    assert_eq!(press(KeyCode::Left), walk(0, 3));
    assert_eq!(press(KeyCode::Char('g')), walk(5, 3));
    assert_eq!(press(KeyCode::Char('a')), Some(Action::Order(Order::Attack(goblin))));

    let typing = [KeyCode::Enter].into_iter().chain("qa\u{202e}x".chars().map(KeyCode::Char));
    assert_eq!(typing.chain([KeyCode::Backspace]).find_map(&mut press), None);
    assert_eq!(press(KeyCode::Enter), Some(Action::Say(Say("qa".into()))));
    assert_eq!(press(KeyCode::Char('q')), Some(Action::Quit));
    let interrupt = KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL);
    assert_eq!(keys.press(interrupt, Sight(&mirror)), Some(Action::Quit));
}
