//! The keys and the mouse on the Assembly screen.

use ratatui::layout::{Position, Rect};

use super::lines::{Summary, plain_text, summary};
use super::page::Page;
use super::state::{AssemblyScreen, Pane, Request};
use crate::machine::{AsmLine, LineKind};
use crate::pair::Side;
use crate::toolchain::Extent;
use crate::tui::context::{Context, on};
use crate::tui::derived::Derived;
use crate::tui::input::{Action, Input, Scope};
use crate::tui::layers::{Item, Picker};
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::subject::Subject;
use crate::tui::widgets::{TextPane, matches};

/// How many cells the assembly scrolls sideways at a time.
const SIDEWAYS: usize = 12;

impl Screen for AssemblyScreen {
    fn tab(&self, cx: &Context) -> Option<(&'static str, Action)> {
        cx.shows::<Self>().then_some(("Assembly", Action::Assembly))
    }

    fn scope(&self) -> Scope {
        Scope::Assembly
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        let count = self.compilation().map_or(1, |compilation| compilation.assembly.functions.len());
        match action {
            Action::Back if cx.viewing.zoomed || !cx.viewing.search.is_empty() => return false,
            Action::Back => self.leave(cx),
            Action::Assembly => self.compiled = Derived::default(),
            Action::WholeModule => {
                self.extent = if self.extent == Extent::Slice { Extent::Module } else { Extent::Slice };
            }
            _ if self.outcome().is_some_and(Result::is_err) => return TextPane::step(&mut self.failure, action),
            Action::AssemblyNext => self.function = (self.function + 1) % count,
            Action::AssemblyPrevious => self.function = (self.function + count - 1) % count,
            Action::Function if count > 1 => self.pick_function(cx),
            Action::AssemblySource => {
                self.hides_source = !self.hides_source;
                self.focus(self.panes.focus);
            }
            Action::AssemblyOpen => self.open_in_explore(cx),
            Action::Follow if self.go_to_operand() => {}
            Action::Follow => self.open_in_explore(cx),
            Action::NextPane | Action::PreviousPane if self.page.is_some() => {
                self.panes.cycle(&self.pane_order(), action);
                self.focus(self.panes.focus);
                self.follow(self.panes.focus);
            }
            Action::NextMatch | Action::PreviousMatch => self.next_match(cx, action),
            Action::Copy if let Some(page) = &self.page => cx.copy(plain_text(page, self.side()), "the assembly"),
            _ => return self.move_in(self.panes.focus, action),
        }
        true
    }

    fn act_anywhere(&mut self, _: &mut Context, _: Action, _: &str) -> bool {
        false
    }

    fn input(&mut self, _: &mut Context, input: Input) {
        match input {
            Input::Wheel(point, action) if let Some(pane) = self.panes.at(point) => {
                (0..3).for_each(|_| _ = self.move_in(pane, action));
            }
            Input::Click(point) if let Some(pane) = self.panes.at(point) => self.click(pane, point),
            _ => {}
        }
    }

    fn refresh(&mut self, cx: &mut Context) {
        if cx.shows::<Self>() {
            self.refresh_compilation(cx);
        }
        if cx.shows::<Self>() { self.refresh_page(cx) } else { self.forget(cx) }
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, _: &Context) -> Vec<Action> {
        use Action::*;
        let Some(compilation) = self.compilation() else { return vec![Back] };
        let has_changes =
            self.page.as_ref().is_some_and(|page| page.code(Side::Before).and(page.code(Side::After)).is_some());
        let others =
            [(compilation.assembly.functions.len() > 1).then_some(AssemblyNext), has_changes.then_some(NextBlock)];
        let rest = [NextPane, AssemblyOpen, Details, WholeModule, AssemblySource, Zoom, Copy];
        [Back].into_iter().chain(others.into_iter().flatten()).chain(rest).collect()
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        match &self.request {
            Some(Request::Change(subject, _)) => Ok(subject.clone()),
            _ => Err(format!("Mark a region on the Explore screen ({}) first", cx.key(Action::Explore))),
        }
    }
}

impl AssemblyScreen {
    fn source_length(&self) -> usize {
        let text = self.shown_ir().zip(self.source_file.as_ref()).and_then(|(ir, file)| ir.source.text(file));
        text.and_then(|text| text.as_ref().as_ref().ok()).map_or(0, |text| text.lines.len())
    }

    /// Moves a pane's cursor, and says whether the action is one that does so.
    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        let (Some(page), side) = (self.page.clone(), self.side()) else { return false };
        let has_moved = match (pane, action) {
            (Pane::Assembly(_), Action::Left | Action::Right) => {
                self.left =
                    if action == Action::Left { self.left.saturating_sub(SIDEWAYS) } else { self.left + SIDEWAYS };
                true
            }
            (Pane::Assembly(_), Action::NextBlock | Action::PreviousBlock) => {
                let stops = (0..page.rows.len()).filter(|&row| is_stop(&page, side, row));
                let (earlier, later): (Vec<_>, Vec<_>) =
                    stops.filter(|&row| row != self.rows.at).partition(|&row| row < self.rows.at);
                let stop = if action == Action::NextBlock { later.first() } else { earlier.last() };
                self.rows.at = stop.copied().unwrap_or(self.rows.at);
                true
            }
            (Pane::Assembly(_), _) => self.rows.step(action, page.rows.len()),
            (Pane::Ir, _) => {
                let ir = page.ir(side);
                ir.is_some_and(|ir| self.ir.step(action, &ir.sheet.listing))
            }
            (Pane::Source, _) => self.source.step(action, self.source_length()),
        };
        if has_moved {
            self.follow(pane);
        }
        has_moved
    }

    fn click(&mut self, pane: Pane, point: Position) {
        let Some(page) = self.page.clone() else { return };
        self.focus(pane);
        match (pane, page.ir(self.side())) {
            (Pane::Assembly(_), _) => self.rows.click(point, page.rows.len()),
            (Pane::Ir, Some(ir)) => self.ir.click(point, &ir.sheet.listing),
            _ => self.source.click(point, self.source_length()),
        }
        self.follow(pane);
    }

    /// Searches the IR if that has the focus, and else the assembly.
    fn next_match(&mut self, cx: &mut Context, action: Action) {
        let (Some(page), side, wanted) = (self.page.clone(), self.side(), &cx.viewing.search) else { return };
        let ir = page.ir(side);
        let is_found = if let (Pane::Ir, Some(ir)) = (self.panes.focus, ir) {
            self.ir.find(&ir.sheet.listing, wanted, self.ir.row(), action)
        } else {
            let has = |row: usize| page.sides[side].iter().any(|it| !matches(&it.texts[row], wanted).is_empty());
            self.focus(Pane::Assembly(side));
            self.rows.find(action, page.rows.len(), has)
        };
        if is_found { self.follow(self.panes.focus) } else { cx.say_no_match() }
    }

    /// Goes to the label or the listed function that the line at the cursor names, and says whether there is one.
    fn go_to_operand(&mut self) -> bool {
        let (Some(page), Pane::Assembly(side)) = (self.page.clone(), self.panes.focus) else { return false };
        let Some(line) = page.line(side, self.rows.at) else { return false };
        let is_target = |label: &str| line.operand_words().any(|word| word == label);
        if let Some(row) =
            (0..page.rows.len()).find(|&row| page.line(side, row).and_then(AsmLine::label).is_some_and(is_target))
        {
            self.rows.at = row;
            self.follow(Pane::Assembly(side));
            return true;
        }
        let mut functions = self.compilation().into_iter().flat_map(|compilation| &compilation.assembly.functions);
        let callee = functions.position(|sides| sides[side].as_ref().is_some_and(|it| line.names(&it.assembly)));
        drop(functions);
        callee.map(|callee| self.function = callee).is_some()
    }

    fn pick_function(&self, cx: &mut Context) {
        let functions = self.compilation().into_iter().flat_map(|compilation| &compilation.assembly.functions);
        let item = |(index, sides)| {
            let Summary { name, sizes } = summary(sides, self.is_change());
            Item::new(name, sizes, index)
        };
        let pick = |this: &mut Self, _: &mut Context, index: usize| {
            // The list may be that of an earlier compilation.
            this.function = index.min(this.compilation().map_or(0, |it| it.assembly.functions.len() - 1));
        };
        cx.open(Picker::new("Compiled functions", functions.enumerate().map(item).collect(), on(pick)));
    }
}

/// Whether a row starts a change or, with only one side, a block.
fn is_stop(page: &Page, side: Side, row: usize) -> bool {
    if page.sides.before.is_none() || page.sides.after.is_none() {
        return page.line(side, row).is_some_and(|line| line.kind == LineKind::Block);
    }
    page.rows[row].is_changed && (row == 0 || !page.rows[row - 1].is_changed)
}
