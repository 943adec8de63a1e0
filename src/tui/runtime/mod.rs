//! The outer loop: the one place where keys, file changes and finished jobs meet, and effects happen.

mod keyboard;
mod session;
mod terminal;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

pub use session::Session;

use self::keyboard::Keyboard;
use self::terminal::Terminal;
use super::config::Config;
use super::event::{Effect, Event};
use super::options::Options;
use crate::ir::printable;

/// How often the screen is drawn while a job shows its progress.
const TICK: Duration = Duration::from_millis(100);

/// How long a frame waits for the jobs that a key started, so that a quick answer comes in the same frame.
const GRACE: Duration = Duration::from_millis(3);

/// Runs the explorer in the terminal until the user quits. If it ends in any other way, unsaved work is rescued.
pub fn run(options: Options, config: Config) -> Result<()> {
    let mouse = config.mouse;
    let mut session = Session::new(options, config)?;
    // The panic hook has told of a panic already.
    let outcome = catch_unwind(AssertUnwindSafe(|| serve(&mut session, mouse)));
    outcome.unwrap_or_else(|_| bail!("internal error")).map_err(|error| match session.rescue() {
        Some(rescued) => anyhow!("{error:#}; {rescued}"),
        None => error,
    })
}

fn serve(session: &mut Session, mouse: bool) -> Result<()> {
    let mut terminal = Terminal::open(mouse, session.sender())?;
    let keyboard = Keyboard::spawn(session.sender());
    loop {
        terminal.draw(session)?;
        let mut event = session.receive(session.shows_progress().then_some(TICK));
        while let Some(current) = event {
            let is_input = matches!(current, Event::Input(_));
            session.handle(current);
            for effect in session.take_effects() {
                match effect {
                    Effect::Quit => return Ok(()),
                    Effect::Abort(message) => bail!(printable_lines(&message)),
                    Effect::Copy(text) => terminal.copy(&text)?,
                    Effect::Suspend => terminal.suspend()?,
                    Effect::Edit(path, line) => {
                        let outcome = terminal.lend(|| crate::toolchain::edit(&path, line))?;
                        session.handle(Event::Edited(outcome.map_err(|error| error.to_string())));
                    }
                    Effect::Run(_) | Effect::Watch { .. } => unreachable!("the session has seen to that"),
                }
            }
            // Keys that are already waiting come before the next frame.
            let more_input = is_input && keyboard.read_on();
            event = session.receive(Some(if more_input || is_input && session.shows_progress() {
                GRACE
            } else {
                Duration::ZERO
            }));
        }
    }
}

/// The last message is printed after the last frame, so it does not pass through `finish_frame`.
fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| printable(line.as_bytes()))).join("\n")
}
