//! The phases that put a call in the region's place.

use super::profile;
use crate::analysis::{Funclet, Funclets, Marker};
use crate::extract::done::Done;
use crate::extract::extraction::{CallSite, Extraction, Restart, Slots};
use crate::extract::glue;
use crate::ir::{Block, Bundle, CallData, Field, Function, InstData, Md, Node, Op, Position, Type, Value};
use crate::syntax::Document;

pub(super) fn build(extraction: &mut Extraction, document: &Document) -> Done {
    let block = extraction.place.expect("the blocks have moved");
    let (end, aggregate) = (Position::End(block), extraction.aggregate());
    let Extraction { parent, inputs, outputs, restarts, declarations, settings, .. } = extraction;
    let top = Position::Start(parent.entry().expect("the entry block stays in the parent"));

    let mut slots = Vec::new();
    match aggregate {
        Some(aggregate) => {
            slots.push(parent.insert(top, glue::alloca(document, aggregate).named(document.pool.name("structArg"))));
        }
        None => {
            for &output in outputs.iter() {
                let slot = glue::alloca(document, parent[output].ty).named(parent.derived_name(output, ".loc"));
                slots.push(parent.insert(top, slot.derived_from(parent[output].origin)));
            }
        }
    }
    // An aggregate needs markers only to stay out of a coroutine's frame, which may have been freed.
    let has_markers = aggregate.is_none() || document.pool.has_attr(parent.header.attrs, "presplitcoroutine");
    let marked = if has_markers && settings.slots == Slots::Marked { slots.as_slice() } else { &[] };
    declarations.extend(marked.iter().filter_map(|&slot| glue::mark(document, parent, block, slot, Marker::Start)));
    let mut arguments = if aggregate.is_some() { Vec::new() } else { inputs.clone() };
    arguments.extend(slots.iter().map(|&slot| Value::from(slot)));
    if let Some(aggregate) = aggregate {
        for (index, &input) in inputs.iter().enumerate() {
            let address =
                glue::field(document, aggregate, slots[0], index).named(glue::prefixed(parent, "gep_", input));
            let address = parent.insert(end, address);
            parent.insert(end, glue::store(document, parent.type_of(input), input, address));
        }
    }
    for Restart { mut start, alloca } in restarts.drain(..) {
        let index = start.operands.len() - 2;
        start.operands[index] = glue::cast(document, parent, end, alloca.into(), parent.type_of(start.operands[index]));
        parent.insert(end, InstData { origin: start.origin.derived(), ..start });
    }

    let call = call(extraction, document, block, &arguments);
    let Extraction { parent, child, inputs, outputs, exits, exit_flows, declarations, .. } = extraction;
    let call = parent.insert(end, call);
    let mut reloads = Vec::new();
    for (index, &output) in outputs.iter().enumerate() {
        let address = match aggregate {
            Some(aggregate) => {
                let address = glue::field(document, aggregate, arguments[0], inputs.len() + index);
                parent.insert(end, address.named(glue::prefixed(parent, "gep_reload_", output)))
            }
            None => slots[index],
        };
        let reload = glue::load(document, parent[output].ty, address).named(parent.derived_name(output, ".reload"));
        reloads.push(parent.insert(end, reload.derived_from(parent[output].origin)));
    }
    declarations.extend(marked.iter().filter_map(|&slot| glue::mark(document, parent, block, slot, Marker::End)));

    let mut branch = glue::dispatch(&document.pool, call.into(), exits);
    if exits.is_empty() && !document.pool.has_attr(child.header.attrs, "noreturn") {
        let zero = Some(parent.header.ret).filter(|&ty| ty != Type::VOID).map(|ty| document.pool.zero(ty).into());
        branch = InstData::new(Op::Ret, Type::VOID, zero);
    }
    if let Some(flows) = exit_flows.as_mut().filter(|flows| flows.len() > 1) {
        // A switch lists its default, the last exit, first.
        let shift = usize::from(branch.op == Op::Switch);
        flows.rotate_right(shift);
        branch.attachments = profile::branch_weights(document, flows);
    }
    parent.insert(end, branch.derived_from(parent[block].origin));
    extraction.site = Some(CallSite { block, call, reloads });
    Done::BuiltCall
}

fn call(extraction: &Extraction, document: &Document, block: Block, arguments: &[Value]) -> InstData {
    let (pool, Extraction { parent, child, .. }) = (&document.pool, extraction);
    let funclet = if let Funclet::Of(pad) = Funclets::of(parent).at(block) { Some(pad) } else { None };
    let repeated = ["convergent", "strictfp"].into_iter().filter(|keyword| pool.has_attr(child.header.attrs, keyword));
    let kept_apart = extraction.settings.cold.as_ref().map(|_| "noinline");
    let call = CallData {
        arg_attrs: child.header.params.iter().map(|param| param.attrs).collect(),
        fn_attrs: pool.attrs_of(repeated.chain(kept_apart).map(|keyword| pool.keyword_attr(keyword))),
        bundles: funclet.iter().map(|_| Bundle { tag: pool.intern("funclet"), len: 1 }).collect(),
        ..CallData::plain(child.header.function_type(pool), 0)
    };
    let operands = arguments.iter().copied().chain(funclet.map(Value::from));
    let operands = operands.chain([document.address_of(&child.header).into()]);
    let first_location = child.entry().and_then(|root| child[child.terminator(root)?].location);
    InstData::new(Op::Call(pool.intern(&call)), child.header.ret, operands)
        .named(pool.name(if child.header.ret == Type::VOID { "" } else { "targetBlock" }))
        .located(first_location.or_else(|| Some(line_zero(document, parent.header.subprogram?))))
        .derived_from(parent[block].origin)
}

/// The location of code that belongs to no line.
fn line_zero(document: &Document, scope: Md) -> Md {
    let fields = vec![("line", Field::Int(0)), ("scope", Field::Md(scope))];
    document.inline_node(&Node { distinct: false, kind: "DILocation", fields })
}

pub(super) fn rewire(extraction: &mut Extraction, _: &Document) -> Done {
    let CallSite { block, reloads, .. } = extraction.site().clone();
    let Extraction { parent, region, outputs, exits, settings, .. } = extraction;
    for &old in &region.blocks {
        parent.rename_incoming(old, block);
    }
    if settings.spares_uniform_phis {
        exits.iter().for_each(|&exit| keep_one_edge(parent, block, exit));
    }
    for (&output, &reload) in outputs.iter().zip(&reloads) {
        parent.replace_uses(output, reload, |_, _| true);
    }
    Done::Rewired
}

/// Leaves each phi of `to` with only the first of its edges from `from`.
fn keep_one_edge(function: &mut Function, from: Block, to: Block) {
    for phi in function.phis(to).collect::<Vec<_>>() {
        let mut count = 0;
        let is_kept = |&(_, block): &(Value, Block)| {
            count += usize::from(block == from);
            block != from || count == 1
        };
        let edges: Vec<_> = function[phi].incoming().filter(is_kept).collect();
        if count > 1 {
            function.edit(phi, |data| data.operands = InstData::phi(data.ty, edges).operands);
        }
    }
}
