//! Writing files, and never losing an edit: neither the user's here, nor another's on disk.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::lanes::SAVE;
use super::loading::file_changed;
use crate::toolchain::{
    self, Content, FileUse, SaveProblem, Stamp, Stored, display_name, is_standard_stream, refuse_overwrites,
    save_unless_changed,
};
use crate::tui::context::{Context, Request};
use crate::tui::event::Effect;
use crate::tui::layers::{Menu, Prompt};
use crate::tui::look::{Rich, Role};
use crate::workspace::Draft;

/// The file that a save goes to. Text must not replace bitcode, nor UTF-8 UTF-16.
pub fn own_file(cx: &Context) -> Option<PathBuf> {
    let is_text = cx.module.as_ref().is_some_and(|module| module.stored == Stored::Text);
    cx.options.path().filter(|_| is_text).map(Path::to_owned)
}

pub fn quit(cx: &mut Context) {
    let quit = |cx: &mut Context| leave_module(cx, "Quit", |cx| cx.effects.push(Effect::Quit));
    if !cx.has_unkept_choices || cx.options.file.is_none() {
        return quit(cx);
    }
    let question = Menu::new("Quit").saying("What you forced or excluded could not be written to irx.toml.");
    cx.open(question.choice('n', "Stay", |_| {}).choice('d', "Drop it and quit", quit));
}

/// Does `leave`, which `verb` names, once unsaved changes are saved or given up.
pub fn leave_module(cx: &mut Context, verb: &str, leave: impl FnOnce(&mut Context) + Clone + 'static) {
    if !cx.has_unsaved() {
        return leave(cx);
    }
    let menu = Menu::new(verb).saying(format!("{} has unsaved changes.", cx.options.file_name()));
    let (verb, after_saving) = (verb.to_lowercase(), leave.clone());
    let menu = menu.choice('s', format!("Save and {verb}"), |cx| save(cx, after_saving));
    cx.open(menu.choice('d', format!("Drop them and {verb}"), leave));
}

/// When there is no asking, puts unsaved work into a file of its own. Says what became of it, if there is any.
pub fn rescue(cx: &Context) -> Option<String> {
    let (module, path) = (cx.module.as_ref().filter(|module| module.is_unsaved())?, cx.options.path());
    let text = module.draft.as_ref().map_or_else(|| module.document().to_bytes(), Draft::module);
    let prefix = format!("{}.unsaved-", path.and_then(Path::file_stem).unwrap_or("module".as_ref()).display());
    let keep_in = |folder: &Path| -> io::Result<PathBuf> {
        let mut file = tempfile::Builder::new().prefix(&prefix).suffix(".ll").tempfile_in(folder)?;
        file.write_all(&text)?;
        Ok(file.keep()?.1)
    };
    let beside = path.and_then(Path::parent).and_then(|folder| keep_in(folder).ok());
    Some(match beside.map_or_else(|| keep_in(&std::env::temp_dir()), Ok) {
        Ok(path) => format!("the unsaved changes are in {}", display_name(&path)),
        Err(error) => format!("the unsaved changes are lost: {error}"),
    })
}

/// Saves the module to its own file, and then does `then`.
pub fn save(cx: &mut Context, then: impl FnOnce(&mut Context) + 'static) {
    let Some(module) = &cx.module else { return };
    let (revision, stamp) = (module.history.current().clone(), module.stamp);
    let Some(path) = own_file(cx) else {
        return match module.copy.clone().filter(|(path, stamp)| Stamp::at(path) == Some(*stamp)) {
            Some((path, _)) => write_module_over(cx, path, then),
            None => write_module(cx, "", then),
        };
    };
    if !module.history.is_unsaved() && path.exists() {
        return cx.say("There are no changes to save");
    }
    let document = revision.document.clone();
    let write = move |_: &_| match save_unless_changed(&path, stamp, |out| document.write(out)) {
        Err(error) if matches!(error.problem, SaveProblem::ChangedOnDisk) => Ok(None),
        saved => Ok(Some(saved?)),
    };
    cx.spawn(SAVE, "saving", write, move |cx, saved| {
        let (Some(stamp), Some(module)) = (saved, &mut cx.module) else {
            return cx.requests.push_back(Request::Conflict);
        };
        module.stamp = stamp;
        module.history.mark_saved(&revision);
        cx.say(Rich::new(Role::Good, format!("Saved {}", cx.options.file_name())));
        then(cx);
        file_changed(cx);
    });
}

/// Writes the module to `path`, which is asked for if it is empty, and then does `then`.
pub fn write_module(cx: &mut Context, path: &str, then: impl FnOnce(&mut Context) + 'static) {
    let write = |cx: &mut Context, path: String| {
        clear_the_way(cx, &path, Content::Module, |cx, path| write_module_over(cx, path, then));
    };
    match path {
        "" => cx.open(Prompt::new("Write the module to", cx.options.suggested_path("out.ll"), write)),
        path => write(cx, path.into()),
    }
}

fn write_module_over(cx: &mut Context, path: PathBuf, then: impl FnOnce(&mut Context) + 'static) {
    let Some(module) = &cx.module else { return };
    let (revision, has_home) = (module.history.current().clone(), own_file(cx).is_some());
    let (document, written) = (revision.document.clone(), path.clone());
    let note_saved = move |cx: &mut Context| {
        if let (Some(module), false) = (&mut cx.module, has_home) {
            module.history.mark_saved(&revision);
            module.copy = Stamp::at(&written).map(|stamp| (written, stamp));
        }
        then(cx);
    };
    write_over(cx, path, move |out| document.write(out), note_saved);
}

/// Writes a file that the user has named, after asking if it exists.
pub fn write_file(
    cx: &mut Context,
    path: &str,
    content: Content,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
) {
    clear_the_way(cx, path, content, |cx, path| write_over(cx, path, write, |_| {}));
}

/// Goes on with a path that the user has named, if nothing is there or they agree to replace it.
fn clear_the_way(cx: &mut Context, path: &str, content: Content, go_on: impl FnOnce(&mut Context, PathBuf) + 'static) {
    let Some(path) = typed_path(path) else { return cx.fail("Name a regular file to write to") };
    if let Err(overwrite) = refuse_overwrites(&module_files(cx), &[content.at(&path)]) {
        return cx.fail(overwrite.to_string());
    }
    if !path.exists() {
        return go_on(cx, path);
    }
    let question = Menu::new("Replace").saying(format!("{} exists.", display_name(&path)));
    cx.open(question.choice('n', "Leave it", |_| {}).choice('y', "Replace it", |cx| go_on(cx, path)));
}

/// The file that the module came from, and the one that it was saved to instead.
fn module_files(cx: &Context) -> Vec<FileUse<'_>> {
    let Some(module) = &cx.module else { return Vec::new() };
    let source = cx.options.file.as_deref().map(|path| Content::from(module.stored).at(path));
    source.into_iter().chain(module.copy.as_ref().map(|(path, _)| Content::Module.at(path))).collect()
}

fn write_over(
    cx: &mut Context,
    path: PathBuf,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    then: impl FnOnce(&mut Context) + 'static,
) {
    let name = display_name(&path);
    let work = move |_: &_| Ok(toolchain::save(&path, write)?);
    cx.spawn(SAVE, format!("writing {name}"), work, move |cx, ()| {
        cx.say(Rich::new(Role::Good, format!("Wrote {name}")));
        then(cx);
        file_changed(cx);
    });
}

/// The path of a regular file, old or new, with `~/` read as a shell would.
pub fn typed_path(text: &str) -> Option<PathBuf> {
    let path = with_home(text);
    let is_stream = is_standard_stream(&path) || path.exists() && !path.is_file();
    (!path.as_os_str().is_empty() && !is_stream).then_some(path)
}

/// A typed path, in which `~/` stands for the home folder.
pub fn with_home(text: &str) -> PathBuf {
    let at_home = text.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| text.trim().into())
}
