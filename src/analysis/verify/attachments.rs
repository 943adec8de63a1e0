//! The rules of the metadata that states facts about an instruction's result or its branches.

use rustc_hash::FxHashSet;

use super::problem::{Outcome, require};
use crate::ir::{Class, Field, InstData, Md, Op, Type};
use crate::syntax::Document;

/// The nodes that were found right, so that each is parsed once.
#[derive(Default)]
pub(super) struct Attached {
    /// With the type of the result.
    ranges: FxHashSet<(Md, Type)>,
    /// With the number of successors.
    weights: FxHashSet<(Md, usize)>,
}

impl Attached {
    pub fn verify(&mut self, document: &Document, data: &InstData) -> Outcome {
        let pool = &document.pool;
        pool[data.attachments].iter().try_for_each(|attachment| match &pool[attachment.kind] {
            kind @ ("nonnull" | "align" | "dereferenceable" | "dereferenceable_or_null")
                if pool.class(data.ty) != Class::Pointer =>
            {
                Err(format!("!{kind} is only for pointers"))
            }
            "fpmath" => {
                let may_be_float = data.ty != Type::VOID && matches!(pool.class(data.ty), Class::Float | Class::Other);
                require(may_be_float, "!fpmath is only for floating-point results")
            }
            "range" => self.range(document, attachment.node, pool.scalar(data.ty)),
            "prof" if matches!(data.op, Op::Br | Op::Switch | Op::IndirectBr) => {
                self.weights(document, attachment.node, data.targets().count())
            }
            _ => Ok(()),
        })
    }

    fn range(&mut self, document: &Document, md: Md, ty: Type) -> Outcome {
        let Some(node) = (!self.ranges.contains(&(md, ty))).then(|| document.node(md)).flatten() else { return Ok(()) };
        let is_bound = |(_, field): &(_, Field)| matches!(field, &Field::Const(bound) if document.pool[bound].ty == ty);
        if node.fields.is_empty() || node.fields.len() % 2 != 0 || !node.fields.iter().all(is_bound) {
            return Err(format!("!range must hold pairs of {}", document.type_text(ty)));
        }
        self.ranges.insert((md, ty));
        Ok(())
    }

    fn weights(&mut self, document: &Document, md: Md, successors: usize) -> Outcome {
        let is_new = !self.weights.contains(&(md, successors));
        let Some(node) = is_new.then(|| document.node(md)).flatten() else { return Ok(()) };
        let weights = node.fields.iter().filter(|(_, field)| matches!(field, Field::Const(_))).count();
        if node.string("") == Some("branch_weights") && weights != successors {
            return Err(format!("!prof needs one weight for each successor: {successors}, not {weights}"));
        }
        self.weights.insert((md, successors));
        Ok(())
    }
}
