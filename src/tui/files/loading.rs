//! Getting the module, and each later version of it, from its file or from a build.

use super::lanes::{BUILD, LOAD, RELOAD, SAVE, is_writing};
use crate::toolchain::{self, Finished, Invocation, LoadError, Loaded, Stamp, Stored};
use crate::tui::context::{Context, Request};
use crate::tui::event::Effect;
use crate::tui::input::Action;
use crate::tui::jobs::Lane;
use crate::tui::layers::Report;
use crate::tui::look::Rich;
use crate::tui::module::{BuildProblem, OpenModule, Trigger};
use crate::workspace::changed_globals;

const DEMO: &str = include_str!("../../../examples/demo.ll");

const CHANGES: Lane = Lane::new("changes").outlasting_revision();

/// Has the files of the command line watched.
pub fn watch(cx: &mut Context) {
    let modules = cx.options.watched_files();
    cx.load_state.is_watched = !modules.is_empty();
    cx.effects.push(Effect::Watch { modules, sources: cx.options.watch.clone() });
}

/// Notes that changes on disk will go unnoticed.
pub fn cannot_watch(cx: &mut Context, reason: &str) {
    cx.load_state.is_watched = false;
    cx.fail(format!("{reason}; {} reloads", cx.key(Action::Reload)));
}

/// Builds the module if there is a command for that, and reads it.
pub fn reload(cx: &mut Context) {
    if cx.options.build.is_some() {
        build(cx);
    } else if cx.module.is_some() && cx.options.path().is_none() {
        cx.fail(format!("{} is not a file that can be read again", cx.options.file_name()));
    } else {
        load(cx);
    }
}

pub fn build(cx: &mut Context) {
    let Some(line) = cx.options.build.clone() else { return };
    cx.spawn(
        BUILD,
        line.clone(),
        move |control| Ok(Invocation::shell(&line).run_for_messages(&control.cancel)?),
        |cx, Finished { status, messages, .. }| {
            let failure = || BuildProblem::Failed(format!("{}\n{status}", messages.trim_end()));
            build_ended(cx, (!status.success()).then(failure));
        },
    );
}

/// Reads what the build has left, however it ended.
pub fn build_ended(cx: &mut Context, problem: Option<BuildProblem>) {
    cx.load_state.build = problem;
    if cx.module.is_some() { file_changed(cx) } else { load(cx) }
}

/// Reads the module's file again, if that is another version than the one that is known.
pub fn file_changed(cx: &mut Context) {
    // A build or a save of our own looks again when it has ended.
    let is_ours = cx.jobs.is_busy(BUILD) || cx.jobs.is_busy(SAVE);
    if cx.options.path().is_some() && !is_ours && (has_changed_on_disk(cx) || cx.load_state.unreadable.is_some()) {
        load(cx);
    }
}

pub fn has_changed_on_disk(cx: &Context) -> bool {
    cx.options.path().and_then(Stamp::at) != cx.module.as_ref().and_then(|module| module.stamp)
}

pub fn load(cx: &mut Context) {
    let (file, llvm) = (cx.options.file.clone(), cx.config.llvm.clone());
    let read = move || match file {
        Some(file) => toolchain::load(&file, &llvm),
        None => Ok(Loaded { text: DEMO.into(), stored: Stored::Text, stamp: None }),
    };
    let lane = if cx.module.is_some() { RELOAD } else { LOAD };
    cx.spawn(lane, format!("reading {}", cx.options.file_name()), |_| Ok(read().map(OpenModule::of)), loaded);
}

fn loaded(cx: &mut Context, outcome: Result<OpenModule, LoadError>) {
    cx.load_state.unreadable = outcome.as_ref().err().map(ToString::to_string);
    match outcome {
        Err(error) if cx.module.is_none() && cx.options.build.is_none() => {
            cx.effects.push(Effect::Abort(error.to_string()));
        }
        Err(_) => {}
        Ok(_) if cx.has_unsaved() || is_writing(cx) => cx.requests.push_back(Request::Conflict),
        Ok(module) => adopt(cx, module),
    }
}

/// Goes on in a module that was just read, with the marks and the editor of the last version.
pub fn adopt(cx: &mut Context, mut module: OpenModule) {
    if let Some(mut old) = cx.module.take() {
        (*module.history.marks(), module.draft) = (std::mem::take(old.history.marks()), old.draft.take());
        let new = module.document().clone();
        let compare = move |_: &_| Ok(changed_globals(old.document(), &new));
        cx.spawn(CHANGES, "comparing with the last version", compare, |cx, phrases| {
            cx.module.iter_mut().for_each(|module| module.changes.extend_from_slice(&phrases));
            announce_changes(cx);
        });
    }
    cx.module = Some(module);
    cx.enter_revision(Trigger::Reload);
}

/// Says what the revision in use means for outlining. After a reload, that goes in front of what is known so far.
pub fn note_changes(cx: &mut Context, phrases: Vec<String>) {
    let Some(module) = &mut cx.module else { return };
    match module.current.trigger {
        Trigger::Reload => {
            module.changes.splice(..0, phrases);
            announce_changes(cx);
        }
        Trigger::Edit => cx.say(Rich::default().dim("Edited: ").text(phrases.join("; "))),
        Trigger::Command => {}
    }
}

fn changes(cx: &Context) -> &[String] {
    cx.module.as_ref().map_or(&[], |module| &module.changes)
}

fn announce_changes(cx: &mut Context) {
    let changes = changes(cx);
    let said = match changes.split_at_checked(3) {
        Some((first, rest @ [_, ..])) => {
            format!("{}; {} more ({})", first.join("; "), rest.len(), cx.key(Action::Changes))
        }
        _ if changes.is_empty() => "no code changed".into(),
        _ => changes.join("; "),
    };
    cx.say(Rich::default().dim("Reloaded: ").text(said));
}

pub fn list_changes(cx: &mut Context) {
    match changes(cx) {
        [] => cx.say("No reload has changed any code"),
        changes => cx.open(Report::of_text("The last reload", &changes.join("\n"))),
    }
}
