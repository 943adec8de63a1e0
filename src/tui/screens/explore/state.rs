//! The state of the Explore screen.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::editor::Editor;
use super::preview::{Faults, Preview};
use super::remark_state::Remarks;
use super::source_pane::SourcePane;
use crate::extract::Passing;
use crate::graph::Frequency;
use crate::ir::{Block, Inst};
use crate::split::Splitting;
use crate::syntax::Detail;
use crate::tui::context::RevisionId;
use crate::tui::derived::{ByAddress, Derived};
use crate::tui::widgets::{CodePane, Cursor, GraphPane, Panes, TextPane};
use crate::workspace::{Bookmark, Coverage, KeptBlocks, KeptMarks, MarkedRegion, Marks, Sheet};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Pane {
    Functions,
    #[default]
    Graph,
    Code,
    Source,
    Preview,
}

/// The state of the screen.
#[derive(Default)]
pub struct Explore {
    /// The function in view.
    pub(super) sheet: Option<Arc<Sheet>>,
    /// What is marked in it.
    pub(super) marks: Marks,
    /// A sentence on the marks that a change of the function has cost.
    pub(super) lost_marks: Option<String>,
    pub(super) passing: Passing,
    pub(super) editor: Option<Editor>,
    /// The function that the user last asked for, which a reload may have lost for a while.
    pub(super) wanted: String,
    pub(super) visits: FxHashMap<String, Visit>,
    pub(super) jumps: Jumps,
    pub(super) panes: Panes<Pane>,
    pub(super) functions: Cursor,
    /// Whether the list of functions shows, if the user has said so. Otherwise the width decides.
    pub(super) list_wanted: Option<bool>,
    pub(super) list_shows: bool,
    pub(super) graph: GraphPane,
    pub(super) code: CodePane,
    pub(super) source: SourcePane,
    /// The row where the range that is being marked began.
    pub(super) anchor: Option<usize>,
    /// The revision and the detail that the sheet was last asked for in.
    pub(super) read_from: Derived<(RevisionId, Detail)>,
    /// The marks that the preview was last asked for, or why they are no region.
    pub(super) previewed: Derived<Result<MarkedRegion, String>>,
    /// How the function was last stepped through, until marks are.
    pub(super) shared: Derived<ByAddress<Sheet>, Sharing>,
    /// It stays in view while the next one is worked out.
    pub(super) preview: Option<Preview>,
    pub(super) preview_pane: TextPane,
    pub(super) remarks: Remarks,
    /// Where the outliner's candidates lie, once they have been looked for.
    pub coverage: Option<Arc<Coverage>>,
    /// The plan of hot/cold splitting, which shows in their place under the split policy.
    pub splitting: Option<Arc<Splitting>>,
    /// What the notes in the graph were last asked for, if it has any.
    pub(super) noted: Derived<Option<Notes>>,
}

/// A way to share the code of one function.
#[derive(Clone, Copy)]
pub enum Sharing {
    Merge,
    Roll,
}

/// What the notes in a graph's boxes depend on.
#[derive(PartialEq)]
pub struct Notes {
    pub sheet: ByAddress<Sheet>,
    pub frequency: Frequency,
    pub splitting: Option<ByAddress<Splitting>>,
}

/// What is remembered of a function.
#[derive(Default)]
pub struct Visit {
    pub cursor: Option<Bookmark>,
    /// The headers of its folded loops.
    pub folded: KeptBlocks,
    pub focus: Option<Focus>,
}

/// The only blocks of a function that show, in the graph and in the IR.
#[derive(Clone)]
pub struct Focus {
    /// As in "case 96".
    pub title: String,
    pub blocks: KeptBlocks,
    pub kind: FocusKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FocusKind {
    Case,
    /// It moves along when the cursor leaves it in the graph.
    Neighbourhood,
}

/// The jumps that can be retraced.
#[derive(Default)]
pub struct Jumps {
    pub back: Vec<Jump>,
    pub forward: Vec<Jump>,
}

/// Where a jump began.
#[derive(PartialEq)]
pub struct Jump {
    pub symbol: String,
    pub row: Bookmark,
    pub displaced: Option<DisplacedMarks>,
}

/// The marks of a function that a jump has replaced.
#[derive(PartialEq)]
pub struct DisplacedMarks {
    pub symbol: String,
    pub marks: KeptMarks,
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

    pub(super) fn faults(&self) -> Faults {
        self.preview.as_ref().map(|preview| preview.faults).unwrap_or_default()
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
