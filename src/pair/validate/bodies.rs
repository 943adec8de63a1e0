//! The functions of one module, read and verified for validation.

use std::sync::{Arc, OnceLock};

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::outcome::{Cause, Discrepancy, Location};
use crate::analysis::{is_valid, verify, verify_function};
use crate::ir::{Function, Inst, InstData, Name, Origin, Param, Span, Value};
use crate::syntax::{Diagnostic, Document, Global};

/// A valid function.
pub(super) struct Body {
    pub global: Global,
    pub function: Arc<Function>,
    /// The instructions that a rewrite of ours has added.
    pub inserted: EntitySet<Inst>,
    /// The edited function whose text `function` was read from. It has other ids.
    edited: Option<Arc<Function>>,
    used_as_data: OnceLock<EntitySet<Inst>>,
    accessed_params: OnceLock<Vec<bool>>,
}

/// Why a function is not valid IR, and where.
#[derive(Clone)]
pub(super) struct Invalid {
    pub message: String,
    pub location: Location,
}

/// One module of a pair.
pub(super) struct Bodies<'a> {
    pub document: &'a Document,
    /// The functions that code may have moved to. Each call of one is followed.
    helpers: FxHashMap<Name, Global>,
    /// The functions whose calls were followed.
    callees: Vec<OnceLock<Box<Result<Body, Invalid>>>>,
}

impl<'a> Bodies<'a> {
    pub fn new(document: &'a Document, helpers: impl Iterator<Item = Global>) -> Self {
        let helpers = helpers.filter(|&global| document.has_final_body(global));
        let count = document.globals().next_back().map_or(0, |last| last.as_u32() + 1);
        Self {
            document,
            helpers: helpers.map(|global| (document.name(global), global)).collect(),
            callees: (0..count).map(|_| OnceLock::new()).collect(),
        }
    }

    /// The new function that `data` calls, if it calls one.
    #[inline]
    pub fn helper(&self, data: &InstData) -> Option<Global> {
        self.helpers.get(&data.callee_name(&self.document.pool)?).copied()
    }

    /// Like [`read`](Self::read), for a function that many others may call.
    pub fn callee(&self, global: Global) -> Result<&Body, Invalid> {
        let cached = self.callees[global.as_u32() as usize].get_or_init(|| Box::new(self.read(global)));
        cached.as_ref().as_ref().map_err(Invalid::clone)
    }

    /// A function as LLVM will meet it. One that was edited is printed and parsed again, so that a fault in printing
    /// shows too.
    pub fn read(&self, global: Global) -> Result<Body, Invalid> {
        let document = self.document;
        let unread = |errors: &[Diagnostic]| Invalid {
            message: errors.first().map_or("it does not parse", |error| &error.message).into(),
            location: Location::of(global),
        };
        let function = document.function(global).map_err(unread)?;
        if !document.is_edited(global) {
            return match verify_function(document, global).into_iter().next() {
                None => Ok(Body::new(global, function.clone())),
                Some(error) => {
                    let holds_error = |span: Span| span.range().contains(&error.span.range().start);
                    let inst = function.all_insts().find(|&inst| function[inst].origin.span().is_some_and(holds_error));
                    Err(Invalid { message: error.message, location: Location { global, inst } })
                }
            };
        }
        if let missing @ [_, ..] = &document.missing_blocks(global, function)[..] {
            return Err(unread(missing));
        }
        let reread = document.reread(global).map_err(|errors| unread(&errors))?;
        let mut inserted = EntitySet::with_capacity(reread.inst_capacity());
        for (inst, twin) in reread.all_insts().zip(function.all_insts()) {
            if !matches!(function[twin].origin, Origin::Source(_)) {
                inserted.insert(inst);
            }
        }
        let body = Body { inserted, edited: Some(function.clone()), ..Body::new(global, Arc::new(reread)) };
        match verify(document, &body.function).into_iter().next() {
            None => Ok(body),
            Some(problem) => {
                let inst = problem.site.inst(&body.function);
                Err(Invalid {
                    message: problem.message,
                    location: inst.map_or(Location::of(global), |it| body.location(it)),
                })
            }
        }
    }

    /// Like [`read`](Self::read), but with only the rules that a proof relies on. A rewriter has mostly asked before.
    pub fn read_quickly(&self, global: Global) -> Result<Body, Invalid> {
        match self.document.function(global) {
            Ok(function) if !self.document.is_edited(global) && is_valid(self.document, global) => {
                Ok(Body::new(global, function.clone()))
            }
            _ => self.read(global),
        }
    }
}

impl Body {
    fn new(global: Global, function: Arc<Function>) -> Self {
        let (inserted, used_as_data, accessed_params) = Default::default();
        Self { global, function, inserted, edited: None, used_as_data, accessed_params }
    }

    /// A function that the module does not have. Its faults are reported at `global`.
    pub fn imagined(global: Global, function: Arc<Function>) -> Self {
        let nowhere = Function::new(function.pool().clone(), function.header.clone());
        Self { edited: Some(nowhere.into()), ..Self::new(global, function) }
    }

    /// Whether `inst` is a field address that serves loads and stores alone.
    #[inline]
    pub fn is_only_accessed(&self, module: &Bodies, inst: Inst) -> bool {
        self.function.is_field_address(inst)
            && !self.used_as_data.get_or_init(|| used_as_data(module, self)).contains(inst)
    }

    pub fn accessed_params(&self) -> &[bool] {
        self.accessed_params.get_or_init(|| accessed_params(&self.function))
    }

    /// Where an instruction stands in the document.
    pub fn location(&self, inst: Inst) -> Location {
        let twin = |edited: &Function| self.function.all_insts().zip(edited.all_insts()).find(|both| both.0 == inst);
        let inst = self.edited.as_deref().map_or(Some(inst), |edited| twin(edited).map(|both| both.1));
        Location { global: self.global, inst }
    }
}

impl Invalid {
    /// What it means if the function is in the earlier module.
    pub fn in_before(self) -> Discrepancy {
        let message = format!("the earlier function is not valid IR: {}", self.message);
        Discrepancy::new(Cause::Unmatched, message).at(self.location, None)
    }

    /// What it means if the function is in the later module.
    pub fn in_after(self) -> Discrepancy {
        Discrepancy::new(Cause::Invalid, format!("invalid IR: {}", self.message)).at(None, self.location)
    }
}

/// The instructions of `body` whose results are used as more than the address of an access, there or in a new function.
fn used_as_data(module: &Bodies, body: &Body) -> EntitySet<Inst> {
    let function = &*body.function;
    let mut used = EntitySet::with_capacity(function.inst_capacity());
    for data in function.all_insts().map(|inst| &function[inst]) {
        let helper = data.op.call().and_then(|_| module.callee(module.helper(data)?).ok());
        let is_only_accessed = |index| match helper {
            Some(helper) => helper.accessed_params().get(index).is_some_and(|&is_accessed| is_accessed),
            None => data.address_index() == Some(index),
        };
        for (index, operand) in data.operands.iter().enumerate() {
            if let Some(inst) = operand.inst().filter(|_| !is_only_accessed(index)) {
                used.insert(inst);
            }
        }
    }
    used
}

/// For each parameter, whether it is the address of some accesses and nothing else.
fn accessed_params(function: &Function) -> Vec<bool> {
    let mut verdicts = vec![None; function.header.params.len()];
    for data in function.all_insts().map(|inst| &function[inst]) {
        let params = data.operands.iter().copied().map(Value::param).enumerate();
        for (index, param) in params.filter_map(|(index, param)| Some((index, Param::as_u32(param?) as usize))) {
            *verdicts[param].get_or_insert(true) &= data.address_index() == Some(index);
        }
    }
    verdicts.into_iter().map(|verdict| verdict == Some(true)).collect()
}
