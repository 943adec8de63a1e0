//! Which functions can no longer promise `norecurse`.
//!
//! Say `outer` calls `inner`, and both share the code around a call. The shared function then calls `inner`, which calls
//! the shared function: a cycle. If all of its callers were still `norecurse`, LLVM would infer that it is too, and keep
//! a global in a local that the two runs do not share. The same holds for the callers of `inner`, which may inline it.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use super::tail_calls::never_calls_back;
use crate::ir::{Function, Inst, Name};
use crate::syntax::{Document, Global};

impl Rules<'_> {
    /// Whether a function that holds these instructions may be entered again before it returns.
    pub fn may_be_reentered(&self, host: &Function, insts: &[Inst]) -> bool {
        insts.iter().filter_map(|&inst| self.call(&host[inst])).any(|call| !never_calls_back(call.callee))
    }
}

/// The `norecurse` functions among `hosts` and all that lead to them by direct calls, in module order.
pub(crate) fn stale_norecurse(document: &Document, hosts: impl IntoIterator<Item = Global>) -> Vec<Global> {
    let pool = &document.pool;
    let promises = |&global: &Global| document.header(global).is_some_and(|it| pool.has_attr(it.attrs, "norecurse"));
    let mut open = Vec::from_iter(hosts);
    let mut promising: Vec<_> = document.definitions().filter(|_| !open.is_empty()).filter(promises).collect();
    if promising.is_empty() {
        return promising;
    }
    let calls_of = |caller: Global| {
        let functions = document.function(caller).into_iter();
        let callees =
            functions.flat_map(|function| function.all_insts().filter_map(|inst| function[inst].callee_name(pool)));
        callees.map(move |callee| (callee, caller))
    };
    let calls: Vec<_> = document.definitions().collect::<Vec<_>>().into_par_iter().flat_map_iter(calls_of).collect();
    let mut callers = FxHashMap::<Name, Vec<Global>>::default();
    calls.into_iter().for_each(|(callee, caller)| callers.entry(callee).or_default().push(caller));

    let mut reached: FxHashSet<_> = open.iter().copied().collect();
    while let Some(callee) = open.pop() {
        open.extend(
            callers.get(&document.name(callee)).into_iter().flatten().filter(|&&caller| reached.insert(caller)),
        );
    }
    // No code of the program leads to a `main` that it never calls.
    let is_entry = |name: Name| pool.stem(name) == "main" && !callers.contains_key(&name);
    promising.retain(|&global| reached.contains(&global) && !is_entry(document.name(global)));
    promising
}
