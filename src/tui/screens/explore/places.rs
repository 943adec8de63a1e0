//! Going to a place that the user names.

use super::state::{Explore, Pane};
use crate::syntax::Document;
use crate::tui::context::{Context, on};
use crate::tui::event::Effect;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker, Prompt};
use crate::workspace::{Excerpt, Place, PlaceError, title};
use std::path::PathBuf;

/// What a place comes to.
enum Found {
    /// A byte of the text, which need not be in a function that parses.
    Byte(u32),
    /// A function or a block.
    Code(Excerpt),
    /// The first code of a source line in each function that has any.
    Source { excerpts: Vec<Excerpt>, file: PathBuf, line: u32 },
}

fn find(document: &Document, text: &str) -> Result<Found, PlaceError> {
    let place: Place = text.parse()?;
    if let Place::Lines(lines) = &place
        && let Some(span) = document.line_span(*lines.start())
    {
        return Ok(Found::Byte(span.end.saturating_sub(1).max(span.start)));
    }
    let mut excerpts = place.resolve(document)?;
    excerpts.dedup_by_key(|excerpt| excerpt.global);
    Ok(match place {
        Place::Source(file, lines) => Found::Source { excerpts, file: file.into(), line: *lines.start() as u32 },
        _ => Found::Code(excerpts[0]),
    })
}

pub fn ask_place(cx: &mut Context) {
    cx.open(Prompt::new("Go to (@function:block, IR line, file.c:line)", "", go_to_place));
}

pub fn go_to_place(cx: &mut Context, text: String) {
    let (Some(document), text) = (cx.document().cloned(), text.trim().to_owned()) else { return };
    let (label, heading) = (format!("looking for {text}"), format!("Functions with code of {text}"));
    let search = move |_: &_| Ok(find(&document, &text));
    cx.spawn_for(Lane::QUERY, label, search, |explore: &mut Explore, cx, found| {
        let is_start = explore.sheet.is_none();
        match found {
            Ok(Found::Byte(offset)) => {
                if is_start {
                    explore.open_first(cx);
                }
                explore.go_to_offset(cx, offset);
            }
            Ok(Found::Code(excerpt)) => explore.go_to_label(cx, excerpt),
            Ok(Found::Source { excerpts, file, line }) => explore.go_to_source(cx, heading, excerpts, file, line),
            Err(error) if is_start => cx.effects.push(Effect::Abort(error.to_string())),
            Err(error) => cx.fail(error.to_string()),
        }
    });
}

impl Explore {
    fn go_to_source(&mut self, cx: &mut Context, heading: String, excerpts: Vec<Excerpt>, file: PathBuf, line: u32) {
        let Some(document) = cx.document().cloned() else { return };
        let go = move |this: &mut Self, cx: &mut Context, it: Excerpt| {
            this.jump_to_source(cx, it.global, it.first, file, line)
        };
        let here = self.sheet.as_ref().map(|sheet| sheet.global);
        let own = excerpts.iter().find(|excerpt| Some(excerpt.global) == here);
        go.clone()(self, cx, *own.unwrap_or(&excerpts[0]));
        if own.is_none() && excerpts.len() > 1 {
            let items = excerpts.iter().map(|&excerpt| Item::new(title(&document, excerpt.global), "", excerpt));
            cx.open(Picker::new(heading, items.collect(), on(go)));
        }
    }

    fn go_to_label(&mut self, cx: &mut Context, Excerpt { global, first, .. }: Excerpt) {
        self.jump(cx, global, move |this, _| {
            let block = this.sheet.as_ref().and_then(|sheet| Some(sheet.function.as_ref()?.block_of(first)));
            block.inspect(|&block| this.go_to_block(block));
            this.panes.focus = Pane::Code;
        });
    }
}
