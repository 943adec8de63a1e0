//! What no key can bring about, since no transformation of ours is known to fail its check.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::App;
use crate::outline::{Cancelled, Progress};
use crate::syntax::{Document, Global};
use crate::trace::{Phase, Trace};
use crate::transform::{Applied, Transform};
use crate::tui::subject::Subject;
use crate::tui::{Config, Effect, Event, Options, files};

/// Leaves the first function as it is, and takes the first store out of the second.
struct LosesAStore(Document);

impl Transform for LosesAStore {
    fn phases() -> Vec<Phase> {
        Vec::new()
    }

    fn title(&self) -> String {
        "lose a store".into()
    }

    fn input(&self) -> &Document {
        &self.0
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        self.0.definitions().map(|global| vec![global]).collect()
    }

    fn apply(&self, parts: &[usize], _: &Progress, _: &mut Trace) -> Result<Applied, Cancelled> {
        let (mut document, global) = (self.0.clone(), self.hosts()[1]);
        if parts.contains(&1) {
            let mut function = document.take_function(global);
            let store = function.all_insts().next().unwrap();
            function.remove(store);
            document.set_function(global, function);
        }
        Ok(Applied::new(document))
    }

    fn on_slice(&self, slice: &Document, _: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        Ok(Box::new(Self(slice.clone())))
    }
}

/// Runs each job at once.
fn update(app: &mut App, event: Event) {
    for effect in app.update(event) {
        if let Effect::Run(job) = effect {
            update(app, Event::Done(job.run()));
        }
    }
}

#[test]
fn a_part_that_fails_its_check_is_reported_and_the_rest_accepted() {
    let text =
        ["sound", "damaged"].map(|name| format!("define void @{name}(ptr %p) {{\nstore i8 1, ptr %p\nret void\n}}\n"));
    let mut app = App::new(Options::default(), Config::default());
    update(&mut app, Event::Started);
    files::accept(&mut app.cx, Subject::new(LosesAStore(Document::open(text.concat().into()))));
    update(&mut app, Event::FileChanged);

    let mut buffer = Buffer::empty(Rect::new(0, 0, 120, 30));
    app.view(&mut buffer);
    let screen: String = buffer.content.iter().map(|cell| cell.symbol()).collect();
    assert!(screen.contains("Accepted, without 1 part") && screen.contains("The code of damaged stays: "), "{screen}");
    assert_eq!(app.cx.document().unwrap().text(), text.concat().as_bytes());
}
