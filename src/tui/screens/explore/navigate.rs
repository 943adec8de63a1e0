//! Going to definitions, uses, callers and places, and back.

use rustc_hash::FxHashSet;

use super::state::{Explore, Jump, Jumps, Pane};
use crate::graph::{Charset, shorten};
use crate::ir::{Inst, Span, printable};
use crate::syntax::{Document, Global, GlobalKind};
use crate::tui::context::{Context, ScreenId, on};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};
use crate::workspace::references::{self, Mention};
use crate::workspace::{Bookmark, Marks, RowKind, Start, names, title};

/// How many bytes of an item's text are shown.
const LONGEST_ITEM: usize = 20_000;

/// A line of the module as a choice, which leads to its place.
pub fn mention_item(document: &Document, mention: Mention) -> Item<u32> {
    let within = shorten(&title(document, mention.within), 40, Charset::Unicode).to_string();
    Item::new(Rich::new(Role::Strong, within + "  ").code(names::readable_line(&mention.line)), "", mention.offset)
}

impl Explore {
    fn here(&self) -> Option<Jump> {
        let sheet = self.sheet.as_ref()?;
        Some(Jump { symbol: sheet.symbol.clone(), row: Bookmark::at(sheet, self.code.row()), displaced: None })
    }

    /// Remembers the cursor's place, which is about to be left.
    pub(super) fn note_jump(&mut self) {
        let here = self.here();
        let jumps = &mut self.jumps;
        jumps.back.extend(here.filter(|here| jumps.back.last() != Some(here)));
        jumps.forward.clear();
    }

    /// Shows a function on the Explore screen, with a way back, and then does `arrive`.
    pub fn jump(&mut self, cx: &mut Context, global: Global, arrive: impl FnOnce(&mut Self, &mut Context) + 'static) {
        self.note_jump();
        cx.show(ScreenId::of::<Self>());
        self.open_function(cx, global, arrive);
    }

    /// Jumps to a function's IR, at this instruction if there is one.
    pub fn jump_to_code(&mut self, cx: &mut Context, global: Global, inst: Option<Inst>) {
        self.jump(cx, global, move |this, _| {
            inst.inspect(|&inst| this.go_to_inst(inst));
            this.panes.focus = Pane::Code;
        });
    }

    /// Marks what a jump has led to. Going back restores the marks that were there.
    pub fn mark_on_arrival(&mut self, cx: &mut Context, marks: Marks) {
        if let (Some(jump), Some(sheet), false) = (self.jumps.back.last_mut(), &self.sheet, self.marks.is_empty()) {
            jump.displaced = Some((sheet.symbol.clone(), self.marks.kept(sheet)));
        }
        self.set_marks(cx, marks);
    }

    /// Goes back or forward among the jumps.
    pub(super) fn retrace(&mut self, cx: &mut Context, action: Action) {
        let (here, Some(module)) = (self.here(), &mut cx.module) else { return };
        let Jumps { back, forward } = &mut self.jumps;
        let (from, to) = if action == Action::JumpBack { (back, forward) } else { (forward, back) };
        let find = |jump: Jump| Some((module.current.catalog.with_symbol(&jump.symbol)?, jump));
        let Some((global, Jump { row, displaced, .. })) = std::iter::from_fn(|| from.pop()).find_map(find) else {
            return cx.say("There is no jump to retrace");
        };
        let swap = |(symbol, marks): (String, _)| Some((symbol.clone(), module.history.marks().insert(symbol, marks)?));
        let displaced = displaced.and_then(swap);
        let has_swapped = displaced.is_some();
        to.extend(here.map(|here| Jump { displaced, ..here }));
        if has_swapped {
            self.recall_marks(cx);
        }
        cx.show(ScreenId::of::<Self>());
        self.open_function(cx, global, move |this, _| {
            this.sheet.clone().inspect(|sheet| this.code.go(row.nearest(sheet)));
        });
    }

    fn jump_to_row(&mut self, row: usize) {
        self.note_jump();
        self.code.go(row);
    }

    /// Shows this byte of the module's text: in its function, or else with the item around it.
    pub(super) fn go_to_offset(&mut self, cx: &mut Context, offset: u32) {
        let Some(document) = cx.document() else { return };
        match document.global_at(offset).filter(|&global| document.kind(global) == GlobalKind::Definition) {
            Some(global) => self.jump(cx, global, move |this, _| {
                this.sheet.clone().inspect(|sheet| this.code.go(sheet.listing.row_at(offset)));
                this.panes.focus = Pane::Code;
            }),
            None => show_item(cx, document.line_span(document.line_of(offset)).unwrap_or_default()),
        }
    }

    pub(super) fn follow(&mut self, cx: &mut Context) {
        match self.panes.focus {
            Pane::Functions => self.panes.focus = Pane::Graph,
            Pane::Graph if self.graph.overview => self.graph.overview = false,
            Pane::Graph => self.panes.focus = Pane::Code,
            Pane::Code => self.go_to_definition(cx),
            Pane::Source => self.follow_source_line(cx),
            Pane::Preview => self.go_to_fault(cx),
        }
    }

    /// Follows the chosen name, or else the row's likeliest: a global, a branch target, or the first operand.
    pub(super) fn go_to_definition(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        let (code, listing) = (&self.code, &sheet.listing);
        if listing.rows()[code.row()].kind == RowKind::Label {
            return self.list_uses(cx);
        }
        let line = listing.line(code.row());
        let operands = names::in_line(line).filter(|at| !line[at.end..].starts_with(" = "));
        let is_known = |at: &std::ops::Range<usize>| references::definition(listing, &line[at.clone()]).is_some();
        let likeliest = operands.min_by_key(|at| {
            (!line[at.start..].starts_with('@'), !line[..at.start].ends_with("label "), !is_known(at))
        });
        let Some(name) = code.chosen(listing).or(likeliest.map(|at| line[at].to_owned())) else {
            return cx.say("This line names nothing to follow");
        };
        if let Some(row) = references::definition(listing, &name) {
            return self.jump_to_row(row);
        }
        let document = &sheet.document;
        match references::item(document, &name).map(|span| (span, document.global_at(span.start))) {
            Some((_, Some(global))) if document.kind(global) == GlobalKind::Definition => {
                self.jump(cx, global, |_, _| {})
            }
            Some((span, _)) => show_item(cx, span),
            None => cx.fail(format!("{name} is not defined")),
        }
    }

    pub(super) fn list_uses(&mut self, cx: &mut Context) {
        let Some((sheet, name)) = self.sheet.clone().zip(self.value()) else {
            return cx.say("There is no name at the cursor");
        };
        if let Some(global) =
            sheet.document.lookup(sheet.document.pool.name_from_user(&name)).filter(|_| name.starts_with('@'))
        {
            return list_mentions(cx, global, format!("Uses of {name}"), |_| true);
        }
        let listing = &sheet.listing;
        let item = |row: usize| {
            let block = listing.rows()[row].block.map_or("", |block| listing.label(block));
            Item::new(Rich::default().code(listing.shown(row).trim_start()), block, listing.rows()[row].offset)
        };
        offer(cx, format!("Uses of {name}"), references::uses(listing, &name).into_iter().map(item).collect());
    }

    pub(super) fn list_callers(&mut self, cx: &mut Context) {
        if let Some(sheet) = self.sheet.clone() {
            list_mentions(cx, sheet.global, format!("Callers of {}", sheet.title), |mention| mention.is_call);
        }
    }

    pub(super) fn list_callees(&mut self, cx: &mut Context) {
        let Some(sheet) = self.sheet.clone() else { return };
        let (document, mut seen) = (&sheet.document, FxHashSet::default());
        let calls = sheet.function.iter().flat_map(|function| function.all_insts().map(|inst| &function[inst]));
        let callees = calls.filter_map(|call| document.lookup(call.callee_name(&document.pool)?));
        let item = |global| {
            let note = if document.kind(global) == GlobalKind::Definition { "" } else { "declared" };
            Item::new(title(document, global), note, document.span(global).start)
        };
        let items = callees.filter(|&global| seen.insert(global)).map(item).collect();
        offer(cx, format!("Callees of {}", sheet.title), items);
    }

    /// Moves to the function's next or previous candidate, and gives it.
    pub fn go_to_candidate(&mut self, action: Action) -> Result<Start, &'static str> {
        let (coverage, sheet) = self.covered().ok_or("There is no function here")?;
        let function = sheet.function.as_ref().ok_or("This function does not parse")?;
        // Ids rise in layout order. On a label, a candidate at the start of its block is still ahead.
        let (starts, on_inst) = (coverage.starts(&sheet), self.inst());
        let cursor = on_inst.or_else(|| function.insts(self.block()?).next());
        let found = match action {
            Action::NextCandidate => {
                starts.iter().find(|(first, _)| Some(*first) >= cursor && Some(*first) != on_inst).or(starts.first())
            }
            _ => starts.iter().rfind(|(first, _)| Some(*first) < cursor).or(starts.last()),
        };
        let &(first, start) = found.ok_or("This function has no candidates")?;
        self.go_to_inst(first);
        Ok(start)
    }
}

fn show_item(cx: &mut Context, span: Span) {
    let Some(module) = &cx.module else { return };
    let document = module.document();
    let mut report = Report::new(format!("{}:{}", cx.options.file_name(), document.line_of(span.start)));
    let text = &document.text()[span.range()];
    for line in text[..text.len().min(LONGEST_ITEM)].split(|&byte| byte == b'\n') {
        report.say(Rich::default().code(printable(line.trim_ascii_end())));
    }
    module.errors_within(span).iter().for_each(|error| report.say(Rich::new(Role::Error, &error.message)));
    cx.open(report);
}

fn list_mentions(cx: &mut Context, global: Global, heading: String, wanted: fn(&Mention) -> bool) {
    let Some(document) = cx.document().cloned() else { return };
    let find = move |_: &_| {
        let mentions = references::mentions(&document, global).into_iter().filter(wanted);
        Ok(mentions.map(|mention| mention_item(&document, mention)).collect())
    };
    cx.spawn(Lane::QUERY, "searching the module", find, |cx, items| offer(cx, heading, items));
}

fn offer(cx: &mut Context, heading: String, places: Vec<Item<u32>>) {
    if places.is_empty() {
        cx.say(format!("{heading}: none"));
    } else {
        cx.open(Picker::new(heading, places, on(Explore::go_to_offset)));
    }
}
