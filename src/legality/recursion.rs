//! Which functions can no longer promise `norecurse`.
//!
//! Say `outer` calls `inner`, and both share the code around a call. The shared function then calls `inner`, which calls
//! the shared function: a cycle. If all of its callers were still `norecurse`, LLVM would infer that it is too, and keep
//! a global in a local that the two runs do not share. The same holds for the callers of `inner`, which may inline it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Legality;
use crate::ir::{Function, Inst, Name};
use crate::syntax::Global;

/// For each function, those that call it directly.
pub(super) type Callers = FxHashMap<Name, Vec<Global>>;

impl Legality<'_> {
    /// Whether a function that holds these instructions may be entered again before it returns.
    pub fn may_be_reentered(&self, host: &Function, insts: &[Inst]) -> bool {
        insts.iter().filter_map(|&inst| self.call(&host[inst])).any(|call| !call.never_calls_back())
    }

    /// The `norecurse` functions among `hosts` and all that lead to them by direct calls, in module order.
    pub fn stale_norecurse(&self, hosts: impl IntoIterator<Item = Global>) -> Vec<Global> {
        let (document, pool) = (self.document, &self.document.pool);
        let promises =
            |&global: &Global| document.header(global).is_some_and(|it| pool.has_attr(it.attrs, "norecurse"));
        let mut promising: Vec<_> = document.definitions().filter(promises).collect();
        let mut open: Vec<_> = hosts.into_iter().filter(|_| !promising.is_empty()).collect();
        let mut reached: FxHashSet<_> = open.iter().copied().collect();
        while let Some(callee) = open.pop() {
            open.extend(self.callers(document.name(callee)).iter().filter(|&&caller| reached.insert(caller)));
        }
        // No code of the program leads to a `main` that it never calls.
        let is_entry = |name: Name| pool.stem(name) == "main" && self.callers(name).is_empty();
        promising.retain(|&global| reached.contains(&global) && !is_entry(document.name(global)));
        promising
    }

    /// The functions that call `callee` directly. The first question takes a walk over the whole module.
    pub(super) fn callers(&self, callee: Name) -> &[Global] {
        let all = self.callers.get_or_init(|| {
            let mut all = Callers::default();
            for caller in self.document.definitions() {
                let Ok(function) = self.document.function(caller) else { continue };
                let callees = function.all_insts().filter_map(|inst| function[inst].callee_name(function.pool()));
                callees.for_each(|callee| all.entry(callee).or_default().push(caller));
            }
            all
        });
        all.get(&callee).map_or(&[], Vec::as_slice)
    }
}
