//! What each phase did, in words, with the engine's state.

use super::done::{Departure, Done, Stage};
use super::extraction::{Extraction, Passing};
use super::glue;
use crate::ir::{Block, Name, Value};
use crate::syntax::{Document, Global, Numbering, Printer};
use crate::trace::{Entry, LlvmError, LooseEnd, Phase, Severity, StateRow, Step};
use crate::wording::{counted, listed};

/// The phases of an extraction, in order. Only a range goes through `split-range`.
pub const PHASES: [Phase; 18] = [
    Phase::BEFORE,
    Phase { name: "split-range", title: "Split at the range" },
    Phase { name: "split-returns", title: "Split returns" },
    Phase { name: "sever-header", title: "Sever the header" },
    Phase { name: "number-exits", title: "Number the exits" },
    Phase { name: "sever-exits", title: "Sever exit phis" },
    Phase { name: "delete-assumes", title: "Delete assumes" },
    Phase { name: "sink-allocas", title: "Choose allocas" },
    Phase { name: "inputs-outputs", title: "Inputs and outputs" },
    Phase { name: "lifetimes", title: "Move lifetimes" },
    Phase { name: "declare", title: "Declare the function" },
    Phase { name: "move-blocks", title: "Move the blocks" },
    Phase { name: "exit-stubs", title: "Add exit stubs" },
    Phase { name: "store-outputs", title: "Store the outputs" },
    Phase { name: "call", title: "Build the call" },
    Phase { name: "rewire", title: "Rewire the caller" },
    Phase { name: "debug-info", title: "Fix debug info" },
    Phase::CHECK,
];

pub(super) fn step(extraction: &Extraction, document: &Document, done: Done) -> Step {
    let stage = Stage::from(&done);
    let mut snapshot = document.clone();
    snapshot.set_function(extraction.global, extraction.parent.clone());
    let child = (stage >= Stage::Declared).then(|| snapshot.add_function(extraction.child.clone()));
    glue::declare(&mut snapshot, extraction.declarations.clone());

    let printer = Printer::new(document, &extraction.parent, Numbering::AsInFile);
    let teller = Teller { extraction, document, printer, stage };
    let departures = extraction.departures.iter().filter(|departure| departure.stage() == stage);
    let mut llvm_errs = Departure::ranked(departures, &teller.printer);
    let has_entry = extraction.parent.entry() == Some(extraction.region.header);
    if has_entry && matches!(done, Done::Selected { reordered: true, .. }) {
        let text = "LLVM 22 takes the first block listed for the header, and the wrong code runs first.".into();
        llvm_errs.push(LlvmError { severity: Severity::WrongResult, text });
    }
    let (busy, idle) = teller.note(done);
    let place = |&block: &Block| match child.filter(|_| stage >= Stage::MovedBlocks) {
        Some(child) => (child, extraction.moved_block(block)),
        None => (extraction.global, block),
    };
    Step {
        idle: busy.is_none() && llvm_errs.is_empty(),
        llvm_errs,
        state: teller.state(child),
        functions: [Some(extraction.global), child].into_iter().flatten().collect(),
        blocks: extraction.region.blocks.iter().map(place).collect(),
        loose_ends: teller.loose_ends(child),
        ..Step::new(
            PHASES[(stage as usize).min(Stage::FixedDebugInfo as usize)],
            &snapshot,
            busy.unwrap_or(idle.into()),
        )
    }
}

struct Teller<'a> {
    extraction: &'a Extraction,
    document: &'a Document,
    printer: Printer<'a>,
    stage: Stage,
}

impl Teller<'_> {
    fn names<V: Into<Value> + Copy>(&self, values: &[V]) -> String {
        listed(values.iter().map(|&value| self.printer.value(value)))
    }

    /// What the phase did, if anything, and what to say if it did nothing.
    fn note(&self, done: Done) -> (Option<String>, &'static str) {
        let Extraction { region, exits, inputs, outputs, sunk, child, .. } = self.extraction;
        let (header, name) = (self.printer.value(region.header), self.document.name_text("@", child.header.name));
        let when = |busy: bool, note: String| busy.then_some(note);
        let always = |note: String| (Some(note), "");
        match done {
            Done::Selected { implied, .. } => {
                let pads = when(
                    !implied.is_empty(),
                    format!(" {} must come too, since an `invoke` unwinds there.", self.names(&implied)),
                );
                always(format!(
                    "The region has {}, entered only through {header}.{}",
                    counted(region.blocks.len(), "block"),
                    pads.unwrap_or_default()
                ))
            }
            Done::SplitRange(made) => (
                when(
                    !made.is_empty(),
                    format!("Only whole blocks can move, so splitting at the range's ends made {}.", self.names(&made)),
                ),
                "The range already starts and ends with its blocks.",
            ),
            Done::SplitReturns(made) => (
                when(
                    !made.is_empty(),
                    format!(
                        "A `ret` must leave the caller, not the new function, so it stays behind as an exit: {}.",
                        self.names(&made)
                    ),
                ),
                "The region has no `ret`.",
            ),
            Done::SeveredHeader { old, ways_in, twins } => {
                let why = match ways_in {
                    0 => "is the entry block, which must stay".into(),
                    _ => format!(
                        "has phis that choose between {ways_in} edges from outside, and a function has one entry, so they stay"
                    ),
                };
                let twins =
                    when(!twins.is_empty(), format!(" The region's own edges now meet in {}.", self.names(&twins)));
                let note = format!(
                    "{} {why}. The rest of it is the new header, {header}.{}",
                    self.printer.value(old),
                    twins.unwrap_or_default()
                );
                (
                    when(old != region.header, note),
                    "The header is not the entry block, and no phi of it has two edges from outside.",
                )
            }
            Done::NumberedExits => always(match exits.len() {
                0 => "Nothing branches out of the region, so its call will never return.".into(),
                1 => format!("The only exit is {}, so there is no need for an exit code.", self.names(exits)),
                count => format!(
                    "There are {count} exits, so the function will return a code that tells them apart: {}, numbered in this order.",
                    self.names(exits)
                ),
            }),
            Done::SeveredExits(made) => (
                when(
                    !made.is_empty(),
                    format!(
                        "After the call, a phi cannot tell which of several edges left the region. That choice is now made inside, in {}.",
                        self.names(&made)
                    ),
                ),
                "No exit has a phi with two edges from the region.",
            ),
            Done::DeletedAssumptions(count) => (
                when(
                    count > 0,
                    format!("Deleted {}, so that no value is passed only to be assumed.", counted(count, "assumption")),
                ),
                "The region has no `llvm.assume`.",
            ),
            Done::ChoseSunk => {
                let allocas: Vec<_> = sunk.iter().map(|sunk| sunk.alloca).collect();
                (
                    when(
                        !sunk.is_empty(),
                        format!(
                            "Only the region uses {}, which will move along instead of being passed.",
                            self.names(&allocas)
                        ),
                    ),
                    "No alloca can move with the region.",
                )
            }
            Done::FoundInterface => always(format!(
                "From outside, the region uses {}. Of its own values, the caller needs {}.",
                self.names(inputs),
                self.names(outputs)
            )),
            Done::MovedMarkers { erased, restarted, hoisted } => {
                let parts = [
                    when(
                        erased > 0,
                        format!("Erased {} on objects that stay with the caller.", counted(erased, "lifetime marker")),
                    ),
                    when(
                        !restarted.is_empty(),
                        format!("The lifetime of {} will start before the call.", self.names(&restarted)),
                    ),
                    when(
                        hoisted > 0,
                        format!(
                            "Moved {} into the region, with their objects.",
                            counted(hoisted, "`lifetime.end` marker")
                        ),
                    ),
                ];
                (
                    when(erased + hoisted > 0, parts.into_iter().flatten().collect::<Vec<_>>().join(" ")),
                    "No lifetime marker would end up in another function than its object.",
                )
            }
            Done::Declared => always(match self.extraction.settings.passing {
                Passing::Pointers if outputs.is_empty() => format!("{name} takes {}.", counted(inputs.len(), "input")),
                Passing::Pointers => format!(
                    "{name} takes {}, and gives back {} by pointer.",
                    counted(inputs.len(), "input"),
                    counted(outputs.len(), "output")
                ),
                Passing::Aggregate => format!(
                    "{name} takes one struct with {} and {}.",
                    counted(inputs.len(), "input"),
                    counted(outputs.len(), "output")
                ),
            }),
            Done::MovedBlocks => always(format!(
                "{} moved into {name}, behind %newFuncRoot, with its parameters in place of the inputs. In the caller, %codeRepl takes the header's place.",
                counted(region.blocks.len(), "block")
            )),
            Done::AddedStubs => (
                when(
                    !exits.is_empty(),
                    format!(
                        "A branch cannot leave a function, so each edge to {} now goes to a stub that returns.",
                        self.names(exits)
                    ),
                ),
                "There is no exit.",
            ),
            Done::StoredOutputs => (
                when(
                    !outputs.is_empty(),
                    format!("Each output is stored for the caller as soon as it is defined: {}.", self.names(outputs)),
                ),
                "There is no output.",
            ),
            Done::BuiltCall => {
                let reloads = when(!outputs.is_empty(), format!(", reloads {}", counted(outputs.len(), "output")));
                let next = ["never gets control back", "goes on to the exit", "branches on the code that it returns"]
                    [exits.len().min(2)];
                always(format!("%codeRepl calls {name}{} and {next}.", reloads.unwrap_or_default()))
            }
            Done::Rewired => (
                when(
                    self.needs_rewiring(),
                    match (self.has_exit_phis(), outputs.is_empty()) {
                        (true, true) => "Phis in the exits now name %codeRepl.",
                        (true, false) => {
                            "Phis in the exits now name %codeRepl, and each use of an output takes its reload."
                        }
                        (false, _) => "Each use of an output now takes its reload.",
                    }
                    .into(),
                ),
                "Nothing in the caller refers to a block or a value that moved.",
            ),
            Done::FixedDebugInfo { copied, mended } => always(format!(
                "{name} gets a `DISubprogram`, which becomes the scope of its locations and variables. It has {} for its inputs, and the caller has {} that are new or updated.",
                counted(copied, "debug record"),
                mended
            )),
            Done::StrippedDebugInfo { had_any } => (
                when(
                    had_any,
                    format!(
                        "{name} has no `DISubprogram`, so it loses its locations and debug records. The caller's records are updated, so that none shows a stale value."
                    ),
                ),
                "There is no debug info.",
            ),
        }
    }

    fn needs_rewiring(&self) -> bool {
        !self.extraction.outputs.is_empty() || self.has_exit_phis()
    }

    fn has_exit_phis(&self) -> bool {
        let Extraction { parent, exits, .. } = self.extraction;
        exits.iter().any(|&exit| parent.phis(exit).next().is_some())
    }

    fn loose_ends(&self, child: Option<Global>) -> Vec<LooseEnd> {
        let in_caller = match self.stage {
            Stage::MovedBlocks | Stage::AddedStubs | Stage::StoredOutputs => Some("the caller has no call yet"),
            Stage::BuiltCall if self.needs_rewiring() => {
                Some("the caller still refers to blocks or values that have moved")
            }
            _ => None,
        };
        let has_locations = self.extraction.parent.header.subprogram.is_some();
        let in_child = match self.stage {
            Stage::Declared => Some("the new function has no body yet"),
            Stage::MovedBlocks if !self.extraction.exits.is_empty() => Some("the exits have no stubs yet"),
            stage if stage < Stage::FixedDebugInfo && has_locations => {
                Some("the moved debug info is still the caller's")
            }
            _ => None,
        };
        let ends = [in_caller.zip(Some(self.extraction.global)), in_child.zip(child)];
        ends.into_iter().flatten().map(|(what, function)| LooseEnd { function, what }).collect()
    }

    fn state(&self, child: Option<Global>) -> Vec<StateRow> {
        let extraction @ Extraction { parent, region, exits, inputs, outputs, sunk, .. } = self.extraction;
        let entry = |value: Value, suffix: String| {
            let has_moved = value.inst().is_some_and(|inst| !parent.contains(inst))
                || value.block().is_some_and(|block| !parent.contains_block(block));
            let subject = match child.filter(|_| has_moved) {
                Some(child) => (child, extraction.translated(value)),
                None => (extraction.global, value),
            };
            let name =
                if self.printer.name(value) == Name::None { "(unnamed)".into() } else { self.printer.value(value) };
            Entry { text: name + &suffix, subject: Some(subject) }
        };
        let plain = |value: Value| entry(value, String::new());
        let with_code = |(index, &exit): (usize, &Block)| {
            let code = extraction.exit_code(index).map(|code| format!(" = {}", self.printer.value(code)));
            entry(exit.into(), code.unwrap_or_default())
        };
        let mut rows = vec![
            StateRow::new("header", [plain(region.header.into())]),
            StateRow::new("region", region.blocks.iter().map(|&block| plain(block.into()))),
        ];
        if self.stage >= Stage::NumberedExits {
            rows.push(StateRow::new("exits", exits.iter().enumerate().map(with_code)));
        }
        if !sunk.is_empty() {
            rows.push(StateRow::new("moved allocas", sunk.iter().map(|sunk| plain(sunk.alloca.into()))));
        }
        if self.stage >= Stage::FoundInterface {
            rows.push(StateRow::new("inputs", inputs.iter().map(|&input| plain(input))));
            rows.push(StateRow::new("outputs", outputs.iter().map(|&output| plain(output.into()))));
        }
        rows
    }
}
