//! Extracting cold regions from many functions at once.

use rayon::prelude::*;

use super::interface::Interface;
use super::plan::Plan;
use super::{debug, glue};
use crate::ir::{Function, Header, Type};
use crate::parallel::largest_first;
use crate::syntax::{Document, Global};
use crate::trace::Trace;

/// A new function that is not in the module yet.
struct Child {
    global: Global,
    function: Function,
    interface: Interface,
    declarations: Vec<Header>,
}

/// Applies plans [for cold code](Plan::of_cold_code), in which those of one parent follow each other.
///
/// Only naming the children and numbering their metadata changes the module as a whole. The phases between those run on
/// all threads, a parent on each.
pub(crate) fn extract_all(document: &mut Document, plans: &[Plan]) -> Vec<Interface> {
    let planned: Vec<_> = plans.iter().map(|plan| (plan, reserve_child(document, plan))).collect();
    let by_parent = planned.chunk_by(|first, second| first.0.function == second.0.function);
    let size = |plans: &&[(&Plan, Global)]| document.span(plans[0].0.function).range().len();
    let mut parents: Vec<_> = largest_first(by_parent, size).map(|plans| extract_from_one(document, plans)).collect();
    parents.sort_unstable_by_key(|&(global, ..)| global);
    let mut interfaces = Vec::new();
    for (global, parent, children) in parents {
        let subprogram = parent.header.subprogram;
        document.set_function(global, parent);
        for mut child in children {
            debug::give_subprogram(document, &mut child.function, subprogram);
            document.set_function(child.global, child.function);
            glue::declare(document, child.declarations);
            interfaces.push(child.interface);
        }
    }
    interfaces
}

fn reserve_child(document: &mut Document, plan: &Plan) -> Global {
    let suffix = &plan.settings.cold.as_ref().expect("the plan is for cold code").suffix;
    let wanted = glue::child_name(document.pool.stem(document.name(plan.function)), suffix);
    let name = document.unique_name(&wanted);
    document.add_function(Function::new(document.pool.clone(), Header::new(name, Type::VOID)))
}

fn extract_from_one(document: &Document, plans: &[(&Plan, Global)]) -> (Global, Function, Vec<Child>) {
    let (global, trace) = (plans[0].0.function, &mut Trace::off());
    let mut parent = document.function(global).expect("it was planned on").clone_with_room(64);
    let mut children = Vec::new();
    for &(plan, child) in plans {
        let mut extraction = plan.begin(parent);
        extraction.prepare(document, trace);
        extraction.declare(document, document.name(child), trace);
        let interface = Interface::of(&extraction, document);
        extraction.build(document, trace);
        debug::fix_records(&mut extraction, document);
        parent = extraction.parent;
        children.push(Child {
            global: child,
            function: extraction.child,
            interface,
            declarations: extraction.declarations,
        });
    }
    (global, parent, children)
}
