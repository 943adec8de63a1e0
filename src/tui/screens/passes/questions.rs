//! Which pass made an instruction, which pass broke the function, and after which two functions no longer match.

use super::pages::Target;
use super::state::{Pane, Passes, Start};
use crate::pair::Side;
use crate::passes::{Event, EventKind, Likeness, Line, Parting, Verified};
use crate::tui::context::{Context, on};
use crate::tui::input::Action;
use crate::tui::jobs::{Control, Lane};
use crate::tui::layers::{Item, Picker, Report};
use crate::tui::look::{Rich, Role};
use crate::tui::screens::candidates::add_mismatch;
use crate::wording::counted;
use crate::workspace::names::readable;

const NO_INSTRUCTION: &str = "Put the cursor on an instruction first";

impl Passes {
    /// Lists what happened to the instruction at the cursor.
    pub(super) fn trace_instruction(&self, cx: &mut Context) {
        let (Some(walk), Some(step), Some(page)) = (&self.walk, self.step(), &self.view.page) else { return };
        let Some((side, inst)) = page.cell().and_then(|(side, cell)| Some((side, cell.place.inst?))) else {
            return cx.say(NO_INSTRUCTION);
        };
        let history = walk.history.clone();
        let follow = move |_: &_| {
            let item = |event: Event| {
                let role = match event.kind {
                    EventKind::Made => Role::Good,
                    EventKind::Removed => Role::Error,
                    _ => Role::Text,
                };
                let label = Rich::new(role, format!("{:36}", history.describe(&event))).text("  ").code(&event.text);
                Item::new(label, "", event.line)
            };
            Ok(Vec::from_iter(history.life(Line { step, side, inst }).into_iter().map(item)))
        };
        cx.spawn(Lane::QUERY, "following the instruction", follow, |cx, items| {
            if items.is_empty() {
                return cx.say(NO_INSTRUCTION);
            }
            cx.open(Picker::new("What happened to this instruction", items, on(Self::go_to_line)));
        });
    }

    fn go_to_line(&mut self, _: &mut Context, line: Line) {
        self.go_to_step(line.step);
        self.pages.target = Some(Target { function: self.functions.at, line });
        if !matches!(self.panes.focus, Pane::Side(_)) {
            self.panes.focus = Pane::default();
        }
    }

    /// Goes to the first step whose result is invalid, in this function or else in the next that has one.
    pub(super) fn go_to_fault(&mut self, cx: &mut Context) {
        let (Some(contents), start) = (self.contents.clone(), self.functions.at) else { return };
        let search = move |control: &Control| {
            let count = contents.functions.len();
            let indices = (start..count).chain(0..start).take_while(|_| !control.cancel.is_cancelled());
            let found = indices.enumerate().find_map(|(done, index)| {
                control.report(format!("verifying function {} of {count}", done + 1));
                let history = contents.file.reading().log().history(contents.functions[index].id);
                let (step, fault) = history.verify().into_iter().enumerate().find(|(_, it)| it.is_broken())?;
                Some((index, step, fault))
            });
            Ok((found, count))
        };
        cx.spawn_for(Lane::QUERY, "verifying", search, |this: &mut Self, cx, (found, count)| {
            let Some((function, step, Verified::Broken { inst, .. })) = found else {
                return cx
                    .say(format!("The verifier finds no fault after any pass, in {}", counted(count, "function")));
            };
            this.pages.target = inst.map(|inst| Target { function, line: Line { step, side: Side::After, inst } });
            this.go_to(function, step);
        });
    }

    fn go_to(&mut self, function: usize, step: usize) {
        match self.walk.as_ref().filter(|walk| walk.function == function) {
            Some(_) => self.go_to_step(step),
            None => self.start = Some(Start::Step(step)),
        }
        self.choose_function(function);
    }

    /// Goes to the pass after which the function no longer matches another, and says why.
    pub(super) fn compare_with(&mut self, cx: &mut Context, other: usize) {
        let (Some(contents), Some(walk)) = (self.contents.clone(), &self.walk) else { return };
        let (own, function, detail) = (walk.history.clone(), walk.function, cx.viewing.detail);
        let compare = move |_: &_| {
            let histories = [&*own, &contents.file.reading().log().history(contents.functions[other].id)];
            let Parting { likeness, answer, steps, survey, ranges } = Parting::of(histories)?;
            let mut report = Report::new(format!("{} and {}", contents.title(function), contents.title(other)));
            report.say(Rich::new(Role::Strong, readable(&answer)));
            if likeness != Likeness::Kept {
                let heads = [function, other].map(|index| contents.title(index));
                add_mismatch(&mut report, &survey, &survey.compare(ranges), heads, detail, |_, _, _| {});
            }
            Ok((report, steps[0]))
        };
        cx.spawn_for(Lane::QUERY, "comparing", compare, move |this: &mut Self, cx, (report, step)| {
            this.go_to(function, step);
            cx.open(report);
        });
    }

    /// Shows what the compiler said between the dumps.
    pub(super) fn list_messages(&self, cx: &mut Context) {
        let Some(messages) = self.contents.as_ref().map(|it| &it.messages).filter(|it| it.count > 0) else {
            return cx.say("The log has nothing but dumps");
        };
        let mut report = Report::new("Between the dumps, by line of the log");
        for message in &messages.lines {
            report.item(Rich::default().dim(format!("{:8}  ", message.line)), &message.text);
            let line = message.line;
            report.link(move |cx| cx.send(move |this: &mut Self, _| this.go_to_dump_after(line)));
        }
        if let more @ 1.. = messages.count - messages.lines.len() {
            report.say(Rich::default().dim(format!("and {}", counted(more, "more line"))));
        }
        cx.open(report);
    }

    /// Goes to the function's first step whose dump comes after a line of the log.
    fn go_to_dump_after(&mut self, line: usize) {
        let Some(steps) = self.walk.as_ref().map(|walk| &walk.history.steps) else { return };
        self.go_to_step(steps.iter().position(|step| step.line > line).unwrap_or(steps.len().saturating_sub(1)));
    }

    /// What to say if an action needs a module.
    pub(super) fn refusal(cx: &Context) -> String {
        format!("That needs a module, and this is a log of passes. {} opens another file", cx.key(Action::Open))
    }
}
