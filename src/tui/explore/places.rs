//! Going to a place that the user names.

use super::Pane;
use crate::syntax::Document;
use crate::tui::app::{App, Effect};
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Item, Picker, Prompt};
use crate::workspace::{Excerpt, Place, PlaceError, title};

/// What a place comes to.
enum Found {
    /// A byte of the text, which need not be in a function that parses.
    Byte(u32),
    /// A function or a block.
    Code(Excerpt),
    /// The first code of a source line in each function that has any.
    Source(Vec<Excerpt>),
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
    Ok(if matches!(place, Place::Source(..)) { Found::Source(excerpts) } else { Found::Code(excerpts[0]) })
}

impl App {
    pub(in crate::tui) fn ask_place(&mut self) {
        self.open(Prompt::new("Go to (@function:block, IR line, file.c:line)", "", App::go_to_place));
    }

    pub(in crate::tui) fn go_to_place(&mut self, text: &str) {
        let (Some(document), text) = (self.document().cloned(), text.trim().to_owned()) else { return };
        let (label, heading) = (format!("looking for {text}"), format!("Functions with code of {text}"));
        self.spawn(
            Lane::Query,
            label,
            move |_| Ok(find(&document, &text)),
            |app, found| {
                let is_start = app.explore.sheet.is_none();
                match found {
                    Ok(Found::Byte(offset)) => {
                        if is_start {
                            app.open_first();
                        }
                        app.go_to_offset(offset);
                    }
                    Ok(Found::Code(excerpt)) => app.go_to_label(excerpt),
                    Ok(Found::Source(excerpts)) => app.go_to_source(heading, excerpts),
                    Err(error) if is_start => app.effects.push(Effect::Abort(error.to_string())),
                    Err(error) => app.fail(error.to_string()),
                }
            },
        );
    }

    fn go_to_source(&mut self, heading: String, excerpts: Vec<Excerpt>) {
        let Some(document) = self.document().cloned() else { return };
        if !self.explore.source.shows {
            self.explore_act(Action::Source);
        }
        let here = self.explore.sheet.as_ref().map(|sheet| sheet.global);
        let own = excerpts.iter().find(|excerpt| Some(excerpt.global) == here);
        self.go_to_excerpt(*own.unwrap_or(&excerpts[0]));
        if own.is_none() && excerpts.len() > 1 {
            let items = excerpts.iter().map(|&excerpt| Item::new(title(&document, excerpt.global), "", excerpt));
            self.open(Picker::new(heading, items.collect(), App::go_to_excerpt));
        }
    }

    fn go_to_label(&mut self, Excerpt { global, first, .. }: Excerpt) {
        self.jump(global, move |app| {
            let block = app.explore.sheet.as_ref().and_then(|sheet| Some(sheet.function.as_ref()?.block_of(first)));
            block.inspect(|&block| app.explore.go_to_block(block));
            app.explore.panes.focus = Pane::Code;
        });
    }

    fn go_to_excerpt(&mut self, Excerpt { global, first, .. }: Excerpt) {
        self.jump(global, move |app| {
            app.explore.go_to_inst(first);
            app.explore.panes.focus = Pane::Code;
        });
    }
}
