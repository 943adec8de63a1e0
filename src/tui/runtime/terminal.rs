//! The real terminal, which is given back as it was on quit, panic, signal and suspension.

use std::io::{self, BufWriter, IsTerminal, Stdout, stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::{panic, thread};

use anyhow::{Context, Result, ensure};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;

use super::session::Session;
use crate::tui::event::Event;

type Screen = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

pub struct Terminal {
    /// Never dropped at the end: ratatui would panic over a terminal that is gone.
    screen: ManuallyDrop<Screen>,
    mouse: bool,
    /// Set while another program has the terminal, whose Ctrl-c is not meant for us.
    lent: Arc<AtomicBool>,
}

impl Terminal {
    pub fn open(mouse: bool, events: Sender<Event>) -> Result<Self> {
        ensure!(stdout().is_terminal(), "the explorer needs a terminal; --help lists the commands that print text");
        let (report, owner) = (panic::take_hook(), thread::current().id());
        // The panic of a job shows on screen instead.
        panic::set_hook(Box::new(move |info| {
            if thread::current().id() == owner {
                leave();
                report(info);
            }
        }));
        let lent = Default::default();
        signals::forward(events, Arc::clone(&lent))?;
        Ok(Self { screen: ManuallyDrop::new(enter(mouse).context("cannot use the terminal")?), mouse, lent })
    }

    pub fn draw(&mut self, session: &mut Session) -> io::Result<()> {
        let drawn = self.screen.draw(|frame| {
            if let Some(caret) = session.draw(frame.buffer_mut()) {
                frame.set_cursor_position(caret);
            }
        });
        drawn.map(drop)
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    pub fn suspend(&mut self) -> io::Result<()> {
        self.lend(signals::stop)?
    }

    /// Gives the terminal back for as long as `work` takes.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.lent.store(true, Ordering::Relaxed);
        leave();
        let result = work();
        *self.screen = enter(self.mouse)?;
        self.lent.store(false, Ordering::Relaxed);
        Ok(result)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if !thread::panicking() {
            leave();
        }
    }
}

fn enter(mouse: bool) -> io::Result<Screen> {
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
    // The old Windows console has no bracketed paste, and pastes keys instead.
    _ = execute!(stdout(), EnableBracketedPaste);
    if mouse {
        execute!(stdout(), EnableMouseCapture)?;
    }
    ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))
}

fn leave() {
    _ = execute!(stdout(), DisableMouseCapture);
    _ = execute!(stdout(), DisableBracketedPaste);
    _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    _ = disable_raw_mode();
}

#[cfg(unix)]
mod signals {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP};

    use super::*;

    pub fn forward(events: Sender<Event>, lent: Arc<AtomicBool>) -> io::Result<()> {
        let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP])?;
        forward_hangup(events.clone());
        thread::spawn(move || {
            for signal in &mut signals {
                match (signal, lent.load(Ordering::Relaxed)) {
                    (SIGINT | SIGQUIT, true) => {}
                    (SIGTSTP, true) => _ = stop(),
                    (SIGTSTP, false) => _ = events.send(Event::Stopped),
                    _ => _ = events.send(Event::Terminated),
                }
            }
        });
        Ok(())
    }

    /// No SIGHUP comes if the shell outlives its terminal.
    fn forward_hangup(events: Sender<Event>) {
        thread::spawn(move || {
            let terminal = stdout();
            let mut watched = [PollFd::new(&terminal, PollFlags::empty())];
            _ = rustix::io::retry_on_intr(|| poll(&mut watched, None));
            if watched[0].revents().contains(PollFlags::HUP) {
                _ = events.send(Event::Terminated);
            }
        });
    }

    pub fn stop() -> io::Result<()> {
        signal_hook::low_level::raise(SIGSTOP)
    }
}

#[cfg(not(unix))]
mod signals {
    use super::*;

    pub fn forward(_: Sender<Event>, _: Arc<AtomicBool>) -> io::Result<()> {
        Ok(())
    }

    pub fn stop() -> io::Result<()> {
        Ok(())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// Runs itself in a pseudo-terminal, and panics there.
    #[test]
    fn a_panic_is_told_on_the_restored_screen() {
        if std::env::var_os("IRX_TEST_PANICS").is_some() {
            let _terminal = super::Terminal::open(true, std::sync::mpsc::channel().0).unwrap();
            panic!("on purpose");
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_is_told_on_the_restored_screen"]);
        command.env("IRX_TEST_PANICS", "1");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let mut output = Vec::new();
        // Linux ends a pseudo-terminal with an error.
        _ = pair.master.try_clone_reader().unwrap().read_to_end(&mut output);
        child.wait().unwrap();
        let output = String::from_utf8_lossy(&output);
        let (_, entered) = output.split_once("\x1b[?1049h").expect("the alternate screen is entered");
        let (_, left) = entered.split_once("\x1b[?1049l").expect("the alternate screen is left");
        // In raw mode, a line would end without the return.
        assert!(left.contains("on purpose\r\n"), "{output:?}");
    }
}
