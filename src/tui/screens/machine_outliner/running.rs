//! Having `llc` run, and going to the places that it names.

use super::state::MachineOutliner;
use super::wording::searched_text;
use crate::machine::{Occurrence, Origin, symbol_name};
use crate::tui::context::{Context, Request};
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::screens::explore::Explore;

pub(super) const RUNNING: Lane = Lane::new("machine outliner").stoppable();

impl MachineOutliner {
    /// Runs `llc` again if the revision or the option is another.
    pub(super) fn refresh_run(&mut self, cx: &mut Context) {
        let key @ (_, enable) = (cx.revision(), self.enable);
        if cx.module.is_none() || !self.outcome.rekey(key) {
            return;
        }
        self.listed.clear();
        let (Some(document), llvm) = (cx.document().cloned(), cx.config.llvm.clone()) else { return };
        let work = move |control: &Control| {
            let run = llvm.llc().and_then(|llc| llc.machine_outliner(&document, enable, &control.cancel));
            let texts = run.iter().flat_map(|run| &run.groups).map(searched_text).collect();
            Ok((run.map_err(|error| error.to_string()), texts))
        };
        cx.spawn_for(RUNNING, "running llc's machine outliner", work, move |this: &mut Self, _, (outcome, texts)| {
            this.texts = texts;
            this.outcome.set(key, outcome);
            this.relist();
        });
    }

    /// Shows the chosen place on the Explore screen: its instruction, or else its block or its function.
    pub(super) fn open_place(&self, cx: &mut Context) {
        let (Some(place), Some(document)) = (self.chosen_place().cloned(), cx.document().cloned()) else { return };
        let (name, origin) = match place {
            Occurrence { function: Some(name), origin } => (name, origin),
            Occurrence { origin: Some(Origin::Location(location)), .. } => {
                let line = format!("{}:{}", location[0].file, location[0].line);
                return cx.requests.push_back(Request::Act(Action::Goto, line));
            }
            _ => return cx.say("llc does not tell where this is"),
        };
        let find = move |_: &_| {
            let global = document.definitions().find(|&global| symbol_name(&document, global) == name);
            let global = global.ok_or_else(|| anyhow::anyhow!("{name} is a function that llc has added"))?;
            Ok((global, origin.and_then(|origin| origin.first_inst(&document, global))))
        };
        cx.spawn_for(Lane::QUERY, "looking for the place", find, |explore: &mut Explore, cx, (global, inst)| {
            explore.jump_to_code(cx, global, inst);
        });
    }
}
