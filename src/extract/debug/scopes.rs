//! Moving locations, variables and labels from the parent's subprogram to the child's.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Attachment, DebugKind, Field, Function, Inst, Md, Name, Node, Op, Pool, Value};
use crate::syntax::{DEEPEST_NESTING, Document};

/// The subprogram for a function called `name`, in the file and the unit of the subprogram `old`.
pub(crate) fn new_subprogram<'a>(document: &Document, pool: &'a Pool, old: Md, name: Name) -> Node<'a> {
    let empty = Field::Md(document.inline_node(&Node { distinct: false, kind: "", fields: Vec::new() }));
    let ty = Node { distinct: false, kind: "DISubroutineType", fields: vec![("types", empty.clone())] };
    let name = Field::String(pool.stem(name).into());
    let mut fields = vec![
        ("name", name.clone()),
        ("linkageName", name),
        ("scope", Field::Null),
        ("type", Field::Md(document.inline_node(&ty))),
        ("spFlags", Field::Words("DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized".into())),
        ("retainedNodes", empty),
    ];
    let shared = document.node(old).into_iter().flat_map(|old| old.detached(pool).fields);
    fields.extend(shared.filter(|(label, _)| matches!(*label, "file" | "unit" | "keyInstructions")));
    Node { distinct: true, kind: "DISubprogram", fields }
}

/// Makes all debug info in `child` hang from `subprogram`. What was inlined keeps its own scopes.
pub(super) fn reroot(document: &mut Document, child: &mut Function, subprogram: Md) {
    let mut copier = Copier { document, subprogram, copies: FxHashMap::default() };
    let insts: Vec<Inst> = child.blocks().flat_map(|block| child.insts_and_records(block)).collect();
    for inst in insts {
        child.edit(inst, |data| {
            if let Op::Debug(record) = data.op {
                let is_own = data.location.and_then(|at| copier.document.node(at)?.md("inlinedAt")).is_none();
                let described = data.operands.len() - record.kind.fixed_operands();
                let assignment = (record.kind == DebugKind::Assign).then_some(described + 2);
                for index in is_own.then_some(described).into_iter().chain(assignment) {
                    if let Value::Md(md) = &mut data.operands[index] {
                        *md = copier.copy(*md, 0);
                    }
                }
            }
            data.location = data.location.map(|location| copier.copy(location, 0));
            let pool = copier.document.pool.clone();
            let remade = pool[data.attachments].iter().map(|&Attachment { kind, node }| {
                let is_tied = matches!(&pool[kind], "DIAssignID" | "llvm.loop");
                Attachment { kind, node: if is_tied { copier.copy(node, 0) } else { node } }
            });
            data.attachments = pool.attachments_of(remade);
        });
    }
}

struct Copier<'a> {
    document: &'a mut Document,
    subprogram: Md,
    copies: FxHashMap<Md, Md>,
}

impl Copier<'_> {
    /// Whether `md` is a location, or a list with one at any depth, as a loop's follow-up options are.
    fn holds_location(&self, md: Md) -> bool {
        let (mut open, mut seen) = (vec![md], FxHashSet::default());
        while let Some(md) = open.pop() {
            match self.document.node(md).filter(|_| seen.insert(md)) {
                Some(Node { kind: "DILocation", .. }) => return true,
                Some(Node { kind: "", fields, .. }) => open.extend(fields.iter().filter_map(|(_, field)| field.md())),
                _ => {}
            }
        }
        false
    }

    /// The child's own form of a location, scope, variable, label, assignment id or loop.
    fn copy(&mut self, old: Md, depth: u32) -> Md {
        if let Some(&copy) = self.copies.get(&old) {
            return copy;
        }
        let pool = self.document.pool.clone();
        let node = self.document.node(old).filter(|_| depth < 4 * DEEPEST_NESTING).map(|node| node.detached(&pool));
        let Some(mut node) = node else { return old };
        if node.kind == "DISubprogram" {
            return self.subprogram;
        }
        let new = self.document.reserve_node();
        self.copies.insert(old, new);
        let link = if node.get("inlinedAt").is_some() { "inlinedAt" } else { "scope" };
        if node.kind == "DILocalVariable" {
            node.fields.retain(|(label, _)| !matches!(*label, "arg" | "flags"));
        }
        for (label, field) in &mut node.fields {
            let Field::Md(md) = field else { continue };
            if *label == link || label.is_empty() && (*md == old || self.holds_location(*md)) {
                *md = self.copy(*md, depth + 1);
            }
        }
        self.document.define_node(new, &node);
        new
    }
}
