//! Which tail calls must remain tail calls, and when they can.
//!
//! A tail call reuses its caller's frame, so a cycle of them runs in constant space, as a threaded interpreter does.
//! If no chain of tail calls can lead from one back to its host, it moves like any call, and costs one frame once.
//! Any other moves only if the host can jump to the shared function, and that to the callee.
//!
//! ```text
//! ...; tail call @free(%p); ret void         moves freely: `free` calls nothing back
//! ...; tail call %next(%vm); ret void        moves with a region that ends here and has no other exit
//! ```

use std::sync::{Arc, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::rules::{Purpose, UnseenCode};
use super::summaries::{Callee, Jump, TailPaths};
use super::tail_position::TailCall;
use super::{Code, HostRules, Legality, Reason, TailRole, Violation, require};
use crate::analysis::Site;
use crate::facts::attributes::{Attribute, Effects, OnCall};
use crate::facts::conventions::CallingConvention;
use crate::ir::{Attr, Attrs, Function, Inst, Op, Symbol, Tail, Type};
use crate::syntax::Global;
use crate::targets::Registers;

/// How many functions are followed from one tail call, before it is taken to lead back.
const MOST_FOLLOWED: usize = 64;

impl HostRules<'_> {
    /// What `inst` is to a tail call that must remain one.
    #[inline]
    pub fn tail_role(self, inst: Inst) -> Option<TailRole> {
        self.facts.tail_paths.get(&inst).copied()
    }

    /// The first instruction of `code` that is or follows such a call.
    pub fn first_tail_call(self, code: &impl Code) -> Option<Inst> {
        code.insts().take_while(|_| !self.facts.tail_paths.is_empty()).find(|&inst| self.tail_role(inst).is_some())
    }

    /// Whether a call in place of `code` can be a tail call, as far as that does not depend on the rest of its group.
    /// The group must also have arguments that [fit](Legality::fit_tail_call), and no outputs beyond those of `code`.
    pub(super) fn judge_tail_calls(self, code: &impl Code) -> Result<(), Violation> {
        let Some(first) = self.first_tail_call(code) else { return Ok(()) };
        let pinned = code.insts().find(|&inst| self.tail_role(inst) == Some(TailRole::Pinned));
        let starts_on_path = code.insts().next().is_some_and(|start| self.tail_role(start) == Some(TailRole::Path));
        let is_kept = pinned.is_none() && !starts_on_path && self.has_one_plain_exit(code);
        require(is_kept, Reason::TailCall, Site::Inst(pinned.unwrap_or(first)))
    }

    /// Whether there is one way out of `code`, on which no phi needs one more input.
    fn has_one_plain_exit(self, code: &impl Code) -> bool {
        let function = self.function;
        let start = code.insts().next();
        let (mut exits, mut other_exits) = (FxHashSet::default(), 0);
        for inst in code.insts() {
            let data = &function[inst];
            // The label of a first block without phis stays behind.
            let is_inner = |top: Inst| code.holds(top) && (Some(top) != start || function[top].op.is_phi());
            let targets = data.targets().filter(|_| data.op.is_terminator());
            exits.extend(targets.filter(|&target| !function.insts(target).next().is_some_and(is_inner)));
            let ends_inside_block =
                !data.op.is_terminator() && !function.next_real(inst).is_some_and(|it| code.holds(it));
            other_exits += usize::from(data.op == Op::Ret || ends_inside_block);
        }
        let is_inner_edge = |from| function.terminator(from).is_some_and(|branch| code.holds(branch));
        let phis = exits.iter().flat_map(|&exit| function.phis(exit));
        let mut taken = phis.flat_map(|phi| function[phi].incoming()).filter(|edge| is_inner_edge(edge.1));
        exits.len() + other_exits == 1
            && taken.all(|(value, _)| !value.is_register() || value.inst().is_some_and(|inst| code.holds(inst)))
    }

    /// The roles that the tail calls of this function give to its instructions.
    pub(super) fn tail_paths(self) -> TailPaths {
        let mut roles = TailPaths::default();
        for call in self.rules.tail_calls(self.function).into_iter().filter(|call| self.must_remain(call)) {
            let is_movable = self.rules.purpose == Purpose::Outlining && self.can_remain(&call);
            let path = call.path.insts.iter().map(|&inst| (inst, TailRole::Path));
            for (inst, role) in path.chain([(call.call, TailRole::Call)]) {
                let role = if is_movable { role } else { TailRole::Pinned };
                roles.entry(inst).and_modify(|known| *known = role.max(*known)).or_insert(role);
            }
        }
        roles
    }

    fn must_remain(self, call: &TailCall) -> bool {
        let is_guaranteed = match call.marker {
            Some(Tail::May) => {
                matches!(call.convention, CallingConvention::TailCalls | CallingConvention::Frameless)
            }
            marker => marker == Some(Tail::Must),
        };
        let may_be_jump = self.facts.features.makes_tail_calls || call.marker.is_none();
        let unseen = if call.marker.is_some() { self.rules.unseen_code } else { UnseenCode::Returns };
        is_guaranteed
            || may_be_jump
                && !self.facts.effects.intersects(Effects::NO_RECURSE | Effects::NO_TAIL_CALLS)
                && self.rules.may_lead_back(self.function, call, unseen)
    }

    /// Whether the back end is sure to jump from the host to a shared function, and from there to the callee.
    fn can_remain(self, tail_call: &TailCall) -> bool {
        let (pool, header, data) = (&self.rules.document.pool, &self.function.header, &self.function[tail_call.call]);
        let Some(call) = data.op.call().map(|call| &pool[call]) else { return false };
        let is_plain = |convention: Option<Symbol>| convention.is_none_or(|name| &pool[name] == "fastcc");
        let bears_on_abi = |attr: &Attr| Attribute::of(pool, *attr).on_call == OnCall::Abi;
        // The caller extends an argument, so that needs nothing after the call. A result would.
        let extensions = ["signext", "zeroext"].map(|keyword| pool.keyword_attr(keyword));
        let is_plain_argument =
            |attrs: Attrs| pool[attrs].iter().all(|it| !bears_on_abi(it) || extensions.contains(it));
        let is_one_register = |ty| self.registers(ty) == Some(Registers::ONE);
        let mut arguments = call.arg_attrs.iter().copied().chain(header.params.iter().map(|param| param.attrs));
        tail_call.path.is_direct
            && tail_call.marker == Some(Tail::May)
            && !self.facts.exposes_frame
            && is_plain(header.convention)
            && is_plain(call.convention)
            && pool.signature(call.function_type).is_some_and(|it| !it.variadic)
            && (data.ty == Type::VOID || is_one_register(data.ty))
            && ![header.ret_attrs, call.ret_attrs, call.fn_attrs]
                .iter()
                .flat_map(|&attrs| &pool[attrs])
                .any(bears_on_abi)
            && arguments.all(is_plain_argument)
            && self
                .rules
                .fit_tail_call(data.arguments(pool).iter().map(|&it| is_one_register(self.function.type_of(it))))
    }
}

impl Legality<'_> {
    /// Whether a tail call is sure to pass all its arguments in registers. Each says whether it takes one general register.
    pub fn fit_tail_call(&self, mut is_one_register: impl ExactSizeIterator<Item = bool>) -> bool {
        let most = self.target.tail_call_arguments.filter(|_| !self.system.has_microsoft_abi);
        most.is_some_and(|most| is_one_register.len() <= most) && is_one_register.all(|fits| fits)
    }

    /// The tail calls of `host` that look like a step of a cycle through another module.
    pub fn likely_cyclic_tail_calls(&self, host: &Function) -> impl Iterator<Item = Inst> {
        let is_cyclic = |call: &TailCall| self.may_lead_back(host, call, UnseenCode::LeadsBackIfAlike);
        self.tail_calls(host).into_iter().filter(is_cyclic).map(|call| call.call)
    }

    /// Whether a chain of tail calls that starts with `call` may come to `host`.
    fn may_lead_back(&self, host: &Function, call: &TailCall, unseen: UnseenCode) -> bool {
        let (document, first) = (self.document, call.jump);
        let is_alike = |function_type| {
            let arguments = host[call.call].arguments(&document.pool);
            let hands_on_state = arguments.is_empty() || arguments.iter().any(|argument| argument.is_register());
            hands_on_state
                && !host.header.linkage.is_local()
                && function_type == host.header.function_type(&document.pool)
        };
        let (mut open, mut followed) = (SmallVec::<[Jump; 8]>::from_elem(first, 1), SmallVec::<[Global; 8]>::new());
        while let Some(Jump { callee, function_type }) = open.pop() {
            let targets = match callee {
                Callee::Defined(ref global) if document.has_final_body(*global) => std::slice::from_ref(global),
                _ if unseen == UnseenCode::LeadsBack => return true,
                _ if unseen == UnseenCode::LeadsBackIfAlike && is_alike(function_type) => return true,
                Callee::Defined(ref global) => std::slice::from_ref(global),
                Callee::Pointer => self.definitions_of_type(function_type),
                _ => &[],
            };
            for &target in targets {
                if document.name(target) == host.header.name || followed.len() == MOST_FOLLOWED {
                    return true;
                }
                if !followed.contains(&target) {
                    followed.push(target);
                    open.extend_from_slice(&self.jumps(target));
                }
            }
        }
        false
    }

    /// The functions that a pointer of this type may point to.
    fn definitions_of_type(&self, function_type: Type) -> &[Global] {
        let by_type = self.known.tail_callees.by_type.get_or_init(|| {
            let mut by_type = FxHashMap::<_, Vec<_>>::default();
            for global in self.document.definitions() {
                let Some(header) = self.document.header(global) else { continue };
                by_type.entry(header.function_type(&self.document.pool)).or_default().push(global);
            }
            by_type
        });
        by_type.get(&function_type).map_or(&[], Vec::as_slice)
    }

    fn jumps(&self, global: Global) -> Arc<[Jump]> {
        let known = || self.known.tail_callees.jumps.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(jumps) = known().get(&global) {
            return jumps.clone();
        }
        let jumps: Arc<[_]> = match self.document.function(global) {
            Ok(function) => self.tail_calls(function).iter().map(|call| call.jump).collect(),
            Err(_) => Arc::new([Jump { callee: Callee::Other, function_type: Type::VOID }]),
        };
        known().insert(global, jumps.clone());
        jumps
    }
}
