//! Which functions are no longer `norecurse`.
//!
//! Say `outer` calls `inner`, and both share the code around a call. The shared function then calls `inner`, which calls
//! the shared function: a cycle. If all of its callers were still `norecurse`, LLVM would infer that it is too, and keep
//! a global in a local that the two runs do not share. The same holds for the callers of `inner`, which may inline it.

use rustc_hash::FxHashSet;

use super::Legality;
use super::summaries::Callers;
use crate::ir::{Function, Header, Inst, Name};
use crate::syntax::{Global, GlobalKind};

impl Legality<'_> {
    /// Whether a function that holds these instructions may be entered again before it returns.
    pub fn may_be_reentered(&self, host: &Function, insts: &[Inst]) -> bool {
        insts.iter().filter_map(|&inst| self.call(&host[inst])).any(|call| !call.never_calls_back())
    }

    /// The `norecurse` functions among `hosts` and all that lead to them by direct calls, in module order.
    pub fn stale_norecurse(&self, hosts: impl IntoIterator<Item = Global>) -> Vec<Global> {
        let document = self.document;
        let is_marked = |&global: &Global| document.header(global).is_some_and(|it| self.may_lose_norecurse(it));
        let mut marked: Vec<_> = document.definitions().filter(is_marked).collect();
        let callers = self.callers_below(marked.iter().copied());
        let mut open = Vec::from_iter(hosts);
        let mut reached: FxHashSet<_> = open.iter().copied().collect();
        while let Some(callee) = open.pop() {
            let callers = callers.get(&document.name(callee)).into_iter().flatten();
            open.extend(callers.filter(|&&caller| reached.insert(caller)));
        }
        marked.retain(|global| reached.contains(global));
        marked
    }

    /// Whether a function is `norecurse`, and might be in a cycle. Only C++ marks `main`, and there no code may call it.
    pub(super) fn may_lose_norecurse(&self, header: &Header) -> bool {
        let pool = &self.document.pool;
        pool.has_attr(header.attrs, "norecurse") && pool.stem(header.name) != "main"
    }

    /// The function of each direct call of `callee`. The first question takes a walk over the whole module.
    pub fn callers(&self, callee: Name) -> &[Global] {
        let all = self.known.callers.get_or_init(|| self.callers_below(self.document.definitions()));
        all.get(&callee).map_or(&[], Vec::as_slice)
    }

    /// The direct calls that `roots` make, and all that they lead to.
    fn callers_below(&self, roots: impl Iterator<Item = Global>) -> Callers {
        let (document, mut callers) = (self.document, Callers::default());
        let mut open = Vec::from_iter(roots);
        let mut seen: FxHashSet<_> = open.iter().map(|&root| document.name(root)).collect();
        while let Some(caller) = open.pop() {
            let Ok(function) = document.function(caller) else { continue };
            for callee in function.all_insts().filter_map(|inst| function[inst].callee_name(&document.pool)) {
                callers.entry(callee).or_default().push(caller);
                let new = seen.insert(callee).then(|| document.lookup(callee)).flatten();
                open.extend(new.filter(|&global| document.kind(global) == GlobalKind::Definition));
            }
        }
        callers
    }
}
