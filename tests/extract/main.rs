//! Extraction, through the library and the command line.

#[path = "../common/mod.rs"]
mod common;

mod checker;
mod command;
mod debug_info;
mod phases;
mod random;
mod soundness;
mod suggestions;

use common::has_in_order;
use irx_tui::extract::{Interface, Passing, Plan, Refusal, Selection};
use irx_tui::internals::trace::Validity;
use irx_tui::ir::Block;
use irx_tui::syntax::{Document, Global};
use irx_tui::trace::{Step, Trace};

/// A finished extraction, which was valid after every phase and has passed the checker.
struct Outcome {
    document: Document,
    interface: Interface,
    steps: Vec<Step>,
}

/// Opens `text`, and finds its function `@f` and these blocks of it.
fn select(text: &str, blocks: &str) -> (Document, Global, Vec<Block>) {
    let document = Document::open(text.into());
    assert_eq!(irx_tui::analysis::verify_module(&document), [], "{text}");
    let f = document.definition_named("f").unwrap();
    let named = |name| document.block_named(document.function(f).unwrap(), name).unwrap();
    let blocks = blocks.split(',').map(named).collect();
    (document, f, blocks)
}

fn attempt(text: &str, blocks: &str, passing: Passing) -> Result<Outcome, Refusal> {
    let (mut document, f, blocks) = select(text, blocks);
    let plan = Plan::new(&document, f, Selection::Blocks(blocks), passing)?;
    let (preview, mut trace) = (plan.preview(&document), Trace::recording());
    let interface = plan.apply(&mut document, &mut trace).interface;
    assert_eq!(preview.signature, interface.signature);
    trace.check(&document).unwrap_or_else(|mismatch| panic!("{mismatch}\n{text}"));
    let steps = trace.into_steps();
    for step in &steps {
        assert!(!matches!(step.validity(), Validity::Broken(_)), "{}: {}\n{text}", step.phase.name, step.validity());
    }
    Ok(Outcome { document, interface, steps })
}

/// Extracts `blocks` from `@f`, and has LLVM verify the result.
fn extract(text: &str, blocks: &str) -> Outcome {
    let outcome = attempt(text, blocks, Passing::Pointers).unwrap();
    if let Some(opt) = common::llvm("opt-22") {
        opt.output(&["-passes=verify", "-disable-output"], outcome.text());
    }
    outcome
}

impl Outcome {
    fn text(&self) -> String {
        String::from_utf8(self.document.to_bytes()).unwrap()
    }

    fn function(&self, name: &str) -> String {
        String::from_utf8_lossy(self.document.printed(self.document.definition_named(name).unwrap())).into()
    }

    fn parent(&self) -> String {
        self.function("f")
    }

    fn child(&self) -> String {
        self.function(&self.interface.name)
    }

    /// All that the steps say LLVM would have got wrong.
    fn llvm_errs(&self) -> String {
        self.steps
            .iter()
            .flat_map(|step| &step.llvm_errs)
            .map(|error| error.text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }
}
