//! The comparison of the module with what passes of the user's choice make of it.

use std::sync::Arc;

use super::comparison::Comparison;
use super::opt::faults;
use super::pipeline_state::ShownRun;
use super::view::{Diff, Pane};
use crate::analysis::verify_module;
use crate::ir::Inst;
use crate::pair::{Location, Pair, Side, Sides};
use crate::syntax::{Document, Global};
use crate::toolchain::{Cancel, Llvm, Pipeline, PipelineRun};
use crate::tui::context::{Context, RevisionId, on};
use crate::tui::files;
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::{Item, PickedRemark, Picker, RemarkPicker, Report};
use crate::tui::look::{Rich, Role, remark_text};
use crate::tui::screens::explore::Explore;
use crate::tui::subject::Transformed;
use crate::wording::counted;
use crate::workspace::remarks::{RemarkList, RemarkSite, Selection};

const OFFERS: [(&str, &str); 9] = [
    ("hotcoldsplit", "Move cold paths into functions of their own"),
    ("partial-inliner", "Inline a function's early exit, and outline the rest"),
    ("mergefunc", "Merge equal functions"),
    ("iroutliner", "Outline similar code"),
    ("inline", "Inline calls"),
    ("loop-extract", "Move each loop into a function of its own"),
    ("function(sroa,instcombine,simplifycfg)", "Clean up unoptimized code"),
    ("default<O2>", "The whole pipeline of -O2"),
    ("default<Oz>", "The whole pipeline of -Oz"),
];

/// The passes that only move, share, inline or merge code, which is what validation follows.
const MOVING_PASSES: [&str; 9] = [
    "always-inline",
    "cgscc",
    "hotcoldsplit",
    "inline",
    "iroutliner",
    "loop-extract",
    "mergefunc",
    "module",
    "partial-inliner",
];

const BEYOND_VALIDATION: &str =
    "Validation follows moved code only: other changes count as unknown, and inferred attributes as different.";

/// The module that `opt` is given.
struct RunInput {
    module: Document,
    name: String,
    revision: RevisionId,
}

/// A run with its comparison, and what `opt` printed.
struct ComparedRun {
    comparison: Comparison,
    run: ShownRun,
    messages: String,
}

impl Diff {
    /// Offers some pipelines, the last one first. Any other may be typed.
    pub(super) fn ask_pipeline(&self, cx: &mut Context) {
        let last = self.last_pipeline.iter().map(|passes| (passes.as_str(), "The last one"));
        let offers = last.chain(OFFERS.into_iter().filter(|(passes, _)| self.last_pipeline.as_deref() != Some(passes)));
        let items = offers.map(|(passes, help)| Item::new(passes, help, passes.to_owned())).collect();
        let typed = |text: &str| {
            let is_offered = OFFERS.iter().any(|(passes, _)| passes.starts_with(text));
            (!is_offered).then(|| Item::new(text, "Run this", text.to_owned()))
        };
        let title = "Run opt: pick passes, or type them and any options";
        cx.open(Picker::new(title, items, on(Self::run_pipeline)).or_literal(typed));
    }

    /// Runs `opt` on the module as it is now, and shows the result beside it.
    pub(super) fn run_pipeline(&mut self, cx: &mut Context, text: String) {
        let Some(module) = cx.document().cloned() else { return cx.say("There is no module to run opt on") };
        let input = RunInput { module, name: cx.options.file_name(), revision: cx.revision() };
        let llvm = cx.config.llvm.clone();
        let label = format!("running opt {text}");
        self.last_pipeline = Some(text.clone());
        let work = move |control: &Control| ComparedRun::of(&llvm, text, input, &control.cancel);
        cx.spawn_for(Lane::TOOL, label, work, |this: &mut Self, cx, ComparedRun { comparison, run, messages }| {
            this.open_on_top(cx, comparison);
            this.run = Some(run);
            if !messages.trim().is_empty() {
                cx.open(Report::of_output("What opt printed", &messages));
            }
        });
    }

    /// Goes on in the result.
    pub(super) fn accept_run(&mut self, cx: &mut Context) {
        let (Some(run), Some(comparison)) = (&mut self.run, &self.comparison) else { return };
        if !run.is_valid {
            return cx.fail("The result is invalid IR, so it cannot be accepted");
        }
        if run.revision != cx.revision() {
            return cx.fail(format!("The module has changed since opt ran; {} runs it again", cx.key(Action::Opt)));
        }
        run.is_accepted = true;
        let document = comparison.pair.after().clone();
        files::accept_result(cx, format!("opt {}", run.pipeline), |_| {
            Ok(Transformed { document, dropped: Vec::new() })
        });
    }

    /// Once the result has become the module, the comparison has done its work, and the remarks go with the module.
    pub(super) fn refresh_run(&mut self, cx: &mut Context) {
        if let Some(run) = self.run.take_if(|run| run.is_accepted && run.revision != cx.revision()) {
            self.close(cx);
            cx.send(|explore: &mut Explore, cx| explore.adopt_remarks_of_opt(cx, run.remarks));
        }
    }

    pub(super) fn list_remarks_of_run(&self, cx: &mut Context) {
        match &self.run {
            Some(run) if !run.remarks.is_empty() => {
                let title = format!("Remarks of opt {}", run.pipeline);
                cx.open(RemarkPicker::new(title, run.selection.clone(), run.picked, on(Self::go_to_remark)));
            }
            _ => cx.say("These passes made no remarks"),
        }
    }

    /// Shows a remark's code in the diff, or on the Explore screen if its function has not changed.
    fn go_to_remark(&mut self, cx: &mut Context, picked: PickedRemark) {
        let (Some(run), Some(comparison)) = (&mut self.run, self.comparison.clone()) else { return };
        (run.selection, run.picked) = (picked.selection.clone(), Some(picked.id));
        let (pair, listed) = (&comparison.pair, &picked.selection.list[picked.id]);
        let location = listed.site().and_then(|site| same_place(&run.module, site, pair.before()));
        match location.and_then(|it| Some((comparison.position(pair.changed(Side::Before, it.global))?, it))) {
            Some((index, location)) => {
                self.choose(index, move |page| page.find(Side::Before, location));
                self.panes.focus = Pane::default();
            }
            None if location.is_some() && run.revision == cx.revision() => {
                cx.say(format!("opt left this function as it was. {} goes back to the diff", cx.key(Action::Diff)));
                return cx.send(|explore: &mut Explore, cx| explore.go_to_remark_of_opt(cx, picked));
            }
            None => {}
        }
        cx.say(remark_text(listed));
    }
}

impl ComparedRun {
    fn of(
        llvm: &Llvm,
        pipeline: String,
        RunInput { module, name, revision }: RunInput,
        cancel: &Cancel,
    ) -> anyhow::Result<Self> {
        let parsed: Pipeline = pipeline.parse()?;
        let run = llvm.run_pipeline(&parsed, &module, cancel)?;
        let PipelineRun { command, result, remarks, messages, rejection } = run;
        // What `opt` changes merely by reading a module, as it upgrades an older one, is not the passes' doing.
        let pair = Pair::new(llvm.respell(&module, cancel)?, result);
        let (errors, changes) = (verify_module(pair.after()), pair.changes());
        let is_valid = errors.is_empty() && rejection.is_none();
        let rejection = rejection.filter(|_| errors.is_empty());
        let rejection = rejection.map(|said| Rich::new(Role::Error, "LLVM's verifier rejects the result: ").text(said));
        let errors: Vec<_> = faults(pair.after(), &errors).chain(rejection).collect();

        let remarks: Arc<[_]> = remarks.into_iter().map(Arc::new).collect();
        let selection = Arc::new(Selection::new(Arc::new(RemarkList::new(&module, &remarks)), String::new()));
        let mut comparison = Comparison::new(pair, Sides { before: name, after: "opt".into() }, changes);
        let count = counted(selection.ids.len(), "remark");
        comparison.heading.push(Rich::default().dim(format!("$ {command} · {count}")));
        comparison.heading.extend(errors);
        if !comparison.differences.is_empty() && parsed.passes().any(|pass| !MOVING_PASSES.contains(&pass)) {
            comparison.heading.push(Rich::default().dim(BEYOND_VALIDATION));
        }
        let run =
            ShownRun { pipeline, module, revision, is_valid, is_accepted: false, remarks, selection, picked: None };
        Ok(Self { comparison, run, messages })
    }
}

/// The place in `respelled` that stands for a site of `module`: the same function, and as many instructions into it.
fn same_place(module: &Document, site: RemarkSite, respelled: &Document) -> Option<Location> {
    let code = |document: &Document, global: Global| -> Vec<Inst> {
        let function = document.function(global).ok().into_iter();
        function.flat_map(|it| it.all_insts().filter(|&inst| !it[inst].op.is_debug())).collect()
    };
    let global = respelled.namesake(module, site.global)?;
    let position = code(module, site.global).into_iter().position(|inst| Some(inst) == site.inst);
    Some(Location { global, inst: position.and_then(|position| code(respelled, global).get(position).copied()) })
}
