//! The program's end.

use std::fmt;
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::mpsc::{self, Receiver};

use rift_core::__driving::Driver;
use rift_core::__private::short_name;
use rift_core::World;
use rift_loop::{GameLoop, Schedule};

use crate::Options;
use crate::command::{self, Outcome};
use crate::connection::Shared;
use crate::error::{ConsoleError, Result};
use crate::limits::SESSIONS;
use crate::listener::Listener;
use crate::request::Request;
use crate::wire::Status;

/// Lets operators query and change a running world with `rift attach`. Dropping it ends their sessions.
///
/// ```
/// use rift::console::{Console, Options, Session, Token};
/// use rift::prelude::*;
///
/// #[rift::component] struct Health { current: i32 }
/// system! { Idle { run {} } }
/// game_loop! { Game { main(Idle) } }
///
/// let mut world = World::new();
/// let hero = world.spawn(Health { current: 3 });
/// let token = Token::new("9c1185a5c5e9fc54")?;
/// let mut console = Console::open(Options::new(token.clone()).port(0))?;
///
/// let mut session = Session::connect(console.address(), &token)?;
/// let operator = std::thread::spawn(move || session.ask("set #1 health.current = 10"));
/// while !operator.is_finished() {
///     console.serve::<Game>(&mut world);
///     Game::tick(&mut world)?;
/// }
/// assert_eq!(world.get::<Health>(hero).unwrap().current, 10);
/// # Ok::<(), rift::Error>(())
/// ```
pub struct Console {
    listener: Listener,
    queue: Receiver<Request>,
    changes: Vec<Change>,
}

/// A `set` that has been made, and whose answer waits for a tick.
struct Change {
    request: Request,
    answer: String,
    made_at: Moment,
}

#[derive(Clone, Copy)]
struct Moment {
    /// Which world it is, and how often its contents were replaced. While these stay, a change is still in it.
    history: (u64, u64),
    ticks: u64,
}

impl Moment {
    fn now(world: &mut World, loop_name: &str) -> Self {
        let history = (Driver(world).world_id(), Driver(world).restores());
        Self { history, ticks: Driver(world).clocks().ticks_of(loop_name) }
    }
}

impl Console {
    /// Starts to listen, on a thread of its own.
    ///
    /// # Errors
    ///
    /// If the address is in use, or is not one of this machine.
    pub fn open(options: Options) -> Result<Self> {
        // It has room for some withdrawn commands beside the one of each session.
        let (sender, queue) = mpsc::sync_channel(4 * SESSIONS);
        let address = options.address;
        let listener = Listener::start(Shared { options, queue: sender, sessions: AtomicUsize::new(0) })
            .map_err(|error| ConsoleError::Listen { address, error })?;
        Ok(Self { listener, queue, changes: Vec::new() })
    }

    /// Where it listens, with the port that the system picked if it was given 0.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Runs the commands that have come, eight at most. Call it between the ticks of `L`. It never waits for a peer.
    ///
    /// A `set` changes the world now, and is answered by the first call after a tick of `L`, since that tick is what a
    /// journal stores it with. So if the journal fails to store a tick, do not call this until it has stored the next.
    pub fn serve<L: GameLoop>(&mut self, world: &mut World) {
        self.serve_loop(world, short_name::<L>, L::describe);
    }

    /// Apart from the loop's type, so that this code is compiled once.
    fn serve_loop(&mut self, world: &mut World, loop_name: fn() -> String, schedule: fn() -> Schedule) {
        if !self.changes.is_empty() {
            self.answer_changes(Moment::now(world, &loop_name()), world.is_poisoned());
        }
        for request in self.queue.try_iter().filter(Request::take).take(SESSIONS) {
            // The program's own `Serialize` or `Deserialize` may panic on a value. That is before anything is written.
            let outcome = catch_unwind(AssertUnwindSafe(|| command::run(&request.line, world, schedule)));
            match outcome {
                Ok(Ok(Outcome::Read(answer))) => request.answer(Status::Done.with(&answer)),
                Ok(Ok(Outcome::Changed(answer))) => {
                    self.changes.push(Change { request, answer, made_at: Moment::now(world, &loop_name()) });
                }
                Ok(Err(refusal)) => request.answer(Status::Refused.with(&refusal.0)),
                Err(_) => request.answer(Status::Refused.with("the program's code panicked; its log has the message")),
            }
        }
    }

    /// A tick that has poisoned the world is in no journal, so it confirms nothing.
    fn answer_changes(&mut self, now: Moment, is_poisoned: bool) {
        let is_settled = |change: &mut Change| {
            change.made_at.history != now.history || (change.made_at.ticks < now.ticks && !is_poisoned)
        };
        for Change { request, answer, made_at } in self.changes.extract_if(.., is_settled) {
            request.answer(if made_at.history == now.history {
                Status::Done.with(&answer)
            } else {
                Status::Unconfirmed.with("the world was loaded or restored just after the change; see whether it holds")
            });
        }
    }
}

impl fmt::Debug for Console {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Console").field("address", &self.address()).finish_non_exhaustive()
    }
}
