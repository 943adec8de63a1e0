//! What each phase of a merge did, in words, with its state.

use cranelift_entity::EntityRef;

use super::host::{Cut, Host};
use super::shared::{Argument, SharedFunction};
use crate::ir::{Inst, InstData, Type, Value};
use crate::outline::plan::{Convention, Merge};
use crate::syntax::{Document, Global, Numbering, Printer};
use crate::trace::{Entry, LooseEnd, Phase, StateRow, Step};
use crate::wording::{counted, listed};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Stage {
    Split,
    Interface,
    Extract,
    Reattach,
    Build,
    Arguments,
    ExitPhis,
    Outputs,
    Calls,
}

/// The phases of the rewrite, in order. `extract` opens into those of an extraction.
pub const PHASES: [Phase; 9] = [
    Phase { name: "split", title: "Split the regions" },
    Phase { name: "interface", title: "Choose the parameters" },
    Phase { name: "extract", title: "Extract each region" },
    Phase { name: "reattach", title: "Rejoin the blocks" },
    Phase { name: "build", title: "Build the function" },
    Phase { name: "arguments", title: "Replace arguments" },
    Phase { name: "exit-phis", title: "Merge exit phis" },
    Phase { name: "outputs", title: "Align the outputs" },
    Phase { name: "calls", title: "Replace the calls" },
];

/// The rewrite of the first merge at one moment.
pub(super) struct Scene<'a> {
    pub document: &'a Document,
    pub merge: &'a Merge,
    pub hosts: &'a [Host<'a>],
    pub shared: Option<&'a SharedFunction<'a>>,
}

impl Scene<'_> {
    fn cuts(&self) -> impl Iterator<Item = (&Host<'_>, &Cut)> {
        self.hosts.iter().flat_map(|host| host.cuts.iter().filter(|cut| cut.merge == 0).map(move |cut| (host, cut)))
    }

    pub fn step(&self, stage: Stage) -> Step {
        let (mut snapshot, mut children) = (self.document.clone(), Vec::new());
        for host in self.hosts {
            // Each child is called by a name of its own here, though none is ever written.
            let mut function = host.function.clone();
            for part in &host.parts {
                let mut child = part.child.clone();
                child.header.name =
                    snapshot.unique_name(&format!("{}.outlined", snapshot.pool.stem(function.header.name)));
                let callee = snapshot.address_of(&child.header).into();
                function.edit(part.site.call, |data| data.operands.last_mut().map(|last| *last = callee));
                children.push(snapshot.add_function(child));
            }
            snapshot.set_function(host.global, function);
            crate::extract::glue::declare(&mut snapshot, host.declarations.clone());
        }
        let made = self.shared.map(|shared| snapshot.add_function(shared.function.clone()));
        let first = self.merge.members[0].host;
        let other = self.merge.members.iter().map(|member| member.host).find(|&host| host != first);
        let second = made.or(children.first().copied()).or(other);
        let blocks = self.cuts().filter(|_| stage <= Stage::Extract);
        let blocks =
            blocks.flat_map(|(host, cut)| host.region(cut).blocks.into_iter().map(|block| (host.global, block)));
        let what = match stage {
            Stage::Build => Some("the shared function still has the first region's parameters"),
            Stage::Arguments => Some("the shared function still returns only the first region's outputs"),
            _ => None,
        };
        let (note, idle) = self.note(stage);
        Step {
            idle,
            state: self.shared.map_or_else(|| self.interfaces(stage), |shared| state(self.document, shared, stage)),
            functions: [Some(first), second].into_iter().flatten().collect(),
            blocks: blocks.collect(),
            loose_ends: what.zip(made).map(|(what, function)| LooseEnd { function, what }).into_iter().collect(),
            ..Step::new(PHASES[stage as usize], &snapshot, note)
        }
    }

    /// What the phase did, and whether that was nothing.
    fn note(&self, stage: Stage) -> (String, bool) {
        let regions = counted(self.merge.members.len(), "region");
        let parameters = counted(self.merge.parameters.len(), "parameter");
        let Some(shared) = self.shared else {
            return match stage {
                Stage::Split if !self.merge.recomputed.is_empty() => (
                    format!(
                        "Each access to a field gets its own address, so that only the pointer to the struct is passed. Then the blocks are split at the start and the end of each of the {regions}, since only whole blocks can be extracted."
                    ),
                    false,
                ),
                Stage::Split => (
                    format!(
                        "Only whole blocks can be extracted, so the blocks are split at the start and the end of each of the {regions}."
                    ),
                    false,
                ),
                Stage::Interface => (
                    format!(
                        "The {regions} use different values from outside. Values that are used in the same way share a parameter, so the inputs need {parameters}."
                    ),
                    false,
                ),
                Stage::Extract => (
                    "Each region is extracted into a function of its own. The steps below follow the first.".into(),
                    false,
                ),
                _ => (
                    format!(
                        "The {regions} are now calls, and the blocks that were split around them are joined again."
                    ),
                    false,
                ),
            };
        };
        let name = self.document.name_text("@", shared.function.header.name);
        let phis = shared.phi_blocks.iter().flatten().flat_map(|&block| shared.function.phis(block)).count();
        let has_outputs = shared.results.iter().any(|results| !results.is_empty());
        let has_selector = shared.parts[0]
            .stubs
            .iter()
            .any(|&stub| shared.function.contains_block(stub) && shared.function.successors(stub).next().is_some());
        let note = match (stage, self.merge.convention) {
            (Stage::Build, _) => format!("The first region's function becomes {name}. It keeps only the flags, metadata and attributes that hold for all {regions}."),
            (Stage::Arguments, _) => {
                let is_lifted = |index: &usize| shared.recipes.iter().any(|recipe| matches!(recipe.arguments[*index], Argument::Constant(_)));
                let lifted = (0..self.merge.parameters.len()).filter(is_lifted).count();
                let lifted = if lifted > 0 { format!(", {lifted} for constants that differ") } else { String::new() };
                format!("{name} now takes {parameters}{lifted}. The body uses them in place of the first region's values.")
            }
            (Stage::ExitPhis, _) if phis == 0 => return ("No region has an exit phi with two edges from it.".into(), true),
            (Stage::ExitPhis, _) => format!("The phis at the regions' exits move into the shared function. Equal ones are merged, which leaves {}.", counted(phis, "phi")),
            _ if !has_outputs && !has_selector => return ("No caller needs a value back.".into(), true),
            (_, Convention::Registers(_)) => format!("{name} returns `{}`: all the values that any caller needs, in registers.", self.document.type_text(shared.function.header.ret)),
            _ if has_selector => "The callers need different values back. Each set is stored in an output block, which the last parameter selects.".into(),
            _ => "All callers need the same values back, so the exit stubs store them.".into(),
        };
        (note, false)
    }

    /// For each region, its values for the parameters and its outputs, while it is still in its host.
    fn interfaces(&self, stage: Stage) -> Vec<StateRow> {
        let mut rows = Vec::new();
        for (host, cut) in self.cuts().take(StateRow::MOST_REGIONS).filter(|_| stage <= Stage::Extract) {
            let (function, region, number) = (&host.function, host.region(cut), cut.member + 1);
            let printer = Printer::new(self.document, function, Numbering::AsInFile);
            let entry = |value: Value, text| Entry { text, subject: Some((host.global, value)) };
            let plain = |value: Value| entry(value, printer.value(value));
            let label = format!("region {number} in {}", self.document.name_text("@", function.header.name));
            rows.push(StateRow::new(label, region.blocks.iter().map(|&block| plain(block.into()))));
            if stage > Stage::Split {
                let values = self.merge.parameters.iter().map(|slots| cut.occurrence.value(function, slots[0]));
                let mapped = values
                    .enumerate()
                    .map(|(index, value)| entry(value, format!("{} = parameter {index}", printer.value(value))));
                rows.push(StateRow::new(format!("arguments {number}"), mapped));
                let outputs = region.insts(function).filter(|&inst| region.outside_user(function, inst).is_some());
                rows.push(StateRow::new(format!("outputs {number}"), outputs.map(|inst| plain(inst.into()))));
            }
        }
        rows.extend(StateRow::other_regions(self.merge.members.len()).filter(|_| !rows.is_empty()));
        rows
    }
}

/// What each member passes and gets back.
fn state(document: &Document, shared: &SharedFunction, stage: Stage) -> Vec<StateRow> {
    let ours = Printer::new(document, &shared.function, Numbering::AsInFile);
    let mut rows = Vec::new();
    if stage == Stage::Build {
        let (function, first) = (&shared.function, shared.parts[0]);
        let details = |data: &InstData| (data.op, data.flags, data.attachments);
        let weakened =
            first.insts.iter().flatten().filter(|&&inst| details(&function[inst]) != details(&first.child[inst]));
        let name = |&inst: &Inst| match function[inst].ty {
            Type::VOID => format!("a `{}`", function[inst].op.keyword()),
            _ => ours.value(inst),
        };
        rows.push(StateRow::new("lost flags or metadata", weakened.map(name)));
        rows.push(StateRow::new(
            "attributes",
            document.pool[function.header.attrs].iter().map(|&it| document.attr_text(it)),
        ));
    }
    if stage >= Stage::ExitPhis {
        rows.push(StateRow::new("phi blocks", shared.phi_blocks.iter().flatten().map(|&block| ours.value(block))));
    }
    for (member, part) in shared.parts.iter().enumerate().take(StateRow::MOST_REGIONS) {
        let (theirs, number) = (Printer::new(document, &part.child, Numbering::AsInFile), member + 1);
        let passed = |(param, argument): (_, &Argument)| match *argument {
            Argument::Constant(constant) => format!("{} = constant {}", ours.value(param), theirs.value(constant)),
            Argument::Passed(index) => {
                format!("{} = {}", ours.value(param), theirs.value(crate::ir::Param::new(index)))
            }
        };
        if stage >= Stage::Arguments {
            let arguments = shared.function.params().zip(&shared.recipes[member].arguments);
            rows.push(StateRow::new(format!("region {number} passes"), arguments.map(passed)));
        }
        if let Some(results) = shared.results.get(member) {
            let result = |(&own, &result): (&Inst, &Inst)| {
                format!("its {} = the shared {}", theirs.value(own), ours.value(result))
            };
            rows.push(StateRow::new(format!("region {number} gets"), part.outputs.iter().zip(results).map(result)));
        }
    }
    rows.extend(StateRow::other_regions(shared.parts.len()).filter(|_| stage >= Stage::Arguments));
    rows
}

/// The last step, to be made from the finished document and the shared function's place in it.
pub(super) fn last_words(
    document: &Document,
    shared: &SharedFunction,
) -> impl FnOnce(&Document, Global) -> Step + use<> {
    let state = state(document, shared, Stage::Calls);
    let mut hosts: Vec<_> = shared.parts.iter().map(|part| part.host).collect();
    let calls = counted(hosts.len(), "call");
    hosts.dedup();
    move |document, made| {
        let names = listed(hosts.iter().map(|&host| document.name_text("@", document.name(host))));
        let name = document.name_text("@", document.name(made));
        let note = format!(
            "The {calls} in {names} now go to {name}, each with its own arguments. The extracted copies are gone."
        );
        Step { state, functions: vec![hosts[0], made], ..Step::new(PHASES[Stage::Calls as usize], document, note) }
    }
}
