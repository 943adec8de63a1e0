//! Going to definitions, uses, callers and places, and back.

use rustc_hash::FxHashSet;

use super::Pane;
use crate::graph::{Charset, shorten};
use crate::ir::{Span, printable};
use crate::syntax::{Document, Global, GlobalKind};
use crate::tui::app::{App, Screen};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};
use crate::workspace::references::{self, Mention};
use crate::workspace::{Bookmark, KeptMarks, Marks, RowKind, names, title};

/// How many bytes of an item's text are shown.
const LONGEST_ITEM: usize = 20_000;

/// The jumps that can be retraced.
#[derive(Default)]
pub struct Jumps {
    back: Vec<Jump>,
    forward: Vec<Jump>,
}

/// Where a jump began.
#[derive(PartialEq)]
struct Jump {
    symbol: String,
    row: Bookmark,
    /// The marks that the jump has replaced, with the symbol of their function.
    displaced: Option<(String, KeptMarks)>,
}

/// A line of the module as a choice, which leads to its place.
pub fn mention_item(document: &Document, mention: Mention) -> Item<u32> {
    let within = shorten(&title(document, mention.within), 40, Charset::Unicode).to_string();
    Item::new(Rich::new(Role::Strong, within + "  ").code(mention.line), "", mention.offset)
}

impl App {
    fn here(&self) -> Option<Jump> {
        let sheet = self.explore.sheet.as_ref()?;
        Some(Jump { symbol: sheet.symbol.clone(), row: Bookmark::at(sheet, self.explore.code.row()), displaced: None })
    }

    /// Remembers the cursor's place, which is about to be left.
    pub(in crate::tui) fn note_jump(&mut self) {
        let here = self.here();
        let jumps = &mut self.explore.jumps;
        jumps.back.extend(here.filter(|here| jumps.back.last() != Some(here)));
        jumps.forward.clear();
    }

    /// Shows a function on the Explore screen, with a way back, and then does `arrive`.
    pub(in crate::tui) fn jump(&mut self, global: Global, arrive: impl FnOnce(&mut App) + Send + 'static) {
        self.note_jump();
        self.show(Screen::Explore);
        self.open_function(global, arrive);
    }

    /// Marks what a jump has led to. Going back restores the marks that were there.
    pub(in crate::tui) fn mark_on_arrival(&mut self, marks: Marks) {
        let explore = &mut self.explore;
        if let (Some(jump), Some(sheet), false) =
            (explore.jumps.back.last_mut(), &explore.sheet, explore.marks.is_empty())
        {
            jump.displaced = Some((sheet.symbol.clone(), explore.marks.kept(sheet)));
        }
        self.set_marks(marks);
    }

    /// Goes back or forward among the jumps.
    pub(in crate::tui) fn retrace(&mut self, action: Action) {
        let (here, Some(module)) = (self.here(), &mut self.module) else { return };
        let Jumps { back, forward } = &mut self.explore.jumps;
        let (from, to) = if action == Action::JumpBack { (back, forward) } else { (forward, back) };
        let find = |jump: Jump| Some((module.catalog.with_symbol(&jump.symbol)?, jump));
        let Some((global, Jump { row, displaced, .. })) = std::iter::from_fn(|| from.pop()).find_map(find) else {
            return self.say("There is no jump to retrace");
        };
        let swap = |(symbol, marks): (String, _)| Some((symbol.clone(), module.history.marks().insert(symbol, marks)?));
        let displaced = displaced.and_then(swap);
        let has_swapped = displaced.is_some();
        to.extend(here.map(|here| Jump { displaced, ..here }));
        if has_swapped {
            self.recall_marks();
        }
        self.show(Screen::Explore);
        self.open_function(global, move |app| {
            app.explore.sheet.clone().inspect(|sheet| app.explore.code.go(row.nearest(sheet)));
        });
    }

    fn jump_to_row(&mut self, row: usize) {
        self.note_jump();
        self.explore.code.go(row);
    }

    /// Shows this byte of the module's text: in its function, or else with the item around it.
    pub(in crate::tui) fn go_to_offset(&mut self, offset: u32) {
        let Some(document) = self.document() else { return };
        match document.global_at(offset).filter(|&global| document.kind(global) == GlobalKind::Definition) {
            Some(global) => self.jump(global, move |app| {
                app.explore.sheet.clone().inspect(|sheet| app.explore.code.go(sheet.listing.row_at(offset)));
                app.explore.panes.focus = Pane::Code;
            }),
            None => self.show_item(document.line_span(document.line_of(offset)).unwrap_or_default()),
        }
    }

    fn show_item(&mut self, span: Span) {
        let Some(document) = self.document() else { return };
        let mut report = Report::new(format!("{}:{}", self.file_name(), document.line_of(span.start)));
        let text = &document.text()[span.range()];
        for line in text[..text.len().min(LONGEST_ITEM)].split(|&byte| byte == b'\n') {
            report.say(Rich::default().code(printable(line.trim_ascii_end())));
        }
        self.problems.within(span).iter().for_each(|error| report.say(Rich::new(Role::Error, &error.message)));
        self.open(report);
    }

    pub(super) fn follow(&mut self) {
        let explore = &mut self.explore;
        match explore.panes.focus {
            Pane::Functions => explore.panes.focus = Pane::Graph,
            Pane::Graph if explore.graph.overview => explore.graph.overview = false,
            Pane::Graph => explore.panes.focus = Pane::Code,
            Pane::Code => self.go_to_definition(),
            Pane::Source => self.follow_source_line(),
            Pane::Verdict => self.go_to_fault(),
        }
    }

    /// Follows the chosen name, or else the row's likeliest: a global, a branch target, or the first operand.
    pub(super) fn go_to_definition(&mut self) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        let (code, listing) = (&self.explore.code, &sheet.listing);
        if listing.rows()[code.row()].kind == RowKind::Label {
            return self.list_uses();
        }
        let line = listing.line(code.row());
        let operands = names::in_line(line).filter(|at| !line[at.end..].starts_with(" = "));
        let is_known = |at: &std::ops::Range<usize>| references::definition(listing, &line[at.clone()]).is_some();
        let likeliest = operands.min_by_key(|at| {
            (!line[at.start..].starts_with('@'), !line[..at.start].ends_with("label "), !is_known(at))
        });
        let Some(name) = code.chosen(listing).or(likeliest.map(|at| line[at].to_owned())) else {
            return self.say("This line names nothing to follow");
        };
        if let Some(row) = references::definition(listing, &name) {
            return self.jump_to_row(row);
        }
        let document = &sheet.document;
        match references::item(document, &name).map(|span| (span, document.global_at(span.start))) {
            Some((_, Some(global))) if document.kind(global) == GlobalKind::Definition => self.jump(global, |_| {}),
            Some((span, _)) => self.show_item(span),
            None => self.fail(format!("{name} is not defined")),
        }
    }

    pub(super) fn list_uses(&mut self) {
        let Some((sheet, name)) = self.explore.sheet.clone().zip(self.explore.value()) else {
            return self.say("There is no name at the cursor");
        };
        if let Some(global) =
            sheet.document.lookup(sheet.document.pool.name_from_user(&name)).filter(|_| name.starts_with('@'))
        {
            return self.list_mentions(global, format!("Uses of {name}"), |_| true);
        }
        let listing = &sheet.listing;
        let item = |row: usize| {
            let block = listing.rows()[row].block.map_or("", |block| listing.label(block));
            Item::new(Rich::default().code(listing.line(row).trim_start()), block, listing.rows()[row].offset)
        };
        self.offer(format!("Uses of {name}"), references::uses(listing, &name).into_iter().map(item).collect());
    }

    pub(super) fn list_callers(&mut self) {
        if let Some(sheet) = self.explore.sheet.clone() {
            self.list_mentions(sheet.global, format!("Callers of {}", sheet.title), |mention| mention.is_call);
        }
    }

    fn list_mentions(&mut self, global: Global, heading: String, wanted: fn(&Mention) -> bool) {
        let Some(document) = self.document().cloned() else { return };
        let find = move |_: &_| {
            let mentions = references::mentions(&document, global).into_iter().filter(wanted);
            Ok(mentions.map(|mention| mention_item(&document, mention)).collect())
        };
        self.spawn(Lane::Query, "searching the module", find, |app, items| app.offer(heading, items));
    }

    pub(super) fn list_callees(&mut self) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        let (document, mut seen) = (&sheet.document, FxHashSet::default());
        let calls = sheet.function.iter().flat_map(|function| function.all_insts().map(|inst| &function[inst]));
        let callees = calls.filter_map(|call| document.lookup(call.callee_name(&document.pool)?));
        let item = |global| {
            let note = if document.kind(global) == GlobalKind::Definition { "" } else { "declared" };
            Item::new(title(document, global), note, document.span(global).start)
        };
        self.offer(
            format!("Callees of {}", sheet.title),
            callees.filter(|&global| seen.insert(global)).map(item).collect(),
        );
    }

    fn offer(&mut self, heading: String, places: Vec<Item<u32>>) {
        if places.is_empty() {
            self.say(format!("{heading}: none"));
        } else {
            self.open(Picker::new(heading, places, App::go_to_offset));
        }
    }
}
