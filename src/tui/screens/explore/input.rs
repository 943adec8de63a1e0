//! What the Explore screen makes of each action and of the mouse.

use ratatui::layout::Rect;

use super::functions::pick_function;
use super::graph::{pick_view, switch_frequencies};
use super::places::{ask_place, go_to_place};
use super::problems::list_problems;
use super::state::{Explore, Pane, Sharing};
use crate::tui::context::{Context, ScreenId};
use crate::tui::input::{Action, Input, Scope};
use crate::tui::look::Canvas;
use crate::tui::screen::Screen;
use crate::tui::subject::Subject;
use crate::tui::tools::Export;
use crate::wording::counted;
use crate::workspace::{Marks, SavedScreen, SavedSession};

/// In a graph with more columns, the hints start with the ways to see less of it.
const WIDE_GRAPH: i32 = 400;

impl Screen for Explore {
    fn tab(&self, _: &Context) -> Option<(&'static str, Action)> {
        Some(("Explore", Action::Explore))
    }

    fn scope(&self) -> Scope {
        if self.editor.is_some() { Scope::Editor } else { Scope::Explore }
    }

    fn act(&mut self, cx: &mut Context, action: Action) -> bool {
        match action {
            _ if self.editor.is_some() => self.editor_act(cx, action),
            Action::NextPane | Action::PreviousPane => {
                let mut order = vec![Pane::Functions, Pane::Graph, Pane::Code, Pane::Source, Pane::Preview];
                order.retain(|&pane| pane != Pane::Source || self.source.shows);
                self.panes.cycle(&order, action);
            }
            Action::Source => self.switch_source(),
            Action::FunctionList => self.switch_function_list(),
            Action::Back if self.anchor.is_some() => self.set_marks(cx, Marks::default()),
            Action::Back if self.graph.overview => self.graph.overview = false,
            Action::Back if cx.viewing.zoomed || !cx.viewing.search.is_empty() => return false,
            Action::Back if self.focus().is_some() => self.set_focus(cx, None),
            Action::Back => return self.widen_remarks(cx),
            Action::Cases => self.pick_case(cx),
            Action::Neighbours => self.switch_neighbours(cx),
            Action::OuterFrame | Action::InnerFrame => self.switch_frame(action),
            Action::NextRemark | Action::PreviousRemark => self.next_remark(cx, action),
            Action::Mark => self.toggle_mark(cx),
            Action::MarkRange => self.toggle_range(cx),
            Action::MarkLoop => self.mark_loop(cx),
            Action::MarkSubtree => self.mark_subtree(cx),
            Action::MarkSmallest => self.mark_smallest(cx),
            Action::Regions => self.pick_region(cx),
            Action::Mend => self.mend(cx),
            Action::Merge => self.step_through_sharing(cx, Sharing::Merge),
            Action::Roll => self.step_through_sharing(cx, Sharing::Roll),
            Action::ClearMarks => self.set_marks(cx, Marks::default()),
            Action::NextPhase => self.step_through_marks(cx),
            Action::Follow => self.follow(cx),
            Action::Definition => self.go_to_definition(cx),
            Action::Uses => self.list_uses(cx),
            Action::Callers => self.list_callers(cx),
            Action::Callees => self.list_callees(cx),
            Action::Blocks => self.pick_block(cx),
            Action::Edges => self.pick_edge(cx),
            Action::Search => self.ask_search(cx),
            Action::NextMatch | Action::PreviousMatch => self.next_match(cx, action),
            Action::Copy => self.copy_rows(cx),
            Action::Edit => self.start_editing(cx),
            Action::ExternalEditor => self.edit_outside(cx),
            Action::GraphView => pick_view(cx),
            Action::Overview => self.switch_overview(),
            Action::GraphDetail => self.switch_boxes(cx),
            Action::Fold => self.fold(cx),
            Action::FoldAll => self.fold_all(cx),
            _ => return self.move_in(cx, self.panes.focus, action),
        }
        true
    }

    fn act_anywhere(&mut self, cx: &mut Context, action: Action, argument: &str) -> bool {
        match action {
            Action::Explore => cx.show(ScreenId::of::<Self>()),
            Action::Steps => self.step_through_marks(cx),
            Action::Frequencies => switch_frequencies(cx),
            Action::Aggregate => self.switch_aggregate(cx),
            Action::Function if argument.is_empty() => pick_function(cx),
            Action::Function => self.open_named(cx, argument),
            Action::Goto if argument.is_empty() => ask_place(cx),
            Action::Goto => go_to_place(cx, argument.into()),
            Action::JumpBack | Action::JumpForward => self.retrace(cx, action),
            Action::Remarks if argument.is_empty() => self.list_remarks(cx),
            Action::Remarks => self.open_remarks(cx, argument),
            Action::Problems => list_problems(cx),
            _ => return false,
        }
        true
    }

    fn input(&mut self, cx: &mut Context, input: Input) {
        if self.editor.is_some() { self.editor_input(cx, input) } else { self.pointer(cx, input) }
    }

    fn refresh(&mut self, cx: &mut Context) {
        self.refresh_sheet(cx);
        self.refresh_focus(cx);
        self.refresh_notes(cx);
        self.refresh_source(cx);
        self.refresh_preview(cx);
        self.refresh_sharing(cx);
        self.refresh_remarks(cx);
    }

    fn file_changed(&mut self, cx: &mut Context) {
        self.check_remark_files(cx);
    }

    fn remember(&self, cx: &Context, saved: &mut SavedSession, _: bool) {
        self.remember_places(cx, saved);
    }

    fn resume(&mut self, cx: &mut Context, saved: &SavedSession) {
        if saved.screen == SavedScreen::Explore && saved.phase.is_some() && !self.marks.is_empty() {
            self.step_from(cx, saved.phase.clone());
        }
    }

    fn draw(&mut self, cx: &Context, canvas: &mut Canvas, area: Rect) {
        self.draw_panes(cx, canvas, area);
    }

    fn hints(&self, cx: &Context) -> Vec<Action> {
        use Action::*;
        let is_broken = self.sheet.as_ref().is_some_and(|sheet| !sheet.errors.is_empty());
        match (self.panes.focus, &self.preview) {
            _ if cx.module.is_none() && cx.options.build.is_some() => vec![Reload],
            _ if self.editor.is_some() => {
                vec![EditorLeave, EditorSave, EditorUndo, EditorRedo, EditorError, EditorDiscard]
            }
            (Pane::Functions, _) => vec![Follow, Search, NextPane, Candidates, Palette],
            (Pane::Source, _) => vec![Follow, Mark, Why, NextCandidate, ExternalEditor, Source, NextPane],
            _ if is_broken => vec![Edit, ExternalEditor, Problems, Function, NextPane],
            (_, Some(preview)) if preview.is_eligible() => {
                vec![Mark, NextPhase, Accept, ClearMarks, Why, Measure, Compare, Export]
            }
            (_, Some(_)) => vec![Mark, Mend, ClearMarks, Why, NextPane],
            _ if self.focus().is_some() => vec![Back, Cases, Neighbours, Source, NextPane, Mark, Why],
            _ if self.remarks.shown().is_some() => {
                vec![NextRemark, Remarks, Source, Function, NextPane, Mark, Follow, Search, Why, Edit]
            }
            (Pane::Code, None) => {
                vec![Mark, MarkRange, Follow, Uses, Search, Why, Edit, Source, Details, NextPane]
            }
            _ if self.graph.drawing().is_some_and(|drawing| drawing.size().width > WIDE_GRAPH) => {
                vec![Cases, Neighbours, Overview, Mark, Function, NextPane, Why, Edges, GraphView, FoldAll, Origins]
            }
            _ => vec![
                Mark,
                MarkLoop,
                Regions,
                Function,
                NextPane,
                Why,
                Origins,
                Edges,
                GraphView,
                Overview,
                GraphDetail,
                Fold,
                Edit,
            ],
        }
    }

    fn subject(&self, cx: &Context) -> Result<Subject, String> {
        self.extraction(cx)
    }

    fn exports(&self, cx: &Context) -> Vec<Export> {
        self.graph_exports(cx)
    }
}

impl Explore {
    fn move_in(&mut self, cx: &mut Context, pane: Pane, action: Action) -> bool {
        let (Some(module), Some(sheet)) = (&cx.module, self.sheet.clone()) else { return false };
        let moved = match pane {
            Pane::Functions if action == Action::Right => {
                self.panes.focus = Pane::Graph;
                true
            }
            Pane::Functions if self.functions.step(action, module.current.catalog.count()) => {
                self.open_listed(cx);
                return true;
            }
            Pane::Source => self.move_in_source(action),
            Pane::Preview if self.preview_pane.step(action) => return true,
            Pane::Graph if let Some(from) = self.block().or(sheet.blocks().next()) => {
                self.move_in_graph(cx, action, from)
            }
            _ => false,
        };
        let moved = moved || self.code.step(action, &sheet.listing);
        self.extend_range(cx);
        moved
    }

    /// Takes a click, a drag or a notch of the wheel.
    pub(super) fn pointer(&mut self, cx: &mut Context, input: Input) {
        let Some(sheet) = self.sheet.clone() else { return };
        match input {
            Input::Wheel(point, action) => match self.panes.at(point) {
                Some(Pane::Graph) => self.graph.wheel(action),
                Some(Pane::Functions) => _ = self.move_in(cx, Pane::Functions, action),
                Some(pane) => (0..3).for_each(|_| _ = self.move_in(cx, pane, action)),
                None => {}
            },
            Input::Click(point) | Input::RightClick(point) => {
                let Some(pane) = self.panes.at(point) else { return };
                (self.panes.focus, self.anchor) = (pane, None);
                let hit = match pane {
                    Pane::Functions => {
                        self.functions.click(point, cx.catalog().map_or(0, |catalog| catalog.count()));
                        return self.open_listed(cx);
                    }
                    Pane::Graph => self.graph.click(point).map(|block| self.go_to_block(block)).is_some(),
                    Pane::Code => {
                        self.code.click(point, &sheet.listing);
                        true
                    }
                    Pane::Source => {
                        self.click_source(point);
                        true
                    }
                    Pane::Preview => false,
                };
                if hit && matches!(input, Input::RightClick(_)) {
                    self.toggle_mark(cx);
                }
            }
            Input::Drag(point) if self.panes.focus == Pane::Graph => self.graph.drag(point),
            Input::Drag(point) if self.panes.focus == Pane::Code => {
                let start = self.code.row();
                if let Some(row) = self.code.row_at(point, &sheet.listing).filter(|&row| row != start) {
                    self.anchor.get_or_insert(start);
                    self.code.go(row);
                    self.extend_range(cx);
                }
            }
            _ => {}
        }
    }

    fn switch_function_list(&mut self) {
        self.list_wanted = Some(!self.list_shows);
        self.panes.focus = match self.panes.focus {
            _ if !self.list_shows => Pane::Functions,
            Pane::Functions => Pane::Graph,
            other => other,
        };
        self.list_shows = !self.list_shows;
    }

    fn copy_rows(&mut self, cx: &mut Context) {
        let Explore { sheet: Some(sheet), marks, code, .. } = self else { return };
        let rows: Vec<_> = if marks.is_empty() { vec![code.row()] } else { marks.rows(&sheet.listing).collect() };
        let text = rows.iter().map(|&row| sheet.listing.lines(row..row + 1)).collect();
        cx.copy(text, &counted(rows.len(), "line"));
    }

    fn follow(&mut self, cx: &mut Context) {
        match self.panes.focus {
            Pane::Functions => self.panes.focus = Pane::Graph,
            Pane::Graph if self.graph.overview => self.graph.overview = false,
            Pane::Graph => self.panes.focus = Pane::Code,
            Pane::Code => self.go_to_definition(cx),
            Pane::Source => self.follow_source_line(cx),
            Pane::Preview => self.go_to_fault(cx),
        }
    }
}
