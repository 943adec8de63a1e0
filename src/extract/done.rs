//! What a phase reports: what it did, and where that is not what LLVM does.

use crate::ir::{Block, Inst};
use crate::syntax::Printer;
use crate::trace::{LlvmError, Severity};

/// What a phase reports.
#[derive(strum::EnumDiscriminants)]
#[strum_discriminants(name(Stage), derive(PartialOrd))]
pub(crate) enum Done {
    Selected { implied: Vec<Block>, reordered: bool },
    SplitRange(Vec<Block>),
    SplitReturns(Vec<Block>),
    SeveredHeader { old: Block, ways_in: usize, twins: Vec<Inst> },
    NumberedExits,
    SeveredExits(Vec<Block>),
    DeletedAssumptions(usize),
    ChoseSunk,
    FoundInterface,
    MovedMarkers { erased: usize, restarted: Vec<Inst>, hoisted: usize },
    Declared,
    MovedBlocks,
    AddedStubs,
    StoredOutputs,
    BuiltCall,
    Rewired,
    FixedDebugInfo { copied: usize, mended: usize },
    StrippedDebugInfo { had_any: bool },
}

/// A point where we part from LLVM 22, because it would be wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Departure {
    CarriedOver(Inst),
    Dangling(Inst),
    VariableSize(Inst),
    LiveOnEntry(Inst),
    EndsEarly(Block),
    Convergent,
    StrictFp,
    PartedScopes,
    Comdat,
    Section,
    Collector,
    InputRecords,
    OutputRecords,
}

impl Departure {
    pub fn stage(self) -> Stage {
        match self {
            Self::CarriedOver(_) | Self::Dangling(_) | Self::VariableSize(_) => Stage::ChoseSunk,
            Self::LiveOnEntry(_) | Self::EndsEarly(_) => Stage::MovedMarkers,
            Self::Convergent | Self::StrictFp | Self::PartedScopes | Self::Comdat | Self::Section | Self::Collector => {
                Stage::Declared
            }
            Self::InputRecords | Self::OutputRecords => Stage::FixedDebugInfo,
        }
    }

    fn severity(self) -> Severity {
        match self {
            Self::VariableSize(_) => Severity::InvalidIr,
            Self::CarriedOver(_) | Self::Dangling(_) | Self::LiveOnEntry(_) | Self::EndsEarly(_) => {
                Severity::WrongResult
            }
            _ => Severity::Risk,
        }
    }

    /// These departures in words, the gravest first.
    pub fn ranked<'a>(departures: impl IntoIterator<Item = &'a Self>, printer: &Printer) -> Vec<LlvmError> {
        let error = |departure: &Self| LlvmError { severity: departure.severity(), text: departure.text(printer) };
        let mut errors: Vec<_> = departures.into_iter().map(error).collect();
        errors.sort_by_key(|error| error.severity);
        errors
    }

    fn text(self, printer: &Printer) -> String {
        let sinks = |alloca, harm| {
            format!("LLVM 22 moves {} into the new function, {harm}. Here it stays.", printer.value(alloca))
        };
        match self {
            Self::CarriedOver(alloca) => sinks(alloca, "and loses what it holds from one call to the next"),
            Self::Dangling(alloca) => sinks(alloca, "and a pointer to it dangles after the call"),
            Self::VariableSize(alloca) => sinks(alloca, "without its size, and writes invalid IR"),
            Self::LiveOnEntry(alloca) => format!(
                "LLVM 22 restarts the lifetime of {} before the call, and wipes what it may hold. Here it loses its markers.",
                printer.value(alloca)
            ),
            Self::EndsEarly(block) => format!(
                "LLVM 22 ends the moved objects in {}, which may go on to use them. Here they end in the exit stub.",
                printer.value(block)
            ),
            Self::Convergent => {
                "LLVM 22 drops `convergent` from the new function and its call. Here both have it.".into()
            }
            Self::StrictFp => "LLVM 22 leaves `strictfp` off the call. Here it has it.".into(),
            Self::PartedScopes => {
                "LLVM 22 separates alias scopes from their declaration, so that they seem to hold across a loop's iterations. Here they are dropped.".into()
            }
            Self::Comdat => {
                "LLVM 22 leaves the new function outside the comdat whose local symbols it names. Here it joins that.".into()
            }
            Self::Section => "LLVM 22 takes the code out of its function's section. Here it stays there.".into(),
            Self::Collector => "LLVM 22 drops `gc`, so that the new function's calls get no safepoints. Here it stays.".into(),
            Self::InputRecords => {
                "LLVM 22 copies every record of an input, current or not, and without its expression.".into()
            }
            Self::OutputRecords => {
                "LLVM 22 deletes the records of values that move, so a debugger shows stale values.".into()
            }
        }
    }
}
