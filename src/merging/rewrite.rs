//! Carrying a plan out. Nothing here validates its result: the driver in `transform` does.

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::callers::Target;
use super::estimate::Entrance;
use super::listing::SIDES;
use super::merged::Merged;
use super::narration::{Narrator, Stage};
use super::plan::{FunctionPair, Merging};
use crate::analysis::Sources;
use crate::ir::{Field, Header, Md};
use crate::outline::rewrite::{Locations, SharedFrames, drop_norecurse};
use crate::outline::source_words;
use crate::syntax::{Document, Global};
use crate::trace::Trace;

/// What the name of each merged function starts with.
const NAME_PREFIX: &str = "merged_ir_func_";

impl Merging {
    /// The name that a pair's function gets, unless the module has that name already: a hash of both names, and their
    /// last words. It stays the same when other code changes.
    pub fn name_for(&self, pair: &FunctionPair) -> String {
        let mut symbols = pair.functions.map(|function| self.document().pool.stem(self.document().name(function)));
        symbols.sort_unstable();
        let mut hasher = FnvHasher::default();
        symbols.iter().for_each(|symbol| hasher.write(symbol.as_bytes()));
        let mut words = symbols.map(source_words).to_vec();
        words.dedup();
        format!("{NAME_PREFIX}{}{}", 100_000 + hasher.finish() % 900_000, words.concat())
    }

    /// The module with the pairs at these indices merged. A trace tells of the first.
    pub(crate) fn rewrite(&self, pairs: &[usize], trace: &mut Trace) -> Document {
        let (input, mut document) = (self.document(), self.document().clone());
        let pairs: Vec<_> = pairs.iter().map(|&index| &self.pairs()[index]).collect();
        let tell = |trace: &mut Trace, document: &Document, made: &[Global], stage| {
            pairs
                .iter()
                .take(1)
                .for_each(|pair| trace.record(|| Narrator { merging: self, pair }.step(document, made, stage)));
        };
        tell(trace, &document, &[], Stage::Before);
        tell(trace, &document, &[], Stage::Align);
        let made: Vec<_> = pairs.iter().map(|pair| self.add_merged(&mut document, pair)).collect();
        tell(trace, &document, &made, Stage::Build);

        drop_norecurse(&mut document, &self.rules(), pairs.iter().flat_map(|pair| pair.functions));
        let headers: Vec<Header> = made.iter().filter_map(|&global| document.header(global).cloned()).collect();
        let (mut direct, mut callers) = (FxHashMap::default(), BTreeSet::from_iter(made.iter().copied()));
        for ((pair, header), side) in pairs.iter().zip(&headers).flat_map(|it| SIDES.map(|side| (it, side))) {
            let (original, target) = (pair.functions[side], Target { header, signature: &pair.signature, side });
            let header = document.header(original).expect("it is a function").clone();
            let location = header.subprogram.map(|subprogram| first_line(&mut document, subprogram));
            document.set_function(original, target.thunk(&document, &header, location));
            if let Entrance::Direct(calls) = &pair.entrances[side] {
                direct.insert(header.name, target);
                callers.extend(&calls.callers);
            }
        }
        tell(trace, &document, &made, Stage::Thunks);

        let mut callers: Vec<_> = callers.into_iter().map(|caller| (caller, document.take_function(caller))).collect();
        callers.par_iter_mut().for_each(|(_, function)| {
            for inst in function.all_insts().collect::<Vec<_>>() {
                let target = function[inst].callee_name(&input.pool).and_then(|callee| direct.get(&callee));
                target.into_iter().for_each(|target| function.edit(inst, |data| target.redirect(input, data)));
            }
        });
        callers.into_iter().for_each(|(caller, function)| document.set_function(caller, function));
        let originals = pairs.iter().flat_map(|pair| pair.functions);
        originals.filter(|&it| direct.contains_key(&input.name(it))).for_each(|it| document.remove_function(it));
        tell(trace, &document, &made, Stage::Callers);
        document
    }

    fn add_merged(&self, document: &mut Document, pair: &FunctionPair) -> Global {
        let Merged { function, sources, .. } = pair.merged.as_ref().expect("only a pair that was built is merged");
        let mut function = function.clone();
        function.header.name = document.unique_name(&self.name_for(pair));
        let originals = pair.functions.map(|it| &**self.document().function(it).expect("it was aligned"));
        if let Some(host) = originals[0].header.subprogram {
            let insts: Vec<_> = function.all_insts().collect();
            let had =
                |&inst| SIDES.into_iter().filter_map(move |side| Some(originals[side][sources[inst][side]?].location));
            let frames = SharedFrames::of_locations(insts.iter().map(had), &mut Sources::new(self.document()));
            let locations = Locations::add(document, function.header.name, host, &frames);
            function.header.subprogram = Some(locations.subprogram);
            for (inst, location) in insts.into_iter().zip(locations.insts) {
                function.edit(inst, |data| data.location = location.or(data.op.call().and(Some(locations.anywhere))));
            }
        }
        document.add_function(function)
    }
}

/// A location at the start of a function, for its thunk.
fn first_line(document: &mut Document, subprogram: Md) -> Md {
    let line = document
        .node(subprogram)
        .and_then(|node| if let Some(&Field::Int(line)) = node.get("line") { Some(line) } else { None });
    document.add_location(line.unwrap_or(0), subprogram)
}
