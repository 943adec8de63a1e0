//! The rules for a module, and for one of its functions. The other files add their questions to these.

use std::sync::{Arc, OnceLock};

use super::HostFacts;
use super::summaries::Summaries;
use crate::ir::Function;
use crate::parallel::PerThread;
use crate::syntax::Document;
use crate::targets::{System, Target};

/// What the new function is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Purpose {
    /// It has one caller, and keeps that one's constants and attributes.
    Extraction,
    /// It stands for code in several places.
    Outlining,
}

/// What is assumed of a tail call to code that is not in the module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnseenCode {
    /// It may call the caller again, by tail calls.
    LeadsBack,
    /// It may if it looks like the next step of an interpreter or a state machine: it has the type of its caller, which
    /// other modules can name, and does not take only constants.
    LeadsBackIfAlike,
    Returns,
}

/// The rules for one module.
pub(crate) struct Legality<'a> {
    pub document: &'a Document,
    pub(super) purpose: Purpose,
    pub(super) unseen_code: UnseenCode,
    pub target: &'static Target,
    pub(super) system: System,
    pub(super) known: Arc<Summaries>,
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
        Self::new(document, Purpose::Extraction, Summaries::new(PerThread::single()).into())
    }

    /// The rules for validation, which are those of extraction for all threads at once.
    pub fn for_validation(document: &'a Document) -> Self {
        Self::new(document, Purpose::Extraction, Summaries::new(PerThread::for_all_threads()).into())
    }

    /// The rules for splitting. No user has picked its regions, so they are stricter than those of extraction.
    pub fn for_splitting(document: &'a Document) -> Self {
        Self { unseen_code: UnseenCode::LeadsBackIfAlike, ..Self::for_validation(document) }
    }

    /// The rules for outlining. They read all functions.
    pub fn for_outlining(document: &'a Document) -> Self {
        document.read_ahead(document.definitions());
        let headers = document.definitions().filter_map(|global| document.header(global));
        let hosts = headers.map(|header| (header.name, OnceLock::new())).collect();
        Self::resume_outlining(document, Summaries { hosts, ..Summaries::new(PerThread::for_all_threads()) }.into())
    }

    /// The same once more, with what they have [found out](Self::summaries) about this document.
    pub fn resume_outlining(document: &'a Document, known: Arc<Summaries>) -> Self {
        Self { unseen_code: UnseenCode::LeadsBack, ..Self::new(document, Purpose::Outlining, known) }
    }

    fn new(document: &'a Document, purpose: Purpose, known: Arc<Summaries>) -> Self {
        let (target, system) = (Target::of(&document.triple), System::of(&document.triple));
        Self { document, purpose, unseen_code: UnseenCode::Returns, target, system, known }
    }

    /// What the rules have found out. Unlike them, it does not borrow the document.
    pub fn summaries(&self) -> Arc<Summaries> {
        self.known.clone()
    }

    /// The rules for a definition of a module that is being outlined.
    #[inline]
    pub fn host<'h>(&'h self, function: &'h Function) -> HostRules<'h> {
        self.host_with(function, self.known.hosts[&function.header.name].get_or_init(|| self.facts_of(function)))
    }

    /// The rules for a function whose facts are at hand.
    pub fn host_with<'h>(&'h self, function: &'h Function, facts: &'h HostFacts) -> HostRules<'h> {
        HostRules { rules: self, function, facts }
    }
}
