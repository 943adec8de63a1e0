//! Outlining as a transformation. Each group is a part.

mod blame;
mod flags;
mod provenance;

use std::borrow::Borrow;
use std::ops::RangeInclusive;

pub use self::blame::{Blame, blame};
use self::flags::our_flags;
pub(crate) use self::flags::outliner_flags;
use super::applied::{Applied, DropReason, Dropped};
use super::command::{Command, Program, raw_name};
use super::driver::{Failure, result_of};
use super::interface::{Counterpart, Transform};
use crate::extract;
use crate::ir::Inst;
use crate::outline::{self, Choices, Finding, Options, Survey};
use crate::progress::{Cancelled, Progress};
use crate::syntax::{Document, Global};
use crate::trace::{Phase, Trace};
use crate::wording::{Tense, counted};

const PASS: &str = "iroutliner";

/// Outlines groups of a survey, which `S` owns, shares or borrows.
#[derive(Clone, Debug)]
pub struct Outline<S> {
    survey: S,
    scope: Scope,
}

#[derive(Clone, Copy, Debug)]
enum Scope {
    Winners,
    /// The finding with this index.
    Group(usize),
}

impl<S: Borrow<Survey>> Outline<S> {
    /// All groups that the policy chose. Each part has the index of its finding, and a trace tells of the first.
    pub fn winners(survey: S) -> Self {
        Self { survey, scope: Scope::Winners }
    }

    /// Only the finding with this index, even if it lost or does not pay.
    pub fn group(survey: S, index: usize) -> Self {
        Self { survey, scope: Scope::Group(index) }
    }

    fn survey(&self) -> &Survey {
        self.survey.borrow()
    }

    fn findings(&self) -> &[Finding] {
        match self.scope {
            Scope::Winners => self.survey().winners(),
            Scope::Group(index) => &self.survey().findings()[index..=index],
        }
    }

    fn command(&self, purpose: &'static str, name: &'static str, words: &[&str]) -> Command {
        let arguments = words.iter().map(|&word| word.into()).chain(our_flags(self.survey().options())).collect();
        Command { purpose, program: Program::Batch(name), arguments }
    }

    /// The lines of the member that speaks for a group.
    fn place(&self, index: usize) -> String {
        let member = self.survey().findings()[index].representative().candidate;
        let [first, last] = self.survey().whereabouts(member).lines.unwrap_or_default();
        format!("{first}-{last}")
    }
}

impl<S: Borrow<Survey> + Send + Sync> Transform for Outline<S> {
    fn phases() -> Vec<Phase> {
        let own = outline::phases(outline::Policy::Size);
        let nested = extract::PHASES.into_iter().filter(|inner| own.iter().all(|phase| phase.name != inner.name));
        own.iter().copied().chain(nested).collect()
    }

    fn title(&self) -> String {
        match self.scope {
            Scope::Winners => format!("outline {}", counted(self.findings().len(), "group")),
            Scope::Group(_) => {
                format!("outline a group of {}", counted(self.findings()[0].length() as usize, "instruction"))
            }
        }
    }

    fn input(&self) -> &Document {
        self.survey().document()
    }

    fn hosts_by_part(&self) -> Vec<Vec<Global>> {
        let host = |member| self.survey().window(member).body.global;
        self.findings().iter().map(|finding| finding.candidates().map(host).collect()).collect()
    }

    fn apply(&self, parts: &[usize], progress: &Progress, trace: &mut Trace) -> Result<Applied, Cancelled> {
        let survey = self.survey();
        let (Scope::Group(index), &[part]) = (self.scope, parts) else {
            return Ok(Applied::new(survey.rewrite(parts, trace)));
        };
        Ok(match survey.rewrite_alone(index, progress, trace)? {
            Ok(document) => Applied::new(document),
            Err(why) => {
                let reason = DropReason::Impossible(format!("this group cannot be outlined: {why}"));
                Applied { dropped: vec![Dropped { part, reason }], ..Applied::new(self.input().clone()) }
            }
        })
    }

    /// The policy decides anew, as the command line would.
    fn on_slice(&self, slice: &Document, progress: &Progress) -> Result<Box<dyn Transform>, Cancelled> {
        let options = Options { choices: Choices::default(), ..self.survey().options().clone() };
        Ok(Box::new(Outline::winners(Survey::new(slice, &options, progress)?)))
    }

    fn ranges(&self) -> Vec<(Global, RangeInclusive<Inst>)> {
        let windows = self.findings().iter().take(1).flat_map(Finding::regions).map(|it| self.survey().window(it));
        windows.map(|window| (window.body.global, window.first()..=window.last())).collect()
    }

    fn estimate(&self) -> Option<String> {
        let gain = self.findings().iter().map(Finding::gain).sum::<Option<i64>>()?;
        Some(self.survey().effect(gain, Tense::Present))
    }

    fn command_line(&self) -> Option<Command> {
        Some(match self.scope {
            Scope::Winners => self.command("Outline the module", "outline", &[]),
            Scope::Group(index) => {
                self.command("Outline the group", "outline", &[&format!("--group={}", self.place(index))])
            }
        })
    }

    fn commands(&self) -> Vec<Command> {
        let mut commands = Vec::new();
        if let Scope::Group(index) = self.scope {
            let place = self.place(index);
            commands.push(self.command("Explain the group", "why", &[&place]));
            commands.push(self.command("Print its phases", "outline", &["--trace", &format!("--group={place}")]));
        }
        commands.extend(Outline::winners(self.survey()).command_line());
        let arguments = outliner_flags(self.survey().options()).map(String::from).collect();
        commands.push(Command { purpose: "Have LLVM outline it", program: Program::Opt(PASS), arguments });
        let function = |host| Some(format!("--func={}", raw_name(self.input(), self.input().name(host))?));
        if let Some(arguments) = self.hosts().into_iter().map(function).collect() {
            commands.push(Command {
                purpose: "Cut the group's functions out",
                program: Program::LlvmExtract,
                arguments,
            });
        }
        commands
    }

    /// The pass cannot be asked for one group, so both sides outline the whole module.
    fn counterpart(&self) -> Result<Counterpart<'_>, &'static str> {
        let flags = outliner_flags(self.survey().options()).map(String::from).collect();
        let ours = Outline::winners(self.survey());
        Ok(Counterpart { pass: PASS, flags, file_option: None, ours: Box::new(ours), hosts: self.hosts() })
    }
}

impl Survey {
    /// The module with all winners outlined, once that is proved right. A trace tells of the first.
    ///
    /// This fails if any group does. [`run`](super::run) drops only that group.
    pub fn outline(&self, trace: &mut Trace) -> Result<Document, Failure> {
        result_of(&Outline::winners(self), &Progress::default(), trace)
    }

    /// The module with only the group at this index outlined, even if it lost or does not pay.
    pub fn dry_run(&self, group: usize, progress: &Progress, trace: &mut Trace) -> Result<Document, Failure> {
        result_of(&Outline::group(self, group), progress, trace)
    }
}
