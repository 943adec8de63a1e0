//! Running LLVM's outliner, and going to the group and the phase that it gets wrong.

use std::sync::Arc;

use anyhow::Context as _;

use super::results::Results;
use super::search::SURVEY;
use super::state::Candidates;
use crate::export::bug_report;
use crate::outline::{Hazard, Policy};
use crate::toolchain::{Audit, source_texts};
use crate::trace::Phase;
use crate::transform::Blame;
use crate::tui::context::{Context, ScreenId, on};
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};
use crate::tui::screens::explore::Explore;
use crate::tui::screens::steps::{Arrival, Steps};
use crate::tui::tools::Export;
use crate::workspace::names::readable;

const AUDIT: Lane = Lane::new("audit").stoppable();

impl Candidates {
    /// Goes to the gravest fault in the result of `opt`. Once the faults are known, the user picks among them.
    pub(super) fn blame(&mut self, cx: &mut Context) {
        let revision = cx.revision();
        match self.audit.get(&revision) {
            Some((audit, _)) if audit.faults.len() > 1 => return pick_fault(cx, audit),
            Some(_) => return self.go_to_fault(cx, 0),
            None => {}
        }
        let Some(document) = cx.document().cloned() else { return };
        let (llvm, options, texts) =
            (cx.config.llvm.clone(), self.options.clone(), source_texts(cx.options.file.as_deref()));
        let work = move |control: &Control| {
            let audit = llvm.audit(&document, &options, &control.progress(), &control.cancel)?;
            let results = Results::of(revision, audit.survey.clone(), texts);
            Ok((Arc::new(audit), Arc::new(results)))
        };
        cx.spawn_for(AUDIT, "checking LLVM's outliner", work, move |this: &mut Self, cx, audited| {
            this.audit.set(revision, audited);
            // That can take long, and the user may be typing by now.
            if cx.layers.is_empty() && cx.module.as_ref().is_some_and(|module| module.draft.is_none()) {
                this.go_to_fault(cx, 0);
            } else {
                cx.say(format!("The result of opt is checked; {} shows it", cx.key(Action::Blame)));
            }
        });
    }

    /// Chooses the group of a fault under the `llvm` policy, and steps through it from the phase at fault.
    fn go_to_fault(&mut self, cx: &mut Context, index: usize) {
        let Some((audit, results)) = self.audit.get(&cx.revision()).cloned() else { return };
        let Some(fault) = audit.faults.get(index) else { return cx.say(Rich::new(Role::Good, audit.summary())) };
        let mut report = Report::of_text("The result of opt", &readable(&audit.describe(fault)));
        report.say(Rich::default().dim(format!("$ {}", audit.opt.command)));
        if let Some(group) = fault.group {
            report.gap();
            report.say(format!(
                "Steps now shows that phase, for that group alone and done right. Close this, and {} exports a bug report for LLVM.",
                cx.key(Action::Export)
            ));
            let arrival =
                Arrival { phase: Some(fault.hazard.map_or(Phase::CHECK.name, Hazard::phase).into()), value: None };
            let subject = Ok(results.subject(group));
            cx.send(|steps: &mut Steps, cx| steps.start(cx, ScreenId::of::<Self>(), subject, arrival));
            (self.options.policy, self.list.verdict, self.list.function) = (Policy::Llvm, None, None);
            // A search is due again only if the user has forced or excluded groups, which `opt` knows nothing of.
            cx.jobs.cancel(SURVEY);
            self.searched = Default::default();
            self.show_results(cx, results, Some(group));
        }
        if audit.faults.len() > 1 {
            report.say(format!(
                "Press {} again for a list of all {} faults.",
                cx.key(Action::Blame),
                audit.faults.len()
            ));
        }
        cx.open(report);
    }

    /// A test for LLVM's own suite, if `opt` is known or expected to get the chosen group wrong.
    pub(super) fn bug_report(&self, cx: &Context) -> Option<Export> {
        let (survey, group) = (self.current(cx)?.survey.clone(), self.list.group()?);
        let known = self.audit.get(&cx.revision()).map(|(audit, _)| audit.clone());
        let key = survey.key(&survey.findings()[group]);
        let fault = move |audit: &Audit| {
            let is_chosen = |group: usize| audit.survey.key(&audit.survey.findings()[group]) == key;
            audit.faults.iter().find(|fault| fault.group.is_some_and(is_chosen)).cloned()
        };
        let is_at_fault = match &known {
            Some(audit) => fault(audit).is_some(),
            None => !survey.findings()[group].all_hazards().is_empty(),
        };
        let llvm = cx.config.llvm.clone();
        let make = move |control: &Control| {
            let audit = match known.clone() {
                Some(audit) => audit,
                None => llvm.audit(survey.document(), survey.options(), &control.progress(), &control.cancel)?.into(),
            };
            let fault = fault(&audit).context("The result of opt shows no fault in this group")?;
            control.report("looking for the fewest functions that show the fault");
            bug_report(&audit, &fault, &llvm, &control.cancel)
        };
        (is_at_fault && !cx.shows::<Explore>())
            .then(|| Export::new('l', "A reproducer of LLVM's fault, with a RUN line for opt", "bug.ll", make))
    }
}

fn pick_fault(cx: &mut Context, audit: &Audit) {
    let item = |(index, fault): (usize, &Blame)| {
        Item::new(readable(&fault.message), fault.hazard.map_or("", Hazard::phase), index)
    };
    let items = audit.faults.iter().enumerate().map(item).collect();
    cx.open(Picker::new("Faults in the result of opt, the gravest first", items, on(Candidates::go_to_fault)));
}
