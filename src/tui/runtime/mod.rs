//! The outer loop: the one place where keys, file changes and finished jobs meet, and effects happen.

mod session;
mod terminal;

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossterm::event;

pub use session::Session;

use self::terminal::Terminal;
use super::app::{Effect, Event};
use super::{Config, Options};

/// How often the screen is drawn while a job shows its progress.
const TICK: Duration = Duration::from_millis(100);

/// How long a frame waits for the jobs that a key started, so that a quick answer comes in the same frame.
const GRACE: Duration = Duration::from_millis(3);

/// Runs the explorer in the terminal until the user quits.
pub fn run(options: Options, config: Config) -> Result<()> {
    let mouse = config.mouse;
    let mut session = Session::new(options, config)?;
    let mut terminal = Terminal::open(mouse, session.sender())?;
    let read_on = spawn_reader(session.sender());
    loop {
        terminal.draw(&mut session)?;
        let mut event = session.receive(session.shows_progress().then_some(TICK));
        while let Some(current) = event {
            let is_input = matches!(current, Event::Input(_));
            session.handle(current);
            for effect in session.take_effects() {
                match effect {
                    Effect::Quit => return Ok(()),
                    Effect::Abort(message) => bail!(message),
                    Effect::Copy(text) => terminal.copy(&text)?,
                    Effect::Suspend => terminal.suspend()?,
                    Effect::Edit(path, line) => {
                        let outcome = terminal.lend(|| crate::toolchain::edit(&path, line))?;
                        session.handle(Event::Edited(outcome.map_err(|error| error.to_string())));
                    }
                    Effect::Run(_) => unreachable!("the session runs the jobs"),
                }
            }
            // Keys that are already waiting come before the next frame.
            let more_input = is_input && event::poll(Duration::ZERO).context("cannot read the terminal")?;
            if is_input {
                _ = read_on.send(());
            }
            event = session.receive(Some(if more_input || is_input && session.shows_progress() {
                GRACE
            } else {
                Duration::ZERO
            }));
        }
    }
}

/// Reads one event each time that it is told to, so that it never takes a key meant for `$EDITOR`.
fn spawn_reader(events: Sender<Event>) -> Sender<()> {
    let (read_on, told) = mpsc::channel();
    thread::spawn(move || {
        while events.send(event::read().map_or(Event::Terminated, Event::Input)).is_ok() && told.recv().is_ok() {}
    });
    read_on
}
