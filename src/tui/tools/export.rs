//! The export menu.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::extract::Selection;
use crate::outline::Progress;
use crate::syntax::Document;
use crate::toolchain::Content;
use crate::tui::context::Context;
use crate::tui::files;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Menu, Prompt, Report};
use crate::tui::look::Rich;
use crate::tui::subject::Subject;
use crate::workspace::export::{self, Task};

/// Something that can be taken away. It is made off the drawing thread, and only if it is chosen.
pub struct Export {
    key: char,
    label: &'static str,
    /// What the suggested name of its file ends in.
    ending: &'static str,
    make: Arc<dyn Fn() -> Result<Vec<u8>> + Send + Sync>,
}

impl Export {
    pub fn new(
        key: char,
        label: &'static str,
        ending: &'static str,
        make: impl Fn() -> Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { key, label, ending, make: Arc::new(make) }
    }
}

/// Offers what can be made of the subject, and then the `others`.
pub fn open_exports(cx: &mut Context, subject: Result<Subject, String>, others: Vec<Export>) {
    let Some(document) = cx.document() else { return };
    let menu = Menu::new("Export");
    let (menu, own) = match subject.as_ref().map(task) {
        Ok(task) => {
            let file = cx.options.file.as_deref().unwrap_or(Path::new("demo.ll"));
            let commands = export::commands(document, file, &task, &cx.config.llvm);
            let offer = |cx: &mut Context| offer_commands(cx, commands);
            (menu.choice('c', "Commands for irx-tui and LLVM", offer), exports(document.clone(), task))
        }
        Err(reason) => {
            (menu.saying(Rich::default().dim(format!("{reason}. Then there is more to export."))), Vec::new())
        }
    };
    let add = |menu: Menu, export: Export| menu.choice(export.key, export.label, |cx| ask_where(cx, export));
    cx.open(own.into_iter().chain(others).fold(menu, add));
}

fn exports(document: Document, task: Task) -> Vec<Export> {
    let line = match &task {
        Task::Extract { function, selection: Selection::Blocks(blocks), .. } => {
            document.function(*function).ok().map(|function| export::blocks_file(&document, function, blocks))
        }
        _ => None,
    };
    let make = move || export::reproducer(&document, &task, &Progress::default());
    let reproducer = Export::new('r', "A reproducer, with RUN and CHECK lines for lit", "test.ll", make);
    let blocks =
        line.map(|line| Export::new('b', "The marks as a blocks file", "blocks", move || Ok(line.clone().into())));
    std::iter::once(reproducer).chain(blocks).collect()
}

fn ask_where(cx: &mut Context, Export { label, ending, make, .. }: Export) {
    let for_clipboard = make.clone();
    let copy = move |cx: &mut Context| {
        let copy = |cx: &mut Context, bytes: Vec<u8>| cx.copy(String::from_utf8_lossy(&bytes).into(), "the export");
        cx.spawn(Lane::QUERY, "exporting", move |_| for_clipboard(), copy);
    };
    let write = move |cx: &mut Context, path: String| {
        files::write_file(cx, &path, Content::Other("the export"), move |out| {
            out.write_all(&make().map_err(std::io::Error::other)?)
        });
    };
    let ask = move |cx: &mut Context| cx.open(Prompt::new("Export to", cx.options.suggested_path(ending), write));
    cx.open(Menu::new(label).choice('w', "Write it to a file", ask).choice('y', "Copy it", copy));
}

fn offer_commands(cx: &mut Context, commands: Vec<(&'static str, String)>) {
    let mut menu = Menu::new("Copy a command");
    if cx.has_unsaved() || cx.options.path().is_none() {
        menu = menu.saying("The commands read a file, so save the module first.");
    }
    let copy = |command: String| {
        move |cx: &mut Context| {
            cx.open(Report::of_text("Copied", &command));
            cx.copy(command, "the command");
        }
    };
    let numbered = ('1'..='9').zip(commands);
    cx.open(numbered.fold(menu, |menu, (key, (label, command))| menu.choice(key, label, copy(command))));
}

fn task(subject: &Subject) -> Task {
    match subject {
        Subject::Region(region) => Task::Extract {
            function: region.sheet.global,
            selection: region.ordered_selection(),
            passing: region.passing,
        },
        Subject::Group(group) => {
            let first = group.survey.findings()[group.index].representative().candidate;
            let lines = group.survey.whereabouts(first).lines.unwrap_or_default();
            Task::Outline { hosts: group.hosts(), lines, options: group.survey.options().clone() }
        }
    }
}
