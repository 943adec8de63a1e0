//! Opening the first function: the one that the command line names, or else the one that was last left.

use super::marks::keep_marks;
use super::state::Explore;
use crate::tui::context::Context;
use crate::tui::event::Effect;
use crate::workspace::KeptMarks;

impl Explore {
    pub(super) fn open_first(&mut self, cx: &mut Context) {
        let Some(document) = cx.document().cloned() else { return };
        if self.resume_function(cx) {
            return;
        }
        let global = match cx.options.function.take() {
            Some(name) => match document.definition_named(&name) {
                Ok(global) => Some(global),
                Err(error) => return cx.effects.push(Effect::Abort(error.to_string())),
            },
            None => document.definitions().next(),
        };
        let Some(global) = global else { return };
        self.open_function(cx, global, |this, cx| {
            let (names, Some(sheet)) = (std::mem::take(&mut cx.options.marks), this.sheet.clone()) else {
                return;
            };
            if names.is_empty() {
                return;
            }
            let Some(function) = &sheet.function else {
                // They apply once the function is mended.
                let labels = names.iter().map(|name| name.trim_start_matches('%').to_owned()).collect();
                return keep_marks(cx, &sheet, KeptMarks::Labels(labels));
            };
            match names.iter().map(|name| sheet.document.block_named(function, name)).collect::<Result<Vec<_>, _>>() {
                Ok(blocks) => {
                    this.go_to_block(blocks[0]);
                    this.set_marks(cx, blocks.into_iter().collect());
                }
                Err(error) => cx.effects.push(Effect::Abort(error.to_string())),
            }
        });
    }
}
