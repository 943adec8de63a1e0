//! What is wrong beyond the function in view: with the build, with the file, or elsewhere in the module.

use super::state::Explore;
use crate::syntax::Diagnostic;
use crate::tui::context::{Context, on};
use crate::tui::files;
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};
use crate::tui::module::BuildProblem;
use crate::workspace::title;

/// How many errors are listed.
const MOST_LISTED: usize = 5_000;

/// Why there is no function to show. While one is merely being read, that is nothing.
pub fn why_no_function(cx: &Context) -> &str {
    match &cx.module {
        Some(module) if module.current.catalog.count() == 0 => "No function in this module has a body.",
        Some(_) => "",
        None if cx.jobs.is_busy(files::BUILD) => "Waiting for the build.",
        None => cx.load_state.unreadable.as_deref().filter(|_| cx.load_state.build.is_some()).unwrap_or_default(),
    }
}

pub fn list_problems(cx: &mut Context) {
    if let Some(BuildProblem::Failed(said)) = &cx.load_state.build {
        return cx.open(Report::of_output(cx.options.build.clone().unwrap_or_default(), said.trim_start()));
    }
    let Some(module) = &cx.module else { return cx.say("There is no module to check") };
    let (document, Some(errors)) = (module.document(), module.errors()) else {
        cx.say("Checking the module…");
        return files::check(cx, list_problems);
    };
    let item = |error: &Diagnostic| {
        let (line, column) = document.line_column(error.span.start);
        let within = document.global_at(error.span.start).map(|global| title(document, global));
        let label = Rich::default().dim(format!("{line}:{column}  ")).text(&error.message);
        Item::new(label, within.unwrap_or_default(), error.span.start)
    };
    let items: Vec<_> = errors.iter().take(MOST_LISTED).map(item).collect();
    if items.is_empty() {
        cx.say(Rich::new(Role::Good, "The whole module parses and verifies"));
    } else {
        cx.open(Picker::new("Errors", items, on(Explore::go_to_offset)));
    }
}
