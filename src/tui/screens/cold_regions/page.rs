//! What is shown of the row at the cursor: the reasons for its fate, and its place in the graph.

use super::rows::Row;
use crate::graph::{self, Drawing};
use crate::ir::Block;
use crate::split::{self, Scope, Splitting};
use crate::tui::look::{Paragraph, Rich, Role};
use crate::workspace::names::readable;

/// How many paragraphs an answer has at most.
pub const MOST_PARAGRAPHS: usize = 60;

/// The text and the marks of one row.
#[derive(Default)]
pub struct Page {
    pub title: String,

    pub text: Vec<Paragraph>,
    pub marked: Vec<Block>,
    /// The block that the graph keeps in view.
    pub cursor: Option<Block>,
}

impl Page {
    pub fn of(splitting: &Splitting, row: &Row, options: graph::Options) -> (Self, Option<Drawing>) {
        let (document, plan, title) = (splitting.document(), &splitting[row.global], row.function.clone());
        let (Ok(function), Some(explainer)) = (document.function(row.global), splitting.explain(row.global)) else {
            return (
                Self { title, text: vec![Paragraph::new("This function does not parse.")], ..Self::default() },
                None,
            );
        };
        let asked = match row.scope {
            Scope::SubRegion(id) => vec![plan.cold_blocks[splitting[id].cold_block].block],
            Scope::ColdBlock(id) => vec![splitting[id].block],
            Scope::Function(_) | Scope::Module => function.blocks().collect(),
        };
        let mut paragraphs: Vec<_> = explainer.answer(&asked).take(MOST_PARAGRAPHS).collect();
        // The row's own fate comes first, since a small pane shows little else.
        if let Some(own) =
            paragraphs.iter().rposition(|it| it.block.is_some() && it.block == row.blocks.first().copied())
        {
            paragraphs[..=own].rotate_right(1);
        }
        let text = paragraphs.iter().flat_map(lines_of).collect();
        let drawing = Drawing::new(document, function, &graph::Options { cold: plan.cold_code(), ..options });
        let cursor = row.blocks.first().copied().or(function.entry());
        (Self { title, text, marked: row.blocks.clone(), cursor }, Some(drawing))
    }
}

fn lines_of(paragraph: &split::Paragraph) -> impl Iterator<Item = Paragraph> {
    let line = |line: &String| {
        // An item of a cost wraps beside its figure, which two spaces set off.
        let figure = line.trim_start().split_once("  ").map_or(0, |(_, words)| line.len() - words.len());
        Rich::from("  ").text(readable(line)).hanging(2 + figure)
    };
    let heading = Paragraph::new(Rich::new(Role::Strong, readable(&paragraph.heading)));
    [heading].into_iter().chain(paragraph.lines.iter().map(line))
}
