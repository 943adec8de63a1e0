//! The rules for a module, and for one of its functions. The other files add their questions to these.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::HostFacts;
use super::summaries::{Callers, KnownCalls, TailCallees};
use crate::facts::targets::{System, Target};
use crate::ir::{Function, Name};
use crate::parallel::PerThread;
use crate::syntax::Document;

/// What the new function is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Purpose {
    /// It has one caller, and keeps that one's constants and attributes.
    Extraction,
    /// It stands for code in several places.
    Outlining,
}

/// The rules for one module.
pub(crate) struct Legality<'a> {
    pub document: &'a Document,
    pub(super) purpose: Purpose,
    pub target: &'static Target,
    pub(super) system: System,
    /// Whether the module's flags leave indirect calls alone.
    pub(super) has_plain_calls: OnceLock<bool>,
    /// Whether the module defines `memcpy` or its kin.
    pub(super) defines_c_library: OnceLock<bool>,
    pub(super) calls: PerThread<KnownCalls>,
    pub(super) callers: OnceLock<Callers>,
    /// The functions that may inline one that awaits constants.
    pub(super) awaiting_inliners: OnceLock<FxHashSet<Name>>,
    pub(super) tail_callees: TailCallees,
    /// For outlining, the facts about each definition, once they are asked for.
    pub(super) hosts: FxHashMap<Name, OnceLock<HostFacts>>,
}

/// The rules for the code of one function.
#[derive(Clone, Copy)]
pub(crate) struct HostRules<'a> {
    pub(super) rules: &'a Legality<'a>,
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
