//! Instructions and debug records.

use super::{Detail, Out, Printer};
use crate::ir::{
    Access, Attachments, Attrs, CallData, DebugRecord, Inst, InstData, Md, Op, Tail, Type, TypeKind, Value,
};

/// What starts the further lines of an `invoke` or a `landingpad`.
const CONTINUATION: &str = "          ";

impl Printer<'_> {
    pub(super) fn write_inst(&self, out: &mut Out, inst: Inst) {
        let data = &self.function[inst];
        if data.ty != Type::VOID {
            out.name("%", self.name(inst)).put(" = ");
        }
        match data.op {
            Op::Debug(record @ DebugRecord { intrinsic: None, .. }) => return self.write_record(out, data, record),
            Op::Debug(record @ DebugRecord { intrinsic: Some(call), .. }) => {
                self.write_debug_intrinsic(out, data, record, &out.pool[call]);
            }
            Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => self.write_call(out, data, &out.pool[call]),
            _ => self.write_operation(out.opcode(data.op, data.flags), data),
        }
        self.write_attachments(out, ", !", data.location, data.attachments);
    }

    pub(super) fn write_attachments(&self, out: &mut Out, separator: &str, debug: Option<Md>, others: Attachments) {
        if self.detail == Detail::Plain {
            return;
        }
        if let Some(debug) = debug {
            out.put(separator).put("dbg ").md(debug);
        }
        for attachment in &out.pool[others] {
            out.put(separator).symbol(attachment.kind).put(" ").md(attachment.node);
        }
    }

    fn write_all(&self, out: &mut Out, operands: &[Value]) {
        out.list(operands, |out, &operand| self.write_typed(out, operand));
    }

    fn write_operation(&self, out: &mut Out, data: &InstData) {
        match (data.op, data.operands.as_slice()) {
            (Op::Ret, []) => _ = out.put(" void"),
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[left, right]) => {
                self.write_typed(out.put(" "), left);
                self.write_value(out.put(", "), right);
            }
            (Op::GetElementPtr { source }, operands) => self.write_all(out.put(" ").ty(source).put(", "), operands),
            (Op::Phi, operands) => {
                out.put(" ").ty(data.ty).put(" ").list(operands.chunks(2), |out, edge| {
                    out.put("[ ").list(edge, |out, &value| self.write_value(out, value)).put(" ]");
                });
            }
            (Op::Switch, operands) => {
                let mut pairs = operands.chunks(2);
                self.write_all(out.put(" "), pairs.next().unwrap_or_default());
                out.put(" [");
                pairs.for_each(|case| self.write_all(out.newline().put("    "), case));
                out.newline().put("  ]");
            }
            (Op::IndirectBr, &[address, ref targets @ ..]) => {
                self.write_typed(out.put(" "), address);
                self.write_bracketed(out.put(","), targets);
            }
            (Op::Alloca { allocated, align, inalloca, swifterror }, count) => {
                out.put_if(inalloca, " inalloca").put_if(swifterror, " swifterror").put(" ").ty(allocated);
                self.write_all(out.put_if(!count.is_empty(), ", "), count);
                if let Some(align) = align {
                    out.put(", align ").number(align.bytes());
                }
                let space = out.pool.address_space(data.ty).unwrap_or(0);
                out.put_if(space != 0, ",").space(space, 0);
            }
            (Op::Load(access) | Op::Store(access) | Op::Fence(access), _) => self.write_access(out, data, access),
            (Op::CmpXchg { access, .. } | Op::AtomicRmw { access, .. }, _) => self.write_access(out, data, access),
            (Op::LandingPad { cleanup }, clauses) => self.write_landing_pad(out.put(" ").ty(data.ty), cleanup, clauses),
            (
                op @ (Op::CleanupRet | Op::CatchRet | Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad),
                &[pad, ref rest @ ..],
            ) => {
                self.write_funclet(out, op, pad, rest);
            }
            (op, operands) => {
                self.write_all(out.put_if(!operands.is_empty(), " "), operands);
                out.after_operands(op, data.ty);
            }
        }
    }

    fn write_bracketed(&self, out: &mut Out, operands: &[Value]) {
        self.write_all(out.put(" ["), operands);
        out.put("]");
    }

    fn write_access(&self, out: &mut Out, data: &InstData, access: Access) {
        out.put_if(access.ordering.is_some() && matches!(data.op, Op::Load(_) | Op::Store(_)), " atomic");
        out.put_if(matches!(data.op, Op::CmpXchg { weak: true, .. }), " weak").put_if(access.volatile, " volatile");
        match data.op {
            Op::Load(_) => out.put(" ").ty(data.ty).put(", "),
            Op::AtomicRmw { operation, elementwise, .. } => {
                out.put_if(elementwise, " elementwise").put(" ").put(operation.into()).put(" ")
            }
            _ => out.put_if(!data.operands.is_empty(), " "),
        };
        self.write_all(out, &data.operands);
        if let Some(scope) = access.sync_scope {
            out.put(" syncscope(").quoted(scope).put(")");
        }
        if let Some(ordering) = access.ordering {
            out.put(" ").put(ordering.into());
        }
        if let Op::CmpXchg { failure, .. } = data.op {
            out.put(" ").put(failure.into());
        }
        if let Some(align) = access.align {
            out.put(", align ").number(align.bytes());
        }
    }

    fn write_landing_pad(&self, out: &mut Out, cleanup: bool, clauses: &[Value]) {
        if cleanup {
            out.newline().put(CONTINUATION).put("cleanup");
        }
        for &clause in clauses {
            let filters = matches!(out.pool[self.function.type_of(clause)], TypeKind::Array { .. });
            self.write_typed(out.newline().put(CONTINUATION).put(if filters { "filter " } else { "catch " }), clause);
        }
    }

    fn write_funclet(&self, out: &mut Out, op: Op, pad: Value, rest: &[Value]) {
        self.write_value(out.put(if op.is_pad() { " within " } else { " from " }), pad);
        let unwind = match op {
            Op::CatchRet => return self.write_all(out.put(" to "), rest),
            Op::CleanupRet => rest,
            Op::CatchSwitch { unwinds } => {
                let (handlers, unwind) = rest.split_at(rest.len().saturating_sub(unwinds.into()));
                self.write_bracketed(out, handlers);
                unwind
            }
            _ => return self.write_bracketed(out, rest),
        };
        self.write_all(out.put(" unwind ").put_if(unwind.is_empty(), "to caller"), unwind);
    }

    pub(super) fn write_attrs(&self, out: &mut Out, attrs: Attrs) {
        if attrs != Attrs::NONE && self.detail == Detail::Full {
            out.attrs(attrs);
        }
    }

    /// The group that holds exactly these attributes, or else the attributes themselves.
    pub(super) fn write_function_attrs(&self, out: &mut Out, attrs: Attrs) {
        let missing = out.pool[attrs].iter().any(|attr| matches!(attr, crate::ir::Attr::MissingGroup(_)));
        match self.document.group_number(attrs) {
            Some(number) if attrs != Attrs::NONE && self.detail == Detail::Full && !missing => {
                _ = out.put(" #").number(number)
            }
            _ => self.write_attrs(out, attrs),
        }
    }

    fn write_call(&self, out: &mut Out, data: &InstData, call: &CallData) {
        let Some((&callee, operands)) = data.operands.split_last() else { return };
        let (params, variadic) =
            out.pool.signature(call.function_type).map_or((&[][..], false), |it| (it.params, it.variadic));
        write_tail(out, call).opcode(data.op, data.flags);
        if let Some(convention) = call.convention {
            out.put(" ").symbol(convention);
        }
        self.write_attrs(out, call.ret_attrs);
        let space = out.pool.address_space(self.function.type_of(callee)).unwrap_or(0);
        // As in LLVM, the space is spelled out unless both it and the module's are 0.
        out.space(space, if self.document.data_layout.program_space == 0 { 0 } else { u32::MAX });
        let returns_function = matches!(out.pool[data.ty], TypeKind::Function { .. });
        self.write_value(
            out.put(" ").ty(if variadic || returns_function { call.function_type } else { data.ty }).put(" "),
            callee,
        );

        let (arguments, mut rest) = operands.split_at(call.arg_attrs.len().min(operands.len()));
        out.put("(").list(arguments.iter().zip(&call.arg_attrs).enumerate(), |out, (index, (&argument, &attrs))| {
            let wrapped = params.get(index) == Some(&Type::METADATA) && argument.md().is_none();
            out.put_if(wrapped, "metadata ").ty(self.function.type_of(argument));
            self.write_attrs(out, attrs);
            self.write_value(out.put(" "), argument);
        });
        let forwards = call.tail == Some(Tail::Must) && self.function.header.variadic;
        out.put_if(forwards && !arguments.is_empty(), ", ").put_if(forwards, "...").put(")");
        self.write_function_attrs(out, call.fn_attrs);
        if !call.bundles.is_empty() {
            out.put(" [ ").list(&call.bundles, |out, bundle| {
                self.write_all(
                    out.quoted(bundle.tag).put("("),
                    rest.split_off(..bundle.len as usize).unwrap_or_default(),
                );
                out.put(")");
            });
            out.put(" ]");
        }
        if let Some((&normal, others)) = rest.split_first() {
            self.write_typed(out.newline().put(CONTINUATION).put("to "), normal);
            match data.op {
                Op::Invoke(_) => self.write_all(out.put(" unwind "), others),
                _ => self.write_bracketed(out, others),
            }
        }
    }

    fn write_record(&self, out: &mut Out, data: &InstData, record: DebugRecord) {
        self.write_debug_operands(out.put("#dbg_").put(record.kind.into()).put("("), data, record, "");
        if let Some(location) = data.location {
            out.put(", ").md(location);
        }
        out.put(")");
    }

    fn write_debug_intrinsic(&self, out: &mut Out, data: &InstData, record: DebugRecord, call: &CallData) {
        write_tail(out, call).put("call void @llvm.dbg.").put(record.kind.into()).put("(");
        self.write_debug_operands(out, data, record, "metadata ");
        self.write_function_attrs(out.put(")"), call.fn_attrs);
    }

    fn write_debug_operands(&self, out: &mut Out, data: &InstData, record: DebugRecord, prefix: &str) {
        let listed = if record.arg_list { data.debug_locations().len() } else { 0 };
        let (list, rest) = data.operands.split_at(listed);
        if record.arg_list {
            self.write_all(out.put(prefix).put("!DIArgList("), list);
            out.put("), ");
        }
        out.list(rest, |out, &operand| match operand {
            Value::Md(md) => _ = out.put(prefix).md(md),
            _ => self.write_typed(out.put(prefix), operand),
        });
    }
}

fn write_tail<'o, 'a>(out: &'o mut Out<'a>, call: &CallData) -> &'o mut Out<'a> {
    match call.tail {
        Some(tail) => out.put(tail.into()).put(" "),
        None => out,
    }
}
