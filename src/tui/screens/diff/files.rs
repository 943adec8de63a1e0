//! The comparison of the two files on the command line, kept up to date.

use super::comparison::Comparison;
use super::view::Diff;
use crate::pair::{Pair, Sides};
use crate::syntax::Document;
use crate::toolchain::{self, LoadError, Stamp};
use crate::tui::context::Context;
use crate::tui::event::Effect;
use crate::tui::jobs::Lane;

const READING: Lane = Lane::new("earlier file").outlasting_revision();
const COMPARING: Lane = Lane::new("comparing files");

impl Diff {
    /// Reads the earlier file, unless that version of it has been read. A pipe has only one.
    pub(super) fn read_before(&mut self, cx: &mut Context) {
        let Some(path) = cx.options.before.clone() else { return };
        if !self.files.read.rekey(Stamp::at(&path)) {
            return;
        }
        self.files.wanted = cx.options.function.take().or(self.files.wanted.take());
        let (label, llvm) = (format!("reading {}", toolchain::display_name(&path)), cx.config.llvm.clone());
        let read = move |_: &_| Ok(toolchain::load(&path, &llvm).map(|loaded| Document::open(loaded.text)));
        cx.spawn_for(self.lane(READING), label, read, Self::before_read);
    }

    fn before_read(&mut self, cx: &mut Context, outcome: Result<Document, LoadError>) {
        self.files.unreadable = outcome.as_ref().err().map(ToString::to_string);
        match outcome {
            Ok(document) => (self.files.before, self.files.compared) = (Some(document), Default::default()),
            Err(error) if self.files.before.is_none() => cx.effects.push(Effect::Abort(error.to_string())),
            Err(_) => {}
        }
    }

    /// Compares the files anew if either has changed.
    pub(super) fn refresh_files(&mut self, cx: &mut Context) {
        if self.files.read.key().is_none() {
            self.read_before(cx);
        }
        let (Some(before), Some(after), Some(path)) = (&self.files.before, cx.document(), &cx.options.before) else {
            return;
        };
        if self.origin.is_some() || !self.files.compared.rekey(cx.revision()) {
            return;
        }
        let (before, after) = (before.clone(), after.clone());
        let names = Sides { before: toolchain::display_name(path), after: cx.options.file_name() };
        let compare = move |_: &_| {
            let pair = Pair::new(before, after);
            let changes = pair.changes();
            Ok(Comparison::new(pair, names, changes))
        };
        self.withdraw_outcomes(cx);
        cx.spawn_for(self.lane(COMPARING), "comparing", compare, Self::files_compared);
    }

    fn files_compared(&mut self, cx: &mut Context, comparison: Comparison) {
        if self.origin.is_some() {
            return;
        }
        let wanted = self.files.wanted.take().map(|name| (comparison.pair.function_named(&name), name));
        self.open(cx, comparison);
        match wanted {
            Some((Err(error), _)) => cx.effects.push(Effect::Abort(error.to_string())),
            Some((Ok(_), name)) => self.choose_named(cx, &name),
            None => {}
        }
    }

    /// Chooses the function that the user means by `name`.
    pub(super) fn choose_named(&mut self, cx: &mut Context, name: &str) {
        let Some(comparison) = &self.comparison else { return };
        match comparison.pair.function_named(name).map(|changed| comparison.position(changed)) {
            Ok(Some(index)) => self.list.at = index,
            Ok(None) => cx.say(format!("{name} is not among the differences")),
            Err(error) => cx.fail(error.to_string()),
        }
    }

    /// Keys wait for the first comparison, but not for those that replace it.
    fn lane(&self, lane: Lane) -> Lane {
        if self.comparison.is_none() { lane.holding_input() } else { lane }
    }
}
