//! Writing files, and never losing an edit: neither the user's here, nor another's on disk.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{App, Effect, Screen};
use crate::syntax::Document;
use crate::toolchain::{
    Content, FileUse, SaveProblem, Stamp, Stored, display_name, is_standard_stream, refuse_overwrites, save,
    save_unless_changed,
};
use crate::tui::jobs::Lane;
use crate::tui::layers::{Menu, Prompt};
use crate::tui::look::{Rich, Role};

impl App {
    /// Whether quitting would lose something.
    pub fn has_unsaved(&self) -> bool {
        self.module.as_ref().is_some_and(|module| module.history.is_unsaved())
            || self.explore.editor.as_ref().is_some_and(|editor| editor.is_changed())
    }

    /// The file that a save goes to. Text must not replace bitcode, nor UTF-8 UTF-16.
    pub fn own_file(&self) -> Option<PathBuf> {
        self.options
            .path()
            .filter(|_| self.module.as_ref().is_some_and(|it| it.stored == Stored::Text))
            .map(Path::to_owned)
    }

    pub(super) fn quit(&mut self) {
        let end = |app: &mut App| app.effects.push(Effect::Quit);
        if !self.has_unsaved() {
            return end(self);
        }
        let menu = Menu::new("Quit").saying(format!("{} has unsaved changes.", self.file_name()));
        self.open(menu.choice('s', "Save and quit", move |app| app.save(end)).choice('d', "Drop them and quit", end));
    }

    /// When there is no asking, puts unsaved work into a file of its own. Says what became of it, if there is any.
    pub fn rescue(&self) -> Option<String> {
        let document = self.document().filter(|_| self.has_unsaved())?;
        let text = self.explore.editor.as_ref().map_or_else(|| document.to_bytes(), |editor| editor.draft().module());
        let prefix = format!(
            "{}.unsaved-",
            self.options.path().and_then(Path::file_stem).unwrap_or("module".as_ref()).display()
        );
        let keep_in = |folder: &Path| -> std::io::Result<PathBuf> {
            let mut file = tempfile::Builder::new().prefix(&prefix).suffix(".ll").tempfile_in(folder)?;
            file.write_all(&text)?;
            Ok(file.keep()?.1)
        };
        let beside = self.options.path().and_then(Path::parent).and_then(|folder| keep_in(folder).ok());
        Some(match beside.map_or_else(|| keep_in(&std::env::temp_dir()), Ok) {
            Ok(path) => format!("the unsaved changes are in {}", display_name(&path)),
            Err(error) => format!("the unsaved changes are lost: {error}"),
        })
    }

    /// Saves the module to its own file, and then does `then`.
    pub fn save(&mut self, then: fn(&mut App)) {
        let Some(module) = &self.module else { return };
        let (revision, stamp) = (module.history.current().clone(), module.stamp);
        let Some(path) = self.own_file() else {
            return match module.copy.clone().filter(|(path, stamp)| Stamp::at(path) == Some(*stamp)) {
                Some((path, _)) => self.write_module_over(path, then),
                None => self.ask_where_to_save(then),
            };
        };
        if !module.history.is_unsaved() && path.exists() {
            return self.say("There are no changes to save");
        }
        let document = revision.document.clone();
        let write = move |_: &_| match save_unless_changed(&path, stamp, |out| document.write(out)) {
            Err(error) if matches!(error.problem, SaveProblem::ChangedOnDisk) => Ok(None),
            saved => Ok(Some(saved?)),
        };
        self.spawn(Lane::Save, "saving", write, move |app, saved| {
            let (Some(stamp), Some(module)) = (saved, &mut app.module) else { return app.ask_about_conflict() };
            module.stamp = stamp;
            module.history.mark_saved(&revision);
            app.say(Rich::new(Role::Good, format!("Saved {}", app.file_name())));
            then(app);
            app.file_changed();
        });
    }

    /// A name beside the module's file, as in `ring.out.ll`.
    pub fn suggested_path(&self, ending: &str) -> String {
        let fallback = if self.options.file.is_some() { "module" } else { "demo" };
        self.options.path().unwrap_or(Path::new(fallback)).with_extension(ending).display().to_string()
    }

    fn result_in_view(&self) -> Option<Document> {
        self.steps.result().filter(|_| self.screen == Screen::Steps).cloned()
    }

    pub(super) fn ask_where_to_write(&mut self) {
        match self.result_in_view() {
            Some(_) => self.open(Prompt::new("Write the result to", self.suggested_path("out.ll"), App::write_to)),
            None if self.screen == Screen::Steps => self.fail("There is no result to write"),
            None => self.ask_where_to_write_module(),
        }
    }

    pub(super) fn ask_where_to_write_module(&mut self) {
        self.ask_where_to_save(|_| {});
    }

    fn ask_where_to_save(&mut self, then: fn(&mut App)) {
        let write = move |app: &mut App, path: &str| app.write_module(path, then);
        self.open(Prompt::new("Write the module to", self.suggested_path("out.ll"), write));
    }

    /// Writes the result that is in view, or else the module.
    pub(super) fn write_to(&mut self, path: &str) {
        match self.result_in_view() {
            Some(result) => self.write_file(path, Content::Module, move |out| result.write(out)),
            None if self.screen == Screen::Steps => self.fail("There is no result to write"),
            None => self.write_module(path, |_| {}),
        }
    }

    fn write_module(&mut self, path: &str, then: fn(&mut App)) {
        self.clear_the_way(path, Content::Module, move |app, path| app.write_module_over(path, then));
    }

    fn write_module_over(&mut self, path: PathBuf, then: fn(&mut App)) {
        let Some(module) = &self.module else { return };
        let (revision, has_home) = (module.history.current().clone(), self.own_file().is_some());
        let (document, written) = (revision.document.clone(), path.clone());
        let note_saved = move |app: &mut App| {
            if let (Some(module), false) = (&mut app.module, has_home) {
                module.history.mark_saved(&revision);
                module.copy = Stamp::at(&written).map(|stamp| (written, stamp));
            }
            then(app);
        };
        self.write_over(path, move |out| document.write(out), note_saved);
    }

    /// Writes a file that the user has named, after asking if it exists.
    pub fn write_file(
        &mut self,
        path: &str,
        content: Content,
        write: impl FnOnce(&mut dyn Write) -> std::io::Result<()> + Send + 'static,
    ) {
        self.clear_the_way(path, content, |app, path| app.write_over(path, write, |_| {}));
    }

    /// Goes on with a path that the user has named, if nothing is there or they agree to replace it.
    fn clear_the_way(&mut self, path: &str, content: Content, go_on: impl FnOnce(&mut App, PathBuf) + 'static) {
        let path = at_home(path.trim());
        if path.as_os_str().is_empty() || is_standard_stream(&path) || path.exists() && !path.is_file() {
            return self.fail("Name a regular file to write to");
        }
        if let Err(overwrite) = refuse_overwrites(&self.module_files(), &[content.at(&path)]) {
            return self.fail(overwrite.to_string());
        }
        if !path.exists() {
            return go_on(self, path);
        }
        let question = Menu::new("Replace").saying(format!("{} exists.", display_name(&path)));
        self.open(question.choice('n', "Leave it", |_| {}).choice('y', "Replace it", |app| go_on(app, path)));
    }

    /// The file that the module came from, and the one that it was saved to instead.
    fn module_files(&self) -> Vec<FileUse<'_>> {
        let Some(module) = &self.module else { return Vec::new() };
        let source = self.options.file.as_deref().map(|path| Content::from(module.stored).at(path));
        source.into_iter().chain(module.copy.as_ref().map(|(path, _)| Content::Module.at(path))).collect()
    }

    fn write_over(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&mut dyn Write) -> std::io::Result<()> + Send + 'static,
        then: impl FnOnce(&mut App) + Send + 'static,
    ) {
        let name = display_name(&path);
        self.spawn(
            Lane::Save,
            format!("writing {name}"),
            move |_| Ok(save(&path, write)?),
            move |app, ()| {
                app.say(Rich::new(Role::Good, format!("Wrote {name}")));
                then(app);
                app.file_changed();
            },
        );
    }
}

/// A path with `~/` read as a shell would.
fn at_home(path: &str) -> PathBuf {
    path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| path.into())
}
