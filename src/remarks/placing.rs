//! Finding the instruction that a remark is about.
//!
//! A remark names the function that held the code when the pass ran, and a line and a column of the source. The module
//! may be from before that or from long after, so the code may have moved or be gone. The first of these that exists is
//! taken:
//!
//! 1. Code of that line in the function, at that column or the nearest. A call that was inlined is found by the
//!    `inlinedAt` of its code.
//! 2. The same in a copy of the function: inlined into a caller, outlined or cloned.
//! 3. The same in the one function that has the line, for a module from before that was inlined.
//! 4. A call of the remark's `Callee`, which needs no debug info.
//! 5. The nearest line that has code, in the function and then in its copies.
//! 6. The start of the function, or of its first copy.
//!
//! So if `get` is inlined into `sum`, and `sum` into `main`, a remark on `sum` with a line of `get` goes to the
//! instruction of `main` that has this line and was inlined through `sum`, not to one that `main` has from `get` itself.

use rustc_hash::FxHashMap;

use super::code_index::{CodeIndex, Owner, Spot};
use super::remark::{DebugLoc, Remark};
use super::symbols::unqualified_name;
use crate::ir::{Inst, Name};
use crate::syntax::{Document, Global, GlobalKind};

/// Code that is more lines away than this says nothing about a remark.
const FARTHEST_LINE: u32 = 10;

/// How many instructions of one place are weighed. All the code of a macro has the same place.
const MOST_WEIGHED: usize = 200;

/// Where a remark belongs in a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Placement {
    pub global: Global,
    /// Without one, it is the function as a whole.
    pub inst: Option<Inst>,
    pub fit: Fit,
    /// Whether this is another function than the one that the remark names.
    pub has_moved: bool,
}

/// How well a [`Placement`] agrees with its remark.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fit {
    /// It has the line and the column, or the remark is about the whole function.
    Exact,
    /// It has the line, but no code of the column is left.
    Line,
    /// No code has the line, and this is the first call of the function that the remark names.
    Callee,
    /// No code has the line, and this one is the nearest.
    NearestLine(u32),
    /// No code is near the line.
    NoCode,
    /// The remark has no location.
    NoLocation,
    /// The function has no debug info.
    NoDebugInfo,
}

/// Places remarks in one module.
pub struct Placer<'a> {
    document: &'a Document,
    globals: FxHashMap<String, Global>,
    index: CodeIndex,
}

impl<'a> Placer<'a> {
    /// Reads all functions of the module.
    pub fn new(document: &'a Document) -> Self {
        // Remarks leave out the byte that keeps the back end from adding a prefix.
        let symbol = |global| Remark::symbol(document, document.name(global)).replace('\u{1}', "");
        let globals = document.globals().map(|global| (symbol(global), global)).collect();
        Self { document, globals, index: CodeIndex::of(document) }
    }

    /// Where a remark belongs. There is no place if the module has no code of its function.
    pub fn place(&self, remark: &Remark) -> Option<Placement> {
        let (itself, first_copy) = (self.definition(&remark.function), self.index.first_copy(&remark.function));
        let home = itself.or_else(|| self.parent(&remark.function).filter(|_| first_copy.is_none()));
        let is_traceless = home.is_none() && first_copy.is_none();
        let original = if is_traceless { unqualified_name(&remark.function).into() } else { remark.function.clone() };
        let at = |global, inst, fit| Placement { global, inst, fit, has_moved: Some(global) != itself };
        let start = |fit| match home {
            Some(home) => Some(at(home, None, fit)),
            None => first_copy.map(|(global, inst)| at(global, Some(inst), fit)),
        };
        let call = || {
            let inst = self.index.first_call(home?, self.callee(remark)?)?;
            Some(at(home?, Some(inst), Fit::Callee))
        };
        let Some(location) = remark.location.as_ref().filter(|location| location.line > 0) else {
            return call().or_else(|| start(Fit::NoLocation));
        };
        if home.is_some_and(|home| self.is_start_of(home, location)) {
            return start(Fit::Exact);
        }

        let owners = [home.map(Owner::Function), Some(Owner::CopiesOf(original))];
        let spots = || owners.iter().flatten().map(|owner| self.index.spots(owner, location));
        let on_line = |spots| {
            let spot = self.likeliest(remark, location.column, spots_of_line(spots, location.line))?;
            Some(at(spot.global, Some(spot.inst), if spot.column == location.column { Fit::Exact } else { Fit::Line }))
        };
        let before_inlining = || {
            let spots = spots_of_line(self.index.spots(&Owner::Anyone, location), location.line);
            let is_one_function = spots.iter().take(MOST_WEIGHED).all(|spot| spot.global == spots[0].global);
            on_line(spots).filter(|_| home.is_some() && is_one_function)
        };
        let near_line = |spots| {
            let spot = nearest(spots, location.line)?;
            Some(at(spot.global, Some(spot.inst), Fit::NearestLine(spot.line)))
        };
        let lacks_debug_info = |home| self.document.header(home).is_some_and(|header| header.subprogram.is_none());
        (spots().find_map(on_line).or_else(before_inlining).or_else(call))
            .or_else(|| spots().find_map(near_line))
            .or_else(|| start(if home.is_some_and(lacks_debug_info) { Fit::NoDebugInfo } else { Fit::NoCode }))
    }

    fn definition(&self, symbol: &str) -> Option<Global> {
        self.globals.get(symbol).copied().filter(|&global| self.document.kind(global) == GlobalKind::Definition)
    }

    /// The function that a pass would take one such as `f.cold.1` out of, for a module from before that.
    fn parent(&self, symbol: &str) -> Option<Global> {
        symbol.rmatch_indices('.').find_map(|(dot, _)| self.definition(&symbol[..dot]))
    }

    fn callee(&self, remark: &Remark) -> Option<Name> {
        Some(self.document.name(*self.globals.get(&*remark.arg("Callee")?.value)?))
    }

    /// Whether this is the location that LLVM gives to a remark on the whole function.
    fn is_start_of(&self, global: Global, location: &DebugLoc) -> bool {
        let subprogram = || self.document.node(self.document.header(global)?.subprogram?);
        location.column == 0
            && subprogram().is_some_and(|node| {
                ["line", "scopeLine"].into_iter().any(|label| node.int(label) == Some(location.line.into()))
            })
    }

    /// The spot of one line that is nearest to the column. Of several, it is the call or the opcode that the remark names.
    fn likeliest(&self, remark: &Remark, column: u32, spots: &[Spot]) -> Option<Spot> {
        let from = spots.partition_point(|spot| spot.column < column);
        let neighbours = spots[from.saturating_sub(1)..].iter().take(2);
        let column = neighbours.map(|spot| spot.column).min_by_key(|other| other.abs_diff(column))?;
        let tied = spots[spots.partition_point(|spot| spot.column < column)..].iter();
        let callee = self.callee(remark);
        let words: Vec<_> = remark.args.iter().flat_map(|arg| arg.value.split_whitespace()).collect();
        let rank = |spot: &Spot| {
            let data = &self.document.function(spot.global).ok()?[spot.inst];
            match callee {
                Some(callee) => (data.callee_name(&self.document.pool) == Some(callee)).then_some(0),
                None => words.iter().position(|&word| word == data.op.keyword()),
            }
        };
        let tied = tied.take_while(|spot| spot.column == column).take(MOST_WEIGHED);
        tied.min_by_key(|spot| rank(spot).unwrap_or(usize::MAX)).copied()
    }
}

fn spots_of_line(spots: &[Spot], line: u32) -> &[Spot] {
    &spots[spots.partition_point(|spot| spot.line < line)..spots.partition_point(|spot| spot.line <= line)]
}

/// The first spot of the nearest line. Of two that are as near, that is the later, where a statement's code goes on.
fn nearest(spots: &[Spot], line: u32) -> Option<Spot> {
    let mut lines = (1..=FARTHEST_LINE).flat_map(|away| [line.checked_add(away), line.checked_sub(away)]).flatten();
    lines.find_map(|line| spots_of_line(spots, line).first().copied())
}
