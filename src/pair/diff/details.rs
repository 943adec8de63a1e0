//! What two lines differ in that their plain text does not show.

use super::body::{Body, Item, LineId, Match, Operand};
use crate::ir::{Attachment, Attachments, Attrs, Const, ConstKind, Op, Type, TypeKind};
use crate::pair::comparer::Comparer;
use crate::pair::modules::is_literal;
use crate::pair::sides::{Side, Sides};
use crate::syntax::Document;

/// For each side, the attributes and the metadata that it alone has, and what its names stand for if they hide a
/// difference.
pub fn details(same: &Comparer, bodies: &Sides<Body>, lines: Match) -> Sides<Vec<String>> {
    let mut details = Sides::<Vec<String>>::default();
    let document = |side| same.pair.document(side);
    let Some(notes) = Sides::new(|side| Notes::of(&bodies[side], lines[side])).both() else { return details };

    // Attributes of arguments can be compared only if the arguments line up.
    let count = if notes.before.attrs.len() == notes.after.attrs.len() { usize::MAX } else { 2 };
    for (index, (&before, &after)) in notes.before.attrs.iter().zip(&notes.after.attrs).take(count).enumerate() {
        let only =
            Sides { before: Vec::from_iter(same.lost(before, after)), after: same.gained(before, after).collect() };
        for side in Side::BOTH.into_iter().filter(|&side| !only[side].is_empty()) {
            let attrs = Vec::from_iter(only[side].iter().map(|&attr| document(side).attr_text(attr))).join(" ");
            details[side].push(match index {
                0 => attrs,
                1 => format!("result {attrs}"),
                _ => format!("argument {} {attrs}", index - 1),
            });
        }
    }

    let attachments = Sides::new(|side| &same.pool[notes[side].attachments]);
    let lost = attachments.before.iter().filter(|old| !attachments.after.iter().any(|new| same.attachments(old, new)));
    let gained =
        attachments.after.iter().filter(|new| !attachments.before.iter().any(|old| same.attachments(old, new)));
    for (side, attachment) in lost.map(|it| (Side::Before, it)).chain(gained.map(|it| (Side::After, it))) {
        details[side].extend((!same.is_debug_info(attachment)).then(|| attachment_text(document(side), attachment)));
    }

    if let Some(types) = Sides::new(|side| notes[side].laid_out).both().filter(|it| !same.types(it.before, it.after)) {
        Side::BOTH.into_iter().for_each(|side| details[side].extend(type_definition(document(side), types[side])));
    }
    for operands in bodies.before.operands(lines.before).iter().zip(bodies.after.operands(lines.after)) {
        if let (&Operand::Const(before), &Operand::Const(after)) = operands
            && !same.constants(before, after)
        {
            details.before.extend(literal_definition(document(Side::Before), before));
            details.after.extend(literal_definition(document(Side::After), after));
        }
    }
    details
}

/// What a header or an instruction says besides its plain text.
struct Notes {
    /// Those of the function, of the result, and of each argument.
    attrs: Vec<Attrs>,
    attachments: Attachments,
    /// The type whose layout an `alloca` or a `getelementptr` depends on.
    laid_out: Option<Type>,
}

impl Notes {
    fn of(body: &Body, line: LineId) -> Option<Self> {
        let function = &body.part_of(line).function;
        let (header, pool) = (&function.header, function.pool());
        match body.lines[line].item {
            Item::Label(_) => None,
            Item::Header => {
                let attrs = [header.attrs, header.ret_attrs].into_iter().chain(header.params.iter().map(|it| it.attrs));
                Some(Self { attrs: attrs.collect(), attachments: header.attachments, laid_out: None })
            }
            Item::Inst(inst) => {
                let call = function[inst].op.call().map(|call| &pool[call]);
                let attrs =
                    call.into_iter().flat_map(|it| [it.fn_attrs, it.ret_attrs].into_iter().chain(it.arg_attrs.clone()));
                let laid_out = match function[inst].op {
                    Op::Alloca { allocated: ty, .. } | Op::GetElementPtr { source: ty } => Some(ty),
                    _ => None,
                };
                Some(Self { attrs: attrs.collect(), attachments: function[inst].attachments, laid_out })
            }
        }
    }
}

fn attachment_text(document: &Document, attachment: &Attachment) -> String {
    let content = document.node(attachment.node).map(|node| document.node_text(&node));
    format!("!{}{}", &document.pool[attachment.kind], content.map(|text| format!(" {text}")).unwrap_or_default())
}

fn type_definition(document: &Document, ty: Type) -> Option<String> {
    let TypeKind::Named(name) = document.pool[ty] else { return None };
    Some(format!("{} = {}", document.type_text(ty), document.type_text((*document.named_types.get(&name)?)?)))
}

fn literal_definition(document: &Document, constant: Const) -> Option<String> {
    Some(format!("{} = {}", document.constant_text(constant), document.constant_text(literal(document, constant)?)))
}

/// The content of the string or table that a constant names, if that goes by its content.
pub fn literal(document: &Document, constant: Const) -> Option<Const> {
    let ConstKind::Global(name) = document.pool[constant].kind else { return None };
    document.variable(document.lookup(name).filter(|&global| is_literal(document, global))?)?.value
}
