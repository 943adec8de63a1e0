//! Verifying a module's text: each function by all the rules, and against the rest of the module.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::attachments::Attached;
use super::callees::Callees;
use super::debug::{self, Scopes};
use super::problem::{Outcome, Problem, Site};
use super::{headers, references, verify};
use crate::ir::{Attachments, Function, Header, InstData};
use crate::syntax::{Diagnostic, Document, Global, GlobalKind, Parsed};

/// All that is wrong with the text of one function in the file.
pub fn verify_function(document: &Document, global: Global) -> Vec<Diagnostic> {
    Verifier::new(document).function(global)
}

/// Adds all that is wrong with a function's text, which need not be in the file yet, to the errors of reading it.
pub fn verify_parsed(document: &Document, parsed: &mut Parsed) {
    Verifier::new(document).add_errors(parsed);
}

/// All that is wrong with a module's text, in file order.
pub fn verify_module(document: &Document) -> Vec<Diagnostic> {
    let of_functions = || {
        let definitions = document.by_size(document.definitions());
        definitions.map_init(|| Verifier::new(document), Verifier::function).flatten_iter().collect::<Vec<_>>()
    };
    let (mut errors, others) = rayon::join(of_functions, || document.check_items());
    errors.extend(others);
    let headers = |kind| {
        document
            .globals()
            .filter(move |&global| document.kind(global) == kind)
            .filter_map(|global| document.header(global))
    };
    let of_declaration = |header| at_header(header, headers::verify(document, header, GlobalKind::Declaration));
    errors.extend(headers(GlobalKind::Declaration).filter_map(of_declaration));
    if debug::is_read(document) {
        let mut seen = FxHashSet::default();
        let mut is_own = |header: &Header| header.subprogram.is_none_or(|subprogram| seen.insert(subprogram));
        let shared = headers(GlobalKind::Definition).filter(|header| !is_own(header));
        errors.extend(shared.filter_map(|header| at_header(header, Err("an earlier function has this !dbg".into()))));
    }
    errors.sort_by_key(|error| error.span);
    errors
}

/// Remembers from function to function what it has found right.
struct Verifier<'a> {
    document: &'a Document,
    callees: Callees,
    attached: Attached,
}

impl<'a> Verifier<'a> {
    fn new(document: &'a Document) -> Self {
        Self { document, callees: Callees::default(), attached: Attached::default() }
    }

    fn function(&mut self, global: Global) -> Vec<Diagnostic> {
        let mut parsed = self.document.parse(global);
        parsed
            .errors
            .extend(parsed.function.iter().flat_map(|function| self.document.missing_blocks(global, function)));
        self.add_errors(&mut parsed);
        parsed.errors
    }

    fn add_errors(&mut self, Parsed { function, errors }: &mut Parsed) {
        let (document, Some(function)) = (self.document, function.as_ref()) else { return };
        let header = &function.header;
        let kind = if function.entry().is_some() { GlobalKind::Definition } else { GlobalKind::Declaration };
        errors.extend(at_header(header, headers::verify(document, header, kind)));
        let mut problems = verify(document, function);
        let mut debug_problems = Vec::new();
        let (mut scopes, has_swift_error) = (Scopes::new(document, function), references::has_swift_error(function));
        for inst in function.blocks().flat_map(|block| function.insts_and_records(block)) {
            let problem = |message| Problem { site: Site::Inst(inst), message };
            if let Err(message) = self.instruction(function, &function[inst], has_swift_error) {
                problems.push(problem(message));
            }
            if let Err(message) = scopes.verify(&function[inst]) {
                debug_problems.push(problem(message));
            }
        }
        let own = at_header(header, debug::verify_header(document, header));
        if (own.is_some() || !debug_problems.is_empty()) && debug::is_read(document) {
            errors.extend(own);
            problems.extend(debug_problems);
        }
        errors.extend(problems.into_iter().map(|problem| problem.site.diagnostic(function, problem.message)));
        // Two rules may find one fault.
        errors.sort_by_key(|error| error.span);
        errors.dedup();
    }

    #[inline]
    fn instruction(&mut self, function: &Function, data: &InstData, has_swift_error: bool) -> Outcome {
        if let Some(call) = data.op.call() {
            self.callees.verify(self.document, function, data, call)?;
        }
        if data.attachments != Attachments::NONE {
            self.attached.verify(self.document, data)?;
        }
        if has_swift_error {
            references::verify_swift_errors(function, data)?;
        }
        references::verify_intrinsics(self.document, data)
    }
}

fn at_header(header: &Header, outcome: Outcome) -> Option<Diagnostic> {
    outcome.err().map(|message| Diagnostic::new(header.origin.span().unwrap_or_default(), message))
}
