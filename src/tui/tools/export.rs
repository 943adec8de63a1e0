//! The export menu.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::export;
use crate::toolchain::Content;
use crate::tui::context::Context;
use crate::tui::files;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::{Menu, Prompt, Report};
use crate::tui::look::Rich;
use crate::tui::subject::Subject;

type Make = dyn Fn(&Control) -> Result<Vec<u8>> + Send + Sync;

/// Something that can be taken away. It is made off the drawing thread, and only if it is chosen.
pub struct Export {
    key: char,
    label: &'static str,
    /// What the suggested name of its file ends in.
    ending: &'static str,
    make: Arc<Make>,
}

impl Export {
    pub fn new(
        key: char,
        label: &'static str,
        ending: &'static str,
        make: impl Fn(&Control) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { key, label, ending, make: Arc::new(make) }
    }
}

/// Offers what can be made of the subject, and then the `others`.
pub fn open_exports(cx: &mut Context, subject: Result<Subject, String>, others: Vec<Export>) {
    if cx.module.is_none() {
        return;
    }
    let menu = Menu::new("Export");
    let (menu, own) = match subject {
        Ok(subject) => {
            let file = cx.options.file.as_deref().unwrap_or(Path::new("demo.ll"));
            let commands = export::commands(&*subject.transform, file, &cx.config.llvm);
            let offer = |cx: &mut Context| offer_commands(cx, commands);
            (menu.choice('c', "Commands for irx-tui and LLVM", offer), exports(subject))
        }
        Err(reason) => {
            (menu.saying(Rich::default().dim(format!("{reason}. Then there is more to export."))), Vec::new())
        }
    };
    let add = |menu: Menu, export: Export| menu.choice(export.key, export.label, |cx| ask_where(cx, export));
    cx.open(own.into_iter().chain(others).fold(menu, add));
}

fn exports(Subject { transform, .. }: Subject) -> Vec<Export> {
    let blocks = transform
        .blocks_file()
        .map(|line| Export::new('b', "The marks as a blocks file", "blocks", move |_| Ok(line.clone().into())));
    let make = move |control: &Control| export::reproducer(&*transform, &control.progress());
    let reproducer = Export::new('r', "A reproducer, with RUN and CHECK lines for lit", "test.ll", make);
    std::iter::once(reproducer).chain(blocks).collect()
}

fn ask_where(cx: &mut Context, Export { label, ending, make, .. }: Export) {
    let for_clipboard = make.clone();
    let copy = move |cx: &mut Context| {
        let copy = |cx: &mut Context, bytes: Vec<u8>| cx.copy(String::from_utf8_lossy(&bytes).into(), "the export");
        cx.spawn(Lane::QUERY, "exporting", move |control| for_clipboard(control), copy);
    };
    let write = move |cx: &mut Context, path: String| {
        let write = move |cx: &mut Context, bytes: Vec<u8>| {
            files::write_file(cx, &path, Content::Other("the export"), move |out| out.write_all(&bytes));
        };
        cx.spawn(Lane::QUERY, "exporting", move |control| make(control), write);
    };
    let ask = move |cx: &mut Context| cx.open(Prompt::new("Export to", cx.options.suggested_path(ending), write));
    cx.open(Menu::new(label).choice('w', "Write it to a file", ask).choice('y', "Copy it", copy));
}

fn offer_commands(cx: &mut Context, commands: Vec<(&'static str, String)>) {
    let mut menu = Menu::new("Copy a command");
    if cx.has_unsaved() || cx.options.path().is_none() {
        menu = menu.saying("The commands read a file, so save the module first.");
    } else if cx.has_unkept_choices {
        menu = menu.saying("Your choices could not be written to irx.toml, so these commands do not follow them.");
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
