//! Checks that each local keeps its content for as long as the earlier side may need it.
//!
//! Extraction moves lifetime markers, erases them, and sinks allocas into the new function, whose return ends them. All
//! of that is fine while the later local is alive, and has not been wiped by another `lifetime.start`, wherever the
//! earlier one is alive and accessed. So for each local whose events differ, this follows every path of the product from
//! each start of its earlier life to the end of that.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::machine::Machine;
use super::outcome::{Cause, Discrepancy};
use super::product::{EdgeId, MatchId, OnEdge, Product, Projection};
use super::term::{FrameId, LifeEvent, Point, Points, Term};
use crate::analysis::only_reads;
use crate::ir::Op;

/// The two sides of one local at some point in a life of the earlier.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
struct State {
    is_new_alive: bool,
    /// Whether the earlier local may have been written since its life began.
    has_content: bool,
    /// Whether the later local has lost that content.
    is_wiped: bool,
}

/// Which blocks of the product access which locals of the earlier side. A block goes by its head.
#[derive(Default)]
struct Accesses {
    /// The first match in a block that accesses a local by its address.
    direct: FxHashMap<(MatchId, Point), MatchId>,
    /// The first match in a block that may access any local that has escaped.
    indirect: FxHashMap<MatchId, MatchId>,
    /// The blocks in which such an access may write.
    writing: FxHashSet<MatchId>,
    escaped: FxHashSet<Point>,
    edges_from: SecondaryMap<MatchId, Vec<EdgeId>>,
}

/// A match that may need the content of an earlier local where the later one does not have it.
struct Loss {
    access: MatchId,
    cause: Cause,
}

/// `locals` has the later `alloca` of each earlier one of a fixed size.
pub(super) fn check(product: &Product, locals: &FxHashMap<Point, Point>) -> Result<(), Discrepancy> {
    let is_alloca = |points: &Points| matches!(product.old.machine.data(points.old).op, Op::Alloca { .. });
    let of_variable_size = product.matches.values().map(|found| found.points).filter(is_alloca);
    let locals = locals.iter().map(|(&old, &new)| Points { old, new }).chain(of_variable_size);
    let mut differing: Vec<_> =
        locals.filter(|it| events(&product.old, it.old) != events(&product.new, it.new)).collect();
    if differing.is_empty() {
        return Ok(());
    }
    differing.sort_unstable_by_key(|local| local.old);
    if let Some(local) = differing.iter().find(|&&local| has_moved_on_stack(product, local)) {
        let message = "this `alloca` is executed at other times than before";
        return Err(product.place(Discrepancy::new(Cause::Unmatched, message), *local));
    }
    // A local without markers that is allocated at the start lives as long as its function.
    differing.retain(|local| {
        let is_plain = matches!(events(&product.new, local.new), [only] if product.edges[only.edge].from.is_none());
        !is_plain || local.new.frame != FrameId::OUTERMOST
    });
    let accesses = Accesses::of(product);
    let Some((local, loss)) = differing.into_iter().find_map(|it| Some((it, accesses.first_loss(product, it)?))) else {
        return Ok(());
    };
    let name = product.old.machine.function(local.old.frame).local_text(local.old.inst);
    let message = format!("this may access {name}, whose lifetime has now ended or begun anew");
    Err(product.place(Discrepancy::new(loss.cause, message), product.matches[loss.access].points))
}

/// Whether an `alloca` outside an entry block, which takes new memory at each run, has moved. Only one with lifetime
/// markers may, into a new function.
fn has_moved_on_stack(product: &Product, local: Points) -> bool {
    let is_static = |side: &Projection, alloca: Point| {
        let function = side.machine.function(alloca.frame);
        Some(function.block_of(alloca.inst)) == function.entry()
    };
    let runs =
        |side, alloca| events(side, alloca).iter().filter(|it| it.what == LifeEvent::Allocated).map(|it| it.edge);
    let is_sunk = local.new.frame != FrameId::OUTERMOST && product.old.machine.started.contains(&local.old);
    !(is_static(&product.new, local.new) && (is_static(&product.old, local.old) || is_sunk))
        && !runs(&product.old, local.old).eq(runs(&product.new, local.new))
}

fn events<'a>(side: &'a Projection, local: Point) -> &'a [OnEdge<LifeEvent>] {
    side.life_events.get(&local).map_or(&[], |events| events)
}

/// Whether a local is alive after `edge`, if anything happens to it there.
fn liveness_after(side: &Projection, local: Point, edge: EdgeId) -> Option<bool> {
    let events = events(side, local);
    let last = events[..events.partition_point(|event| event.edge <= edge)].last().filter(|it| it.edge == edge)?;
    Some(match last.what {
        LifeEvent::Allocated => !side.machine.started.contains(&local),
        LifeEvent::Started => true,
        LifeEvent::Ended => false,
    })
}

/// Whether the later local is alive after `edge`, whatever path has led there.
fn is_surely_alive(product: &Product, local: Point, edge: EdgeId) -> bool {
    let (mut open, mut seen) = (vec![edge], FxHashSet::default());
    while let Some(edge) = open.pop() {
        match (liveness_after(&product.new, local, edge), product.edges[edge].from) {
            (Some(true), _) => {}
            (Some(false), _) | (None, None) => return false,
            (None, Some(from)) => {
                let head = product.matches[from].head;
                open.extend(seen.insert(head).then(|| product.edges_into(head)).into_iter().flatten());
            }
        }
    }
    true
}

impl Accesses {
    fn of(product: &Product) -> Self {
        let (mut accesses, machine) = (Self::default(), &product.old.machine);
        for (id, found) in &product.matches {
            let (point, data) = (found.points.old, machine.data(found.points.old));
            let is_plain_access = matches!(data.op, Op::Load(_) | Op::Store(_));
            let mut is_indirect = data.op.call().is_some()
                || matches!(data.op, Op::Fence(_) | Op::CmpXchg { .. } | Op::AtomicRmw { .. } | Op::VaArg);
            let operands = data.operands.iter().enumerate().filter(|_| !matches!(data.op, Op::GetElementPtr { .. }));
            for (index, &operand) in operands {
                let is_address = is_plain_access && index + 1 == data.operands.len();
                match base(machine, machine.term(point.frame, operand)) {
                    Term::Result(local) if matches!(machine.data(local).op, Op::Alloca { .. }) => {
                        accesses.direct.entry((found.head, local)).or_insert(id);
                        accesses.escaped.extend((!is_address).then_some(local));
                    }
                    Term::Const(_) => {}
                    _ => is_indirect |= is_address,
                }
            }
            if is_indirect {
                accesses.indirect.entry(found.head).or_insert(id);
                let is_read = matches!(data.op, Op::Load(_)) || only_reads(machine.module.document, data);
                accesses.writing.extend((!is_read).then_some(found.head));
            }
        }
        let in_phis = product.old.assigned_values().map(|term| base(machine, term));
        accesses.escaped.extend(in_phis.filter_map(|term| if let Term::Result(it) = term { Some(it) } else { None }));
        for (id, edge) in &product.edges {
            edge.from.inspect(|&from| accesses.edges_from[product.matches[from].head].push(id));
        }
        accesses
    }

    fn first_loss(&self, product: &Product, local: Points) -> Option<Loss> {
        let mut open = Vec::new();
        for edge in events(&product.old, local.old).iter().rev().map(|event| event.edge) {
            if liveness_after(&product.old, local.old, edge) == Some(true) {
                let state = State { is_new_alive: is_surely_alive(product, local.new, edge), ..State::default() };
                open.push((product.edges[edge].to, state));
            }
        }
        let mut seen = FxHashSet::default();
        while let Some((head, mut state)) = open.pop() {
            if !seen.insert((head, state)) {
                continue;
            }
            // Before anything is in it, reading it through another pointer gives nothing to lose.
            let matters = state.has_content || state.is_new_alive || self.writing.contains(&head);
            let counts_indirect = matters && self.escaped.contains(&local.old);
            let access = self.direct.get(&(head, local.old)).or(self.indirect.get(&head).filter(|_| counts_indirect));
            if let Some(&access) = access {
                if state.is_wiped || !state.is_new_alive {
                    // Whether another pointer leads to the local, only an alias analysis could tell.
                    let is_doubtful = !self.direct.contains_key(&(head, local.old));
                    return Some(Loss { access, cause: if is_doubtful { Cause::Unmatched } else { Cause::Behaviour } });
                }
                state.has_content = true;
            }
            // At its next event, this life of the earlier local is over.
            let within_life = |&&edge: &&EdgeId| liveness_after(&product.old, local.old, edge).is_none();
            for &edge in self.edges_from[head].iter().filter(within_life) {
                let wiped = |is_new_alive| State { is_new_alive, is_wiped: state.has_content, ..state };
                open.push((product.edges[edge].to, liveness_after(&product.new, local.new, edge).map_or(state, wiped)));
            }
        }
        None
    }
}

/// The pointer that `term` is an offset from.
fn base(machine: &Machine, mut term: Term) -> Term {
    while let Term::Result(point) = term
        && matches!(machine.data(point).op, Op::GetElementPtr { .. })
    {
        term = machine.term(point.frame, machine.data(point).operands[0]);
    }
    term
}
