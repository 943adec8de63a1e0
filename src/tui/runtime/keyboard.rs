//! Reading the terminal, on a thread of its own.
//!
//! Once the terminal is gone, crossterm's `read` and `poll` spin for ever. So only this thread calls them, and the
//! outer loop stays free to hear of the hangup and to rescue unsaved work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use crossterm::event;

use crate::tui::event::Event;

/// Reads one event each time that it is told to, so that it never takes a key meant for `$EDITOR`.
pub struct Keyboard {
    read_on: Sender<()>,
    has_more: Arc<AtomicBool>,
}

impl Keyboard {
    /// Starts to read the first event.
    pub fn spawn(events: Sender<Event>) -> Self {
        let ((read_on, told), has_more) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let keyboard = Self { read_on, has_more: Arc::clone(&has_more) };
        let read = move || {
            let event = event::read().map_or(Event::Terminated, Event::Input);
            has_more.store(event::poll(Duration::ZERO).unwrap_or(false), Ordering::Relaxed);
            event
        };
        thread::spawn(move || while events.send(read()).is_ok() && told.recv().is_ok() {});
        keyboard
    }

    /// Asks for the next event, and says whether that is known to be waiting.
    pub fn read_on(&self) -> bool {
        let has_more = self.has_more.load(Ordering::Relaxed);
        _ = self.read_on.send(());
        has_more
    }
}
