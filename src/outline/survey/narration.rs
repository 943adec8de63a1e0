//! The phases in which a group is chosen, told from what the policy decided.

use super::groups::Survey;
use crate::ir::{Type, Value};
use crate::outline::findings::{Finding, Member, Verdict};
use crate::outline::input::{Costs, Policy};
use crate::outline::plan::{Merge, Slot};
use crate::outline::size::history::{EncodedOperand, GroupHistory};
use crate::outline::{rewrite, size};
use crate::similar::{Candidate, Numbers};
use crate::syntax::{Numbering, Printer};
use crate::trace::{Entry, LlvmError, Phase, StateRow, Step, Trace};
use crate::wording::{Tense, counted, listed};

/// More values of one member than this are left out of the state.
const MOST_VALUES: usize = 200;

const NUMBER: Phase = Phase { name: "number", title: "Number the values" };
const GROW: Phase = Phase { name: "grow", title: "Grow the group" };
const SELECT: Phase = Phase { name: "select", title: "Resolve overlaps" };
const PRUNE: Phase = Phase { name: "prune", title: "Drop unfit members" };
const CONSTANTS: Phase = Phase { name: "constants", title: "Compare constants" };
const COST: Phase = Phase { name: "cost", title: "Estimate the cost" };

/// The phase of the rewrite that the cost follows.
const BEFORE_COST: &str = "interface";

/// The phases of outlining under `policy`, in order. Those of `size` include all others. `extract` opens into the
/// phases of an extraction.
pub fn phases(policy: Policy) -> Vec<Phase> {
    let rewriting = rewrite::PHASES.into_iter().flat_map(|it| [Some(it), (it.name == BEFORE_COST).then_some(COST)]);
    let searching = if policy == Policy::Size { &[GROW, SELECT][..] } else { &[] };
    [
        &[Phase::BEFORE, NUMBER],
        searching,
        &[PRUNE, CONSTANTS],
        &rewriting.flatten().collect::<Vec<_>>(),
        &[Phase::CHECK],
    ]
    .concat()
}

#[derive(Clone, Copy)]
pub(super) struct Narrator<'a> {
    pub survey: &'a Survey,
    pub finding: &'a Finding,
}

impl Narrator<'_> {
    /// Records the phases before anything is split. In a dry run, `unforced` is the group as it fared by itself.
    pub fn tell_of_choosing(&self, unforced: Option<Narrator>, trace: &mut Trace) {
        if !trace.is_recording() {
            return;
        }
        trace.record(|| self.before());
        let Narrator { survey, finding } = unforced.unwrap_or(*self);
        let regions: Vec<_> = self.regions().map(|(_, region)| region).collect();
        let record = || survey.with_context(|context| size::history(context, finding.id, &regions)).ok();
        match (survey.options.policy == Policy::Size).then(record).flatten() {
            Some(history) => {
                trace.record(|| self.distances(&history));
                let (note, state) = survey.growth(finding, &history);
                trace.record(|| Step { state, ..self.step(GROW, note, Vec::new()) });
                let (note, state) = survey.selection(&history);
                let note =
                    if unforced.is_some() { note + " The next steps force it, to show the result." } else { note };
                trace.record(|| Step { state, ..self.step(SELECT, note, Vec::new()) });
            }
            None => trace.record(|| self.numbers()),
        }
        trace.record(|| self.prune());
        self.finding.merge.iter().for_each(|merge| trace.record(|| self.constants(merge)));
    }

    /// Records the steps of the rewrite, with the cost among them and with what LLVM would get wrong in each.
    pub fn retell(&self, steps: Vec<Step>, trace: &mut Trace) {
        let mut state = Vec::new();
        for mut step in steps {
            if step.depth > 0 {
                trace.nested(|trace| trace.record(|| step));
                continue;
            }
            // A phase that only tidies up has no state of its own.
            if step.state.is_empty() {
                step.state = state;
            }
            state = step.state.clone();
            let cost = (step.phase.name == BEFORE_COST).then(|| self.cost(step.clone()));
            step.llvm_errs.extend(self.warnings(step.phase));
            [Some(step), cost].into_iter().flatten().for_each(|step| trace.record(|| step));
        }
    }

    fn warnings(&self, phase: Phase) -> Vec<LlvmError> {
        let here = self.finding.all_hazards().into_iter().filter(|hazard| hazard.phase() == phase.name);
        here.map(LlvmError::from).collect()
    }

    /// The members that are shown, each with its number.
    fn regions(&self) -> impl Iterator<Item = (usize, Candidate)> + Clone {
        (1..=StateRow::MOST_REGIONS).zip(self.finding.regions())
    }

    fn step(&self, phase: Phase, note: String, mut state: Vec<StateRow>) -> Step {
        let count = if phase == PRUNE { self.dropped().count() } else { self.finding.regions().count() };
        state.extend(StateRow::other_regions(count).filter(|_| !state.is_empty()));
        let windows = self.regions().map(|(_, region)| self.survey.window(region));
        let mut functions: Vec<_> = windows.clone().map(|window| window.body.global).collect();
        functions.dedup();
        functions.truncate(2);
        let blocks = windows.flat_map(|window| window.blocks().map(move |block| (window.body.global, block))).collect();
        Step {
            state,
            functions,
            blocks,
            llvm_errs: self.warnings(phase),
            ..Step::new(phase, &self.survey.document, note)
        }
    }

    fn printer(&self, region: Candidate) -> Printer<'_> {
        Printer::new(&self.survey.document, self.survey.window(region).function(), Numbering::AsInFile)
    }

    fn entry(&self, region: Candidate, value: Value, text: String) -> Entry {
        Entry { text, subject: Some((self.survey.window(region).body.global, value)) }
    }

    fn before(&self) -> Step {
        let place = |(number, region): (usize, Candidate)| {
            let text = self.survey.whereabouts(region).to_string();
            StateRow::new(format!("region {number}"), [self.survey.entry_at(region, text)])
        };
        let (length, places) = (counted(self.finding.length() as usize, "instruction"), self.finding.members.len());
        let mut note = format!("The same sequence of {length} occurs in {places} places.");
        let alone = self.finding.merge.as_ref().map(|merge| format!("@{}", merge.name_at(0)));
        if let Some((alone, name)) =
            alone.zip(self.survey.outlined_as(self.finding)).filter(|(alone, name)| alone != name)
        {
            note += &format!(
                " These steps outline only this group, so they call its function {alone}. With all groups, it is {name}."
            );
        }
        self.step(Phase::BEFORE, note, self.regions().map(place).collect())
    }

    /// How the `size` policy has encoded the operands.
    fn distances(&self, history: &GroupHistory) -> Step {
        let row = |(number, region): (usize, Candidate)| {
            let printer = self.printer(region);
            let entry = |&(value, operand): &(Value, EncodedOperand)| {
                let code = match operand {
                    EncodedOperand::Constant => String::new(),
                    EncodedOperand::New => "→new".into(),
                    EncodedOperand::Back(distance) => format!("→{distance}"),
                };
                self.entry(region, value, printer.value(value) + &code)
            };
            Some(StateRow::new(
                format!("operands {number}"),
                history.operands.get(&region)?.iter().take(MOST_VALUES).map(entry),
            ))
        };
        let note = "Names do not matter to a match. Each operand is replaced by the distance back to where the region last \
                    used or defined its value, or by \"new\". Regions with the same data flow get the same numbers.";
        self.step(NUMBER, note.into(), self.regions().filter_map(row).collect())
    }

    /// How the `llvm` policy has numbered and paired the values.
    fn numbers(&self) -> Step {
        let mut rows = Vec::new();
        let first = self.regions().next().map_or(self.finding.members[0].candidate, |(_, first)| first);
        let leader = self.survey.window(first);
        for (number, region) in self.regions() {
            let (window, printer) = (self.survey.window(region), self.printer(region));
            let row = |label: &str, numbers: &Numbers| {
                let entry = |(number, &value)| self.entry(region, value, format!("{}→{number}", printer.value(value)));
                let has_name = |it: &(usize, &Value)| window.function().type_of(*it.1) != Type::VOID;
                StateRow::new(
                    format!("{label} {number}"),
                    (1..=MOST_VALUES).zip(&numbers.values).filter(has_name).map(entry),
                )
            };
            let local = Numbers::local(window);
            rows.push(row("value numbers", &local));
            let alignment = self.finding.merge.as_ref().map(|merge| &merge.members[number - 1].alignment);
            let canonical = alignment.map(|alignment| Numbers::canonical(leader, window, alignment));
            rows.extend(canonical.filter(|it| it.values != local.values).map(|it| row("canonical numbers", &it)));
        }
        let ending = match rows.len() - self.regions().count() {
            0 if self.finding.merge.is_none() => "Values with the same place in the data flow are paired.".into(),
            0 => "Values with the same number correspond to each other in all regions.".into(),
            count => format!(
                "In {} some operands are swapped, so the canonical numbers say which of its values correspond to the first region's.",
                counted(count, "region")
            ),
        };
        self.step(NUMBER, format!("Each region numbers its values in the order that it mentions them. {ending}"), rows)
    }

    fn dropped(&self) -> impl Iterator<Item = &Member> + Clone {
        self.finding
            .members
            .iter()
            .filter(|member| !matches!(member.fate.verdict(), Verdict::Outlined | Verdict::Alone))
    }

    fn prune(&self) -> Step {
        let dropped = self.dropped();
        let row = |&member: &Member| {
            let reason = self.survey.entry_at(member.candidate, self.survey.explain(self.finding, member));
            StateRow::new(self.survey.whereabouts(member.candidate).to_string(), [reason])
        };
        let (count, all) = (dropped.clone().count(), self.finding.members.len());
        let note = match (dropped.clone().next(), &self.finding.merge) {
            (None, _) => format!("All {all} members can be extracted, and none overlaps another."),
            (Some(&first), merge) => format!(
                "{count} of the {all} members {} out{}. At {}, {}.",
                if count == 1 { "drops" } else { "drop" },
                if merge.is_some() { "" } else { ", so the group is not outlined" },
                self.survey.whereabouts(first.candidate),
                self.survey.explain(self.finding, first),
            ),
        };
        Step { idle: count == 0, ..self.step(PRUNE, note, dropped.take(StateRow::MOST_REGIONS).map(row).collect()) }
    }

    fn constants(&self, merge: &Merge) -> Step {
        let document = &self.survey.document;
        let values = |slots: &[Slot]| {
            let slot = slots[0];
            merge.members.iter().filter_map(move |it| Some(it.value(document.function(it.host).ok()?, slot)))
        };
        let is_lifted = |(_, slots): &(usize, &Vec<Slot>)| values(slots).any(|value| !value.is_register());
        let lifted: Vec<_> = merge.parameters.iter().enumerate().filter(is_lifted).collect();
        let printers: Vec<_> = self.regions().map(|(_, region)| (region, self.printer(region))).collect();
        let row = |&(index, slots): &(usize, &Vec<Slot>)| {
            let entry = |((region, printer), value): (&(Candidate, Printer), Value)| {
                self.entry(*region, value, printer.value(value))
            };
            StateRow::new(format!("passed as parameter {index}"), printers.iter().zip(values(slots)).map(entry))
        };
        let rows: Vec<_> = lifted.iter().map(row).collect();
        let example = |row: &StateRow| {
            let texts = row.entries.iter().map(|it| it.text.as_str());
            let first = texts.clone().next().unwrap_or_default();
            let mut others = texts.filter(|&text| text != first);
            let Some(second) = others.next() else { return format!("({first}, …)") };
            format!("({first}, {second}{})", if others.any(|text| text != second) { ", …" } else { "" })
        };
        let note = match rows.len() {
            0 => "The regions agree in all their constants, so these stay in the shared body.".into(),
            count => format!(
                "A constant that differs between the regions must be passed in. That adds {}, for {}.",
                counted(count, "parameter"),
                listed(rows.iter().map(example)),
            ),
        };
        Step { idle: rows.is_empty(), ..self.step(CONSTANTS, note, rows) }
    }

    fn cost(&self, scene: Step) -> Step {
        let options = &self.survey.options;
        let items = self.finding.cost.iter().flat_map(|cost| &cost.items);
        let state = items.map(|item| StateRow::new(format!("{:+6}", item.gain), [item.what.to_owned()])).collect();
        let gain = self.finding.gain().unwrap_or(0);
        let estimate = format!(
            "By the `{}` policy's estimate, this {}.",
            options.policy,
            self.survey.effect(gain, Tense::Present)
        );
        let note = match options.costs {
            Costs::Ignored => "Costs are switched off, so the group is outlined whatever it saves.".into(),
            Costs::Counted if gain > 0 => estimate,
            Costs::Counted => estimate + " It is outlined only because you asked for it.",
        };
        Step { phase: COST, note, state, idle: options.costs == Costs::Ignored, ..scene }
    }
}
