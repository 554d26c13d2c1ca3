//! `realm play`: a client in the terminal.

mod keys;
mod map;
mod outbox;
mod screen;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

pub use keys::{Action, Keys};
use outbox::Outbox;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event;
pub use screen::Screen;

use crate::Result;
use crate::credentials::{Credentials, ask_for_secret};
use crate::interrupt::Interrupt;
use crate::player::Player;
use crate::protocol::Say;
use crate::remote::Remote;

/// How long to wait for a key before looking for news from the server.
const FRAME: Duration = Duration::from_millis(40);

#[derive(clap::Args)]
#[command(after_help = "The secret is asked for, unless REALM_SECRET holds it.")]
pub struct Options {
    /// Your name. Its first login makes the account
    #[arg(long)]
    name: String,
    #[command(flatten)]
    remote: Remote,
}

pub fn run(options: &Options) -> Result<()> {
    if !io::stdout().is_terminal() {
        return Err("`realm play` draws on a terminal, so do not redirect its output".into());
    }
    let mut player = Player::log_in(&options.remote, &Credentials::new(&options.name, &ask_for_secret()?)?)?;
    let interrupt = Interrupt::catch()?;

    // `try_init` also sets a panic hook, which restores the terminal before the message is printed.
    let terminal = ratatui::try_init().map_err(Into::into);
    let outcome = terminal.and_then(|mut terminal| play(&mut terminal, &mut player, &interrupt));
    outcome.and(ratatui::try_restore().map_err(Into::into))
}

fn play(terminal: &mut DefaultTerminal, player: &mut Player, interrupt: &Interrupt) -> Result<()> {
    let (mut screen, mut keys, mut outbox) = (Screen::default(), Keys::default(), Outbox::new(Instant::now()));
    while !interrupt.has_come() {
        if let Some(order) = outbox.take_order(Instant::now()) {
            player.order(order);
        }
        if let Some(Say(line)) = outbox.take_line(Instant::now()) {
            player.say(line);
        }
        player.exchange()?.into_iter().for_each(|news| screen.show(news));
        terminal.draw(|frame| screen.draw(frame, player.sight(), keys.draft.as_deref()))?;

        let key = if event::poll(FRAME)? { event::read()?.as_key_press_event() } else { None };
        match key.and_then(|key| keys.press(key, player.sight())) {
            Some(Action::Order(order)) => outbox.order = Some(order),
            Some(Action::Say(line)) => outbox.lines.push_back(line),
            Some(Action::Quit) => break,
            None => {}
        }
    }
    Ok(())
}
