//! What the router asks of a screen.

use std::any::Any;

use ratatui::layout::Rect;

use super::context::{Context, ScreenId};
use super::input::{Action, Input, Scope};
use super::look::Canvas;
use super::subject::Subject;
use super::tools::Export;
use crate::workspace::SavedSession;

/// A screen, with all the state that is its own.
pub trait Screen: Any {
    /// Its name in the title bar and the action that shows it, if it has a tab now.
    fn tab(&self, cx: &Context) -> Option<(&'static str, Action)>;

    /// Whether it shows a log of passes. While a log is open, no other screen is offered, and otherwise this is not.
    fn is_for_logs(&self) -> bool {
        false
    }

    /// Whose keys are listened for while it is in view.
    fn scope(&self) -> Scope;

    /// Takes an action while it is in view, and says whether that means something here.
    fn act(&mut self, cx: &mut Context, action: Action) -> bool;

    /// The same on any screen, for an action that the one in view has left, or that has an argument from the palette.
    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool;

    /// Takes the mouse, a paste, or a key that stands for no action.
    fn input(&mut self, cx: &mut Context, input: Input);

    /// Compares the keys of what it has derived with the context, and asks anew for what is out of date. This is called
    /// after every update, whether or not the screen is in view, so it has to be quick when nothing has changed.
    fn refresh(&mut self, cx: &mut Context);

    /// Notes that one of the watched modules may have changed on disk, for a screen that reads a file of its own.
    fn file_changed(&mut self, _: &mut Context) {}

    /// The screen that it was opened from, if it only shows more of that one's subject.
    fn opened_from(&self) -> Option<ScreenId> {
        None
    }

    /// Notes what to return to. `is_in_view` also holds if the screen in view was opened from this one.
    fn remember(&self, _: &Context, _: &mut SavedSession, _is_in_view: bool) {}

    /// Returns there.
    fn resume(&mut self, _: &mut Context, _: &SavedSession) {}

    /// Draws it between the title bar and the bottom line.
    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect);

    /// What is most worth doing now.
    fn hints(&self, cx: &Context) -> Vec<Action>;

    /// The transformation that it is about, for the tools; or what the user has to do first.
    fn subject(&self, cx: &Context) -> Result<Subject, String>;

    /// What it adds to the export menu, on any screen.
    fn exports(&self, _: &Context) -> Vec<Export> {
        Vec::new()
    }
}
