//! The export menu.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::Target;
use crate::extract::Selection;
use crate::graph;
use crate::outline::Progress;
use crate::toolchain::Content;
use crate::tui::app::App;
use crate::tui::jobs::Lane;
use crate::tui::layers::{Menu, Prompt, Report};
use crate::tui::look::Rich;
use crate::workspace::export::{self, Task};

/// Something that can be taken away. It is made off the drawing thread, and only if it is chosen.
struct Product {
    key: char,
    label: &'static str,
    ending: &'static str,
    make: Arc<dyn Fn() -> Result<Vec<u8>> + Send + Sync>,
}

impl App {
    pub(in crate::tui) fn open_exports(&mut self) {
        let Some(document) = self.document().cloned() else { return };
        let (mut menu, task) = (Menu::new("Export"), self.target().map(|target| target.task()));
        match &task {
            Ok(task) => {
                let file = self.options.file.as_deref().unwrap_or(Path::new("demo.ll"));
                let commands = export::commands(&document, file, task, &self.config.llvm);
                menu = menu.choice('c', "Commands for irx-tui and LLVM", |app| app.offer_commands(commands));
            }
            Err(reason) => menu = menu.saying(Rich::default().dim(format!("{reason}. Then there is more to export."))),
        }
        let products = self.products(task.ok());
        self.open(
            products.into_iter().fold(menu, |menu, it| menu.choice(it.key, it.label, |app| app.offer_product(it))),
        );
    }

    fn products(&self, task: Option<Task>) -> Vec<Product> {
        let mut products = Vec::new();
        let mut add = |key, label, ending, make| products.push(Product { key, label, ending, make });
        if let Some((task, document)) = task.zip(self.document().cloned()) {
            let line = match &task {
                Task::Extract { function, selection: Selection::Blocks(blocks), .. } => {
                    document.function(*function).ok().map(|function| export::blocks_file(&document, function, blocks))
                }
                _ => None,
            };
            let make = move || export::reproducer(&document, &task, &Progress::default());
            add('r', "A reproducer, with RUN and CHECK lines for lit", "test.ll", Arc::new(make));
            if let Some(line) = line {
                add('b', "The marks as a blocks file", "blocks", Arc::new(move || Ok(line.clone().into())));
            }
        }
        if let Some((sheet, function)) =
            self.explore.sheet.clone().and_then(|it| Some((it.clone(), it.function.clone()?)))
        {
            let options = self.folded_graph_options(&sheet);
            let graph = Arc::new((sheet.document.clone(), function, options));
            let same = graph.clone();
            add('d', "The graph as DOT", "dot", Arc::new(move || Ok(graph::dot(&same.0, &same.1, &same.2).into())));
            let draw = move || {
                let mut text = Vec::new();
                graph::Drawing::new(&graph.0, &graph.1, &graph.2).write(&mut text)?;
                Ok(text)
            };
            add('t', "The graph as text", "txt", Arc::new(draw));
        }
        products
    }

    /// Asks where a product should go.
    fn offer_product(&mut self, Product { label, ending, make, .. }: Product) {
        let for_clipboard = make.clone();
        let copy = move |app: &mut App| {
            app.spawn(
                Lane::Query,
                "exporting",
                move |_| for_clipboard(),
                |app, bytes| {
                    app.copy(String::from_utf8_lossy(&bytes).into(), "the export");
                },
            );
        };
        let write = move |app: &mut App, path: &str| {
            let make = make.clone();
            app.write_file(path, Content::Other("the export"), move |out| {
                out.write_all(&make().map_err(std::io::Error::other)?)
            });
        };
        let ask = move |app: &mut App| app.open(Prompt::new("Export to", app.suggested_path(ending), write));
        self.open(Menu::new(label).choice('w', "Write it to a file", ask).choice('y', "Copy it", copy));
    }

    fn offer_commands(&mut self, commands: Vec<(&'static str, String)>) {
        let mut menu = Menu::new("Copy a command");
        if self.has_unsaved() || self.options.path().is_none() {
            menu = menu.saying("The commands read a file, so save the module first.");
        }
        let copy = |command: String| {
            move |app: &mut App| {
                let mut report = Report::new("Copied");
                report.say(&command);
                app.open(report);
                app.copy(command, "the command");
            }
        };
        let numbered = ('1'..='9').zip(commands);
        self.open(numbered.fold(menu, |menu, (key, (label, command))| menu.choice(key, label, copy(command))));
    }
}

impl Target {
    fn task(&self) -> Task {
        match self {
            Self::Region(region) => Task::Extract {
                function: region.sheet.global,
                selection: region.ordered_selection(),
                passing: region.passing,
            },
            Self::Group(group) => {
                let first = group.survey.findings()[group.index].representative().candidate;
                let lines = group.survey.whereabouts(first).lines.unwrap_or_default();
                Task::Outline { hosts: group.hosts(), lines, options: group.survey.options().clone() }
            }
        }
    }
}
