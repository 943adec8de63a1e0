//! Which code may move to a new function. One set of rules serves extraction and both policies of the outliner.
//!
//! Valid IR is not enough. The input went on to be optimised, compiled, linked, loaded and run, and the result must
//! survive all of that too. Lists of dangers never end, so each rule says what is **allowed**, by the tables in
//! [`facts`](crate::facts), and all else stays where it is, with a [`Reason`].
//!
//! | Question | File |
//! |---|---|
//! | May this function give up code, and may these share it? | `hosts` |
//! | May this instruction change its function? | `instructions`, `tail_calls`, `tail_position`, `ties` |
//! | May this constant become a parameter? | `constants`, `helpers` |
//! | May this direct call become indirect? | `calls` |
//! | May this type cross a call? | `types` |
//! | May all of this region move, with the phis after it? | `region` |
//! | Was all of that true of code that has moved already? | `moved` |
//! | Which attributes does the new function get, and which do the old ones keep? | `attributes`, `recursion` |
//!
//! A *host* is a function that gives up code.

mod attributes;
mod calls;
mod constants;
mod helpers;
mod hosts;
mod instructions;
mod moved;
mod reason;
mod recursion;
mod region;
mod tail_calls;
mod tail_position;
mod ties;
mod types;

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::attributes::of_child as child_attributes;
use self::calls::KnownCalls;
pub(crate) use self::constants::{holds_block_address, names_local_symbol, names_symbol};
pub use self::hosts::Barrier;
pub(crate) use self::hosts::{HostClass, HostFacts};
pub use self::reason::Reason;
use self::recursion::Callers;
pub(crate) use self::region::{Code, Transfer, is_swift_error};
use self::tail_calls::TailCallees;
pub(crate) use self::tail_calls::TailRole;
pub(crate) use self::tail_position::is_tail_call;
use crate::analysis::Site;
use crate::facts::targets::{System, Target};
use crate::ir::{Function, Name};
use crate::parallel::PerThread;
use crate::syntax::Document;

/// A rule that is broken, and where.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Violation {
    pub reason: Reason,
    pub site: Site,
}

/// `Ok` if a rule `holds`.
pub(crate) fn require(holds: bool, reason: Reason, site: Site) -> Result<(), Violation> {
    if holds { Ok(()) } else { Err(Violation { reason, site }) }
}

/// What the new function is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Purpose {
    /// It has one caller, and keeps that one's constants and attributes.
    Extraction,
    /// It stands for code in several places.
    Outlining,
}

/// The rules for one module.
pub(crate) struct Legality<'a> {
    pub document: &'a Document,
    purpose: Purpose,
    pub target: &'static Target,
    system: System,
    /// Whether the module's flags leave indirect calls alone.
    has_plain_calls: OnceLock<bool>,
    /// Whether the module defines `memcpy` or its kin.
    defines_c_library: OnceLock<bool>,
    calls: PerThread<KnownCalls>,
    callers: OnceLock<Callers>,
    /// The functions that may inline one that awaits constants.
    awaiting_inliners: OnceLock<FxHashSet<Name>>,
    tail_callees: TailCallees,
    /// For outlining, the facts about each definition, once they are asked for.
    hosts: FxHashMap<Name, OnceLock<HostFacts>>,
}

/// The rules for the code of one function.
#[derive(Clone, Copy)]
pub(crate) struct HostRules<'a> {
    rules: &'a Legality<'a>,
    pub function: &'a Function,
    pub facts: &'a HostFacts,
}

impl<'a> Legality<'a> {
    /// The rules for extraction. They read only what they are asked about.
    pub fn for_extraction(document: &'a Document) -> Self {
        Self {
            document,
            purpose: Purpose::Extraction,
            target: Target::of(&document.triple),
            system: System::of(&document.triple),
            has_plain_calls: OnceLock::new(),
            defines_c_library: OnceLock::new(),
            calls: PerThread::single(),
            callers: OnceLock::new(),
            awaiting_inliners: OnceLock::new(),
            tail_callees: TailCallees::default(),
            hosts: FxHashMap::default(),
        }
    }

    /// The rules for validation, which are those of extraction for all threads at once.
    pub fn for_validation(document: &'a Document) -> Self {
        Self { calls: PerThread::for_all_threads(), ..Self::for_extraction(document) }
    }

    /// The rules for outlining. They read all functions.
    pub fn for_outlining(document: &'a Document) -> Self {
        document.read_ahead(document.definitions());
        let headers = document.definitions().filter_map(|global| document.header(global));
        let hosts = headers.map(|header| (header.name, OnceLock::new())).collect();
        let calls = PerThread::for_all_threads();
        Self { purpose: Purpose::Outlining, hosts, calls, ..Self::for_extraction(document) }
    }

    /// The rules for a definition of a module that is being outlined.
    #[inline]
    pub fn host<'h>(&'h self, function: &'h Function) -> HostRules<'h> {
        self.host_with(function, self.hosts[&function.header.name].get_or_init(|| self.facts_of(function)))
    }

    /// The rules for a function whose facts are at hand.
    pub fn host_with<'h>(&'h self, function: &'h Function, facts: &'h HostFacts) -> HostRules<'h> {
        HostRules { rules: self, function, facts }
    }
}
