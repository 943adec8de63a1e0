//! The Explore screen: the functions, and one of them as a graph and as IR, with the verdict on its marks.

mod blocks;
mod draw;
mod editor;
mod graph;
mod marking;
mod navigate;
mod opening;
mod passage;
mod places;
mod search;
mod source;
mod verdict;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::editor::Editor;
use self::graph::GraphStyle;
use self::navigate::Jumps;
use self::opening::Visit;
pub use self::passage::{Grain, Passage};
use self::source::SourcePane;
use self::verdict::{Faults, Verdict};
use super::app::App;
use super::input::Action;
use super::layers::Input;
use super::widgets::{CodePane, Cursor, GraphPane, Panes, TextPane};
use crate::extract::Passing;
use crate::ir::{Block, Inst};
use crate::workspace::{Marks, Sheet};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
enum Pane {
    Functions,
    #[default]
    Graph,
    Code,
    Source,
    Verdict,
}

/// The state of the screen.
#[derive(Default)]
pub struct Explore {
    /// The function in view.
    pub sheet: Option<Arc<Sheet>>,
    /// What is marked in it.
    pub marks: Marks,
    /// A sentence on the marks that a change of the function has cost.
    lost_marks: Option<String>,
    passing: Passing,
    pub editor: Option<Editor>,
    /// The function that the user last asked for, which a reload may have lost for a while.
    wanted: String,
    visits: FxHashMap<String, Visit>,
    jumps: Jumps,
    panes: Panes<Pane>,
    functions: Cursor,
    /// Whether the list of functions shows, if the user has said so. Otherwise the width decides.
    list_wanted: Option<bool>,
    list_shows: bool,
    graph: GraphPane,
    style: GraphStyle,
    code: CodePane,
    source: SourcePane,
    /// The row where the range that is being marked began.
    anchor: Option<usize>,
    verdict: Option<Verdict>,
    verdict_pane: TextPane,
}

impl Explore {
    /// The cursor's block.
    pub fn block(&self) -> Option<Block> {
        self.code.block(&self.sheet.as_ref()?.listing)
    }

    /// The cursor's instruction.
    pub fn inst(&self) -> Option<Inst> {
        self.sheet.as_ref()?.listing.rows().get(self.code.row())?.inst()
    }

    /// The name of the value at the cursor.
    pub fn value(&self) -> Option<String> {
        self.code.value(&self.sheet.as_ref()?.listing)
    }

    fn faults(&self) -> Faults {
        self.verdict.as_ref().map(|verdict| verdict.faults).unwrap_or_default()
    }

    /// Moves the cursor to a block's label.
    pub fn go_to_block(&mut self, block: Block) {
        if let Some(rows) =
            self.sheet.as_ref().map(|sheet| sheet.listing.rows_of_block(block)).filter(|rows| !rows.is_empty())
        {
            self.code.reveal(rows);
        }
    }

    /// Moves the cursor to an instruction.
    pub fn go_to_inst(&mut self, inst: Inst) {
        if let Some(row) = self.sheet.as_ref().and_then(|sheet| sheet.listing.row_of_inst(inst)) {
            self.code.go(row);
        }
    }
}

impl App {
    /// Carries out an action if it means something here, and says whether it does.
    pub(super) fn explore_act(&mut self, action: Action) -> bool {
        match action {
            Action::NextPane | Action::PreviousPane => {
                let mut order = vec![Pane::Functions, Pane::Graph, Pane::Code, Pane::Source, Pane::Verdict];
                order.retain(|&pane| pane != Pane::Source || self.explore.source.shows);
                self.explore.panes.cycle(&order, action);
            }
            Action::Source => self.switch_source(),
            Action::FunctionList => self.switch_function_list(),
            Action::Back if self.explore.anchor.is_some() => self.set_marks(Marks::default()),
            Action::Back if self.explore.graph.overview => self.explore.graph.overview = false,
            Action::Mark => self.toggle_mark(),
            Action::MarkRange => self.toggle_range(),
            Action::MarkLoop => self.mark_loop(),
            Action::MarkSubtree => self.mark_subtree(),
            Action::MarkSmallest => self.mark_smallest(),
            Action::Regions => self.pick_region(),
            Action::Mend => self.mend(),
            Action::ClearMarks => self.set_marks(Marks::default()),
            Action::NextPhase => self.step_through_marks(),
            Action::Accept => self.accept_marks(),
            Action::Follow => self.follow(),
            Action::Definition => self.go_to_definition(),
            Action::Uses => self.list_uses(),
            Action::Callers => self.list_callers(),
            Action::Callees => self.list_callees(),
            Action::Blocks => self.pick_block(),
            Action::Edges => self.pick_edge(),
            Action::Search => self.ask_search(),
            Action::NextMatch | Action::PreviousMatch => self.next_match(action),
            Action::Copy => self.copy_rows(),
            Action::Edit => self.start_editing(),
            Action::ExternalEditor => self.edit_outside(),
            Action::GraphView => self.pick_view(),
            Action::Overview => self.switch_overview(),
            Action::GraphDetail => self.switch_boxes(),
            Action::Fold => self.fold(),
            Action::FoldAll => self.fold_all(),
            _ => return self.move_in(self.explore.panes.focus, action),
        }
        true
    }

    fn move_in(&mut self, pane: Pane, action: Action) -> bool {
        let explore = &mut self.explore;
        let (Some(module), Some(sheet)) = (&self.module, explore.sheet.clone()) else { return false };
        let moved = match pane {
            Pane::Functions if action == Action::Right => {
                explore.panes.focus = Pane::Graph;
                true
            }
            Pane::Functions if explore.functions.step(action, module.catalog.count()) => {
                self.open_listed();
                return true;
            }
            Pane::Source => explore.move_in_source(action),
            Pane::Verdict if explore.verdict_pane.step(action) => return true,
            Pane::Graph if let Some(from) = explore.block().or(sheet.blocks().next()) => {
                explore.graph.step(action, from).map(|block| explore.go_to_block(block)).is_some()
            }
            _ => false,
        };
        let moved = moved || self.explore.code.step(action, &sheet.listing);
        self.extend_range();
        moved
    }

    /// Takes a click, a drag or a notch of the wheel.
    pub(super) fn explore_pointer(&mut self, input: Input) {
        let Some(sheet) = self.explore.sheet.clone() else { return };
        let explore = &mut self.explore;
        match input {
            Input::Wheel(point, action) => match explore.panes.at(point) {
                Some(Pane::Graph) => explore.graph.wheel(action),
                Some(Pane::Functions) => _ = self.move_in(Pane::Functions, action),
                Some(pane) => (0..3).for_each(|_| _ = self.move_in(pane, action)),
                None => {}
            },
            Input::Click(point) | Input::RightClick(point) => {
                let Some(pane) = explore.panes.at(point) else { return };
                (explore.panes.focus, explore.anchor) = (pane, None);
                let hit = match pane {
                    Pane::Functions => {
                        explore.functions.click(point, self.module.as_ref().map_or(0, |it| it.catalog.count()));
                        return self.open_listed();
                    }
                    Pane::Graph => explore.graph.click(point).map(|block| explore.go_to_block(block)).is_some(),
                    Pane::Code => {
                        explore.code.click(point, &sheet.listing);
                        true
                    }
                    Pane::Source => {
                        explore.click_source(point);
                        true
                    }
                    Pane::Verdict => false,
                };
                if hit && matches!(input, Input::RightClick(_)) {
                    self.toggle_mark();
                }
            }
            Input::Drag(point) if explore.panes.focus == Pane::Graph => explore.graph.drag(point),
            Input::Drag(point) if explore.panes.focus == Pane::Code => {
                let start = explore.code.row();
                if let Some(row) = explore.code.row_at(point, &sheet.listing).filter(|&row| row != start) {
                    explore.anchor.get_or_insert(start);
                    explore.code.go(row);
                    self.extend_range();
                }
            }
            _ => {}
        }
    }

    fn switch_function_list(&mut self) {
        let explore = &mut self.explore;
        explore.list_wanted = Some(!explore.list_shows);
        explore.panes.focus = match explore.panes.focus {
            _ if !explore.list_shows => Pane::Functions,
            Pane::Functions => Pane::Graph,
            other => other,
        };
        explore.list_shows = !explore.list_shows;
    }

    fn copy_rows(&mut self) {
        let Explore { sheet: Some(sheet), marks, code, .. } = &self.explore else { return };
        let rows: Vec<_> = if marks.is_empty() { vec![code.row()] } else { marks.rows(&sheet.listing).collect() };
        let text = rows.iter().map(|&row| sheet.listing.lines(row..row + 1)).collect();
        self.copy(text, &crate::trace::counted(rows.len(), "line"));
    }

    /// What is most worth doing now.
    pub(super) fn explore_hints(&self) -> Vec<Action> {
        use Action::*;
        let explore = &self.explore;
        let is_broken = explore.sheet.as_ref().is_some_and(|sheet| !sheet.errors.is_empty());
        match (explore.panes.focus, &explore.verdict) {
            _ if self.module.is_none() && self.options.build.is_some() => vec![Reload],
            _ if explore.editor.is_some() => {
                vec![EditorLeave, EditorSave, EditorUndo, EditorRedo, EditorError, EditorDiscard]
            }
            (Pane::Functions, _) => vec![Follow, Search, NextPane, Candidates, Palette],
            (Pane::Source, _) => vec![Follow, Mark, Why, NextCandidate, ExternalEditor, Source, NextPane],
            _ if is_broken => vec![Edit, ExternalEditor, Problems, Function, NextPane],
            (_, Some(verdict)) if verdict.is_eligible() => {
                vec![Mark, NextPhase, Accept, ClearMarks, Why, Measure, Compare, Export]
            }
            (_, Some(_)) => vec![Mark, Mend, ClearMarks, Why, NextPane],
            (Pane::Code, None) => {
                vec![Mark, MarkRange, Follow, Uses, Search, Why, Edit, Source, Details, NextPane]
            }
            _ => vec![
                Mark,
                MarkLoop,
                Regions,
                Function,
                NextPane,
                Why,
                Edges,
                GraphView,
                Overview,
                GraphDetail,
                Fold,
                Edit,
            ],
        }
    }
}
