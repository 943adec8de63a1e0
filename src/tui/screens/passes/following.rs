//! Keeping the list of functions, and the steps of the chosen one, up with a log that is being read.

use std::sync::Arc;

use super::contents::Contents;
use super::state::{Passes, Start, Walk};
use crate::passes::History;
use crate::tui::context::Context;
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::jobs::{Control, Lane};
use crate::tui::{event, files};

const FOLLOWING: Lane = Lane::new("following the log");

const HISTORY: Lane = Lane::new("history");

const VERIFYING: Lane = Lane::new("verifying the steps");

impl Passes {
    /// Follows a log that is new, and makes the history of a function that is new or has grown.
    pub(super) fn refresh_walk(&mut self, cx: &mut Context) {
        if let Some(file) = cx.log.clone().filter(|file| self.followed.rekey(ByAddress(file.clone()))) {
            cx.spawn_for(FOLLOWING.holding_input(), "", move |_| Ok(Contents::of(&file)), Self::take_contents);
        }
        let (index, Some(contents)) = (self.functions.at, &self.contents) else { return };
        let Some(function) = contents.functions.get(index) else { return };
        let (file, id) = (contents.file.clone(), function.id);
        // Passes over the module may be news for a function that has no new dump.
        let extent = if contents.progress.is_some() { function.dumps } else { usize::MAX };
        let is_same = self.walk.as_ref().is_some_and(|walk| walk.function == index);
        // A log that grows faster than a history is made must not keep it from ever showing.
        if !(is_same && cx.jobs.is_busy(HISTORY)) && self.asked.rekey((ByAddress(file.clone()), id, extent)) {
            cx.jobs.cancel(HISTORY);
            cx.jobs.cancel(HISTORY.holding_input());
            let lane = if is_same { HISTORY } else { HISTORY.holding_input() };
            let make = move |_: &_| Ok(file.reading().log().history(id));
            cx.spawn_for(lane, "", make, move |this: &mut Self, cx, history| this.take_history(cx, index, history));
        }
    }

    fn take_contents(&mut self, cx: &mut Context, contents: Contents) {
        let contents = Arc::new(contents);
        if let Some(old) = self.contents.replace(contents.clone()).filter(|old| !Arc::ptr_eq(&old.file, &contents.file))
        {
            let symbol = old.functions.get(self.functions.at).map(|function| &function.symbol);
            let same = contents.functions.iter().position(|function| Some(&function.symbol) == symbol);
            (self.functions.at, self.start) = (same.unwrap_or(0), same.and(self.step()).map(Start::Step));
            self.walk = None;
            self.forget_pages(cx);
            cx.say("Reloaded");
        }
        self.choose_at_start(cx, &contents);
        match contents.progress {
            Some(_) => {
                let next = move |control: &Control| Ok(contents.next(&control.cancel));
                cx.spawn_for(FOLLOWING, "", next, Self::take_contents);
            }
            None => files::file_changed(cx),
        }
    }

    /// Goes to the function that the command line names, or else to the one at which the compiler crashed.
    fn choose_at_start(&mut self, cx: &mut Context, contents: &Contents) {
        let crashed = contents.messages.crash.as_ref().and_then(|crash| crash.function());
        match (&cx.options.function, crashed) {
            (Some(name), _) => match contents.position(name) {
                Ok(index) => {
                    self.choose_function(index);
                    cx.options.function = None;
                }
                Err(error) if contents.progress.is_none() => cx.effects.push(event::Effect::Abort(error.to_string())),
                Err(_) => {}
            },
            (None, Some(name)) if let Some(index) = contents.position(name).ok().filter(|_| !self.is_steered) => {
                (self.start, self.asked) = (Some(Start::End), Derived::default());
                self.choose_function(index);
            }
            _ => {}
        }
    }

    fn take_history(&mut self, cx: &mut Context, function: usize, history: History) {
        let (history, step) = (Arc::new(history), self.step());
        // More of the log only adds steps, so what is known of the others stays.
        let old = self.walk.take().filter(|old| old.function == function);
        let step = match self.start.take() {
            Some(Start::Step(step)) => step,
            Some(Start::End) => usize::MAX,
            None => step.filter(|_| old.is_some()).unwrap_or(0),
        };
        let verified = old.and_then(|old| old.verified);
        self.walk = Some(Walk { history: history.clone(), function, verified, listed: Vec::new() });
        self.list_steps(step);
        cx.spawn_for(
            VERIFYING,
            "",
            move |_| Ok(history.verify()),
            |this: &mut Self, _, verified| {
                this.walk.iter_mut().zip([verified]).for_each(|(walk, verified)| walk.verified = Some(verified));
            },
        );
    }
}
