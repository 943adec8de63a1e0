//! What the binary, the tests and the benchmarks need beyond the library. None of it is stable.

pub mod analysis {
    pub use crate::analysis::cfg::Cfg;
    pub use crate::analysis::dominators::Dominators;
    pub use crate::analysis::frequency::Frequencies;
    pub use crate::analysis::sources::Sources;
}

#[cfg(feature = "cli")]
pub mod cli {
    pub use crate::cli::main;
}

#[cfg(feature = "cli")]
pub mod export {
    pub use crate::export::{bug_report, commands, reproducer};
}

pub mod extract {
    pub use crate::extract::batch::Batch;
    pub use crate::extract::suggest::{loop_at, mend};
    pub use crate::split::suggest::{SuggestionKind, suggestions};
}

pub mod graph {
    pub use crate::graph::geometry::{Direction, Rect, Size};
    pub use crate::graph::paint::{Highlights, Role};
}

pub mod ir {
    pub use crate::ir::constant::ConstKind;
    pub use crate::ir::ids::Type;
    pub use crate::ir::metadata::Md;
    pub use crate::ir::op::{Flags, Op, Predicate};
}

pub mod machine {
    pub use crate::machine::{AsmFunction, AsmLine, Decision, MachineGroup, Origin};
}

pub mod outline {
    pub use crate::legality::Barrier;
    pub use crate::outline::findings::Verdict;
    pub use crate::outline::input::{Choice, Exclusion, ExclusionKind, Explained};
    pub use crate::outline::input::{Choices, GroupChoice, GroupKey, MemberKey};
    pub use crate::outline::survey::{CompiledSize, Measure, phases};
}

pub mod remarks {
    pub use crate::remarks::placing::Placer;
}

pub mod similar {
    pub use crate::similar::body::Window;
    pub use crate::similar::matcher::Matcher;
    pub use crate::similar::mismatch::first_mismatch;
    pub use crate::similar::numbers::Numbers;
}

pub mod syntax {
    pub use crate::syntax::parser::DEEPEST_NESTING;
    pub use crate::syntax::printer::{Detail, Numbering, Printer};
}

#[cfg(feature = "cli")]
pub mod toolchain {
    pub use crate::toolchain::ChoicesFile;
    pub use crate::toolchain::{
        Audit, Cancel, Enable, Extent, Foreign, Influence, Invocation, LARGEST_FILE, Llvm, LoadProblem, OutlinerMode,
        RunError, SaveProblem, Stamp, Stored, Watcher, WhyEnabled, load, quote, read_source, save, save_unless_changed,
    };
}

pub mod trace {
    pub use crate::trace::step::Validity;
}

#[cfg(feature = "explorer")]
pub mod tui {
    pub use crate::tui::{Config, Effect, Event, Keymap, Options, Session};
}
