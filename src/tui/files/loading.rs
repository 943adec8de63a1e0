//! Getting the module or the log, and each later version of it, from its file or from a build.

use std::path::Path;
use std::time::Duration;

use super::lanes::{BUILD, LOAD, RELOAD, SAVE, is_writing};
use crate::passes::Reader;
use crate::toolchain::{self, Finished, Invocation, LoadError, Loaded, LogFile, Opened, Stamp, Stored};
use crate::tui::context::{Context, Request};
use crate::tui::event::Effect;
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::Report;
use crate::tui::look::Rich;
use crate::tui::module::{BuildProblem, OpenFile, OpenModule, Trigger};
use crate::workspace::{Notice, changed_globals};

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
    } else if is_open(cx) && cx.options.path().is_none() {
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
    if is_open(cx) { file_changed(cx) } else { load(cx) }
}

/// Reads the module's file again, if that is another version than the one that is known.
pub fn file_changed(cx: &mut Context) {
    // A build or a save of our own looks again when it has ended.
    let is_ours = cx.jobs.is_busy(BUILD) || cx.jobs.is_busy(SAVE);
    // So does the reading of a log, which may be growing all the while.
    let is_reading = cx.log.as_ref().is_some_and(|log| cx.jobs.is_busy(RELOAD) || !log.is_finished());
    let is_due = !is_ours && !is_reading;
    if cx.options.path().is_some() && is_due && (has_changed_on_disk(cx) || cx.load_state.unreadable.is_some()) {
        load(cx);
    }
}

pub fn has_changed_on_disk(cx: &Context) -> bool {
    let known = cx.module.as_ref().and_then(|module| module.stamp).or(cx.log.as_ref().and_then(|log| log.stamp));
    cx.options.path().and_then(Stamp::at) != known
}

fn is_open(cx: &Context) -> bool {
    cx.module.is_some() || cx.log.is_some()
}

/// The first reading tells whether the file is a module or a log, and that is what it is taken for from then on.
pub fn load(cx: &mut Context) {
    let (file, llvm, is_log) = (cx.options.file.clone(), cx.config.llvm.clone(), cx.log.is_some());
    let is_module = cx.module.is_some() || cx.options.before.is_some();
    let read = move |control: &Control| match file {
        Some(file) if is_module => toolchain::load(&file, &llvm).map(Opened::Module),
        Some(file) if is_log => read_log_again(&file, control),
        Some(file) => toolchain::open(&file, &llvm),
        None => Ok(Opened::Module(Loaded { text: DEMO.into(), stored: Stored::Text, stamp: None })),
    };
    let lane = if is_open(cx) { RELOAD } else { LOAD };
    cx.spawn(lane, format!("reading {}", cx.options.file_name()), |it| Ok(read(it).map(OpenFile::from)), loaded);
}

/// The last log stays in view until all of the new one is read, so that the user's place is found in it.
fn read_log_again(path: &Path, control: &Control) -> Result<Opened, LoadError> {
    let log = LogFile::open(path, Reader::default())?;
    while !control.cancel.is_cancelled()
        && let reading = log.wait(Duration::from_millis(100))
        && !reading.is_finished
    {
        control.report(reading.to_string());
    }
    log.require_dumps(path).map(|()| Opened::Log(log))
}

fn loaded(cx: &mut Context, outcome: Result<OpenFile, LoadError>) {
    cx.load_state.unreadable = outcome.as_ref().err().map(ToString::to_string);
    match outcome {
        Err(error) if !is_open(cx) && cx.options.build.is_none() => cx.effects.push(Effect::Abort(error.to_string())),
        Err(_) => {}
        Ok(_) if cx.has_unsaved() || is_writing(cx) => cx.requests.push_back(Request::Conflict),
        Ok(file) => enter(cx, file),
    }
}

/// Goes on in a file that was just read.
pub fn enter(cx: &mut Context, file: OpenFile) {
    match file {
        OpenFile::Module(module) => adopt(cx, *module),
        OpenFile::Log(log) => {
            cx.log = Some(log);
            cx.enter_revision(Trigger::Reload);
        }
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
            module.changes.splice(..0, phrases.into_iter().map(Notice::from));
            announce_changes(cx);
        }
        Trigger::Edit => cx.say(Rich::default().dim("Edited: ").text(phrases.join("; "))),
        Trigger::Command => {}
    }
}

fn changes(cx: &Context) -> &[Notice] {
    cx.module.as_ref().map_or(&[], |module| &module.changes)
}

fn announce_changes(cx: &mut Context) {
    let changes: Vec<_> = changes(cx).iter().map(|notice| notice.text.as_str()).collect();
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
        changes => cx.open(Report::of_notices("The last reload", changes)),
    }
}
