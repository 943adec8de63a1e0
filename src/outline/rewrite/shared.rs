//! The shared function while it is built, and what each member needs back from it.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::debug::{Locations, SharedFrames};
use super::host::ExtractedRegion;
use crate::ir::{Block, Const, Function, Header, Inst, InstData, Md, Origin, Param, ParamData, Position, Value};
use crate::legality::Legality;
use crate::outline::plan::{Convention, Merge, Saves};
use crate::syntax::Document;

pub(super) struct SharedFunction<'a> {
    pub merge: &'a Merge,
    /// The members. The function starts as a copy of the first one's child, so the ids of that hold in it.
    pub parts: Vec<&'a ExtractedRegion>,
    pub function: Function,
    /// For each member, how to call it.
    pub recipes: Vec<Recipe>,
    /// For each member and each of its outputs, the instruction that gives it.
    pub results: Vec<Vec<Inst>>,
    /// By exit: the block whose phis choose between the ways to it.
    pub phi_blocks: Vec<Option<Block>>,
    /// None if no member has debug info.
    pub locations: Option<Locations>,
}

/// How one member calls the shared function.
#[derive(Clone, Default, Debug)]
pub(super) struct Recipe {
    pub arguments: Vec<Argument>,
    /// Where outputs are returned: the field of each, or none if it is the whole result.
    pub fields: Option<Vec<Option<u32>>>,
    /// The call's debug location, if one of the region's has a line.
    pub location: Option<Md>,
}

/// What a member passes for one parameter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Argument {
    Constant(Const),
    /// The argument with this index in the call of its own child: an input, or the slot of an output.
    Passed(usize),
}

impl Argument {
    /// What the caller must pass for an operand of its child.
    pub fn of(operand: Value) -> Option<Self> {
        match operand {
            Value::Const(constant) => Some(Self::Constant(constant)),
            Value::Param(param) => Some(Self::Passed(param.index())),
            _ => None,
        }
    }
}

impl<'a> SharedFunction<'a> {
    /// A copy of the first member's child, under the header that suits all members.
    pub fn new(
        document: &mut Document,
        rules: &Legality,
        index: usize,
        merge: &'a Merge,
        parts: Vec<&'a ExtractedRegion>,
        frames: &SharedFrames,
    ) -> Self {
        let mut function = parts[0].child.clone();
        function.header.name = document.unique_name(&merge.name_at(index));
        settle_header(&mut function.header, rules, merge, &parts);
        let host = parts.iter().find_map(|part| rules.document.header(part.host)?.subprogram);
        let locations = host.map(|host| Locations::add(document, function.header.name, host, frames));
        function.header.subprogram = locations.as_ref().map(|it| it.subprogram);
        let recipe = |member| Recipe { location: frames.calls.get(member).copied().flatten(), ..Recipe::default() };
        let (recipes, phi_blocks) = ((0..parts.len()).map(recipe).collect(), vec![None; parts[0].stubs.len()]);
        Self { merge, parts, function, recipes, results: Vec::new(), phi_blocks, locations }
    }

    /// Adds a parameter, for which all members pass `usual` until they are told otherwise.
    pub fn add_param(&mut self, data: ParamData, usual: Const) -> Param {
        self.recipes.iter_mut().for_each(|recipe| recipe.arguments.push(Argument::Constant(usual)));
        self.function.add_param(data)
    }

    pub fn finish(self) -> (Function, Vec<Recipe>) {
        (self.function, self.recipes)
    }
}

/// All of the header but the name, the signature and the debug info.
fn settle_header(header: &mut Header, rules: &Legality, merge: &Merge, parts: &[&ExtractedRegion]) {
    let pool = &rules.document.pool;
    let hosts: Vec<_> = parts.iter().filter_map(|part| Some(&**rules.document.function(part.host).ok()?)).collect();
    // As in LLVM, the child's own `noreturn` is kept. It holds for all members, since they have the same exits.
    let never_returns =
        pool.has_attr(header.attrs, "noreturn") && matches!(merge.convention, Convention::Memory { .. });
    let mut attrs = pool[rules.shared_attributes(&hosts, &merge.members[0].insts, merge.goal)].to_vec();
    // A later run of the optimiser would otherwise inline the function again.
    let stays_shared = matches!(merge.convention, Convention::Registers(_));
    let own = [(never_returns, "noreturn"), (stays_shared, "noinline")];
    attrs.splice(0..0, own.into_iter().filter(|it| it.0).map(|(_, keyword)| pool.keyword_attr(keyword)));
    header.attrs = pool.attrs_of(attrs);
    (header.section, header.personality) = (hosts[0].header.section, None);
    // Between hosts of different comdats, what is local to one is passed as an argument.
    header.comdat = header.comdat.filter(|_| parts.iter().all(|part| part.child.header.comdat == header.comdat));
    header.convention = match merge.convention {
        Convention::Memory { .. } => None,
        Convention::Registers(Saves::Caller) => Some(pool.intern("fastcc")),
        Convention::Registers(Saves::Callee) => Some(pool.intern("preserve_mostcc")),
    };
}

/// The edges of a phi that a member needs. For LLVM's convention, their order counts.
type Edges = Vec<(Value, Block)>;

/// Finds for each member's outputs the same values in the shared body. An exit phi is reused where one fits, and added
/// where none does.
pub(super) fn merge_exit_phis(shared: &mut SharedFunction, _: &Document) {
    let mut phis = FxHashMap::<(usize, Edges), Vec<Inst>>::default();
    let mut extras = FxHashMap::default();
    for member in 0..shared.parts.len() {
        let (part, first) = (shared.parts[member], shared.parts[0]);
        let twins: FxHashMap<_, _> =
            part.insts.iter().zip(&first.insts).filter_map(|(own, twin)| own.zip(*twin)).collect();
        let mut results = Vec::with_capacity(part.outputs.len());
        for &output in &part.outputs {
            if let Some(&twin) = twins.get(&output) {
                results.push(twin);
                continue;
            }
            let home = part.child.block_of(output);
            let exit = part.child.successors(home).next().and_then(|stub| part.stubs.iter().position(|&it| it == stub));
            let exit = exit.expect("any other output is a phi above a stub");
            let blocks: FxHashMap<_, _> = part.blocks.iter().zip(&first.blocks).collect();
            let translate = |(value, from): (Value, Block)| {
                let (from, inner) = (*blocks[&from], value.inst().map(|inst| twins[&inst].into()));
                let ordinal = part.child.phis(home).position(|phi| phi == output);
                (
                    inner.unwrap_or_else(|| {
                        outer_value(shared, member, value, EdgeKey { exit, from, ordinal }, &mut extras)
                    }),
                    from,
                )
            };
            let edges: Edges = part.child[output].incoming().map(translate).collect();
            let mut key = edges.clone();
            if let Convention::Registers(_) = shared.merge.convention {
                key.sort_by_key(|edge| edge.1);
            }
            let equal = phis.entry((exit, key)).or_default();
            let reused = equal.iter().copied().find(|phi| !results.contains(phi));
            let phi = InstData::phi(part.child[output].ty, edges).derived_from(part.child[output].origin);
            results.push(reused.unwrap_or_else(|| {
                let phi = if member == 0 { keep_phi(shared, exit, output, phi) } else { add_phi(shared, exit, phi) };
                equal.push(phi);
                phi
            }));
        }
        shared.results.push(results);
    }
}

/// One edge of an exit phi.
#[derive(PartialEq, Eq, Hash)]
struct EdgeKey {
    exit: usize,
    from: Block,
    /// Which of the member's phis at that exit it is.
    ordinal: Option<usize>,
}

/// What stands in the shared body for an input or a constant that a member's exit phi takes on one edge.
fn outer_value(
    shared: &mut SharedFunction,
    member: usize,
    value: Value,
    edge: EdgeKey,
    extras: &mut FxHashMap<(EdgeKey, crate::ir::Type), Param>,
) -> Value {
    let argument = Argument::of(value).expect("a phi takes instructions, inputs and constants");
    let stays = value.constant().is_some() && matches!(shared.merge.convention, Convention::Registers(_));
    let arguments = &shared.recipes[member].arguments;
    let passed = arguments.iter().position(|&passed| passed == argument && !stays);
    match (passed, value) {
        (Some(index), _) if index < shared.merge.parameters.len() || value.is_register() => Param::new(index).into(),
        (_, Value::Const(_)) => value,
        _ => {
            let ty = shared.parts[member].child.type_of(value);
            let poison = shared.function.pool().constant(ty, crate::ir::ConstKind::Poison);
            let param = *extras.entry((edge, ty)).or_insert_with(|| shared.add_param(ParamData::plain(ty), poison));
            shared.recipes[member].arguments[param.index()] = argument;
            param.into()
        }
    }
}

fn keep_phi(shared: &mut SharedFunction, exit: usize, phi: Inst, translated: InstData) -> Inst {
    shared.phi_blocks[exit] = Some(shared.function.block_of(phi));
    shared.function.edit(phi, |data| data.operands = translated.operands);
    phi
}

fn add_phi(shared: &mut SharedFunction, exit: usize, phi: InstData) -> Inst {
    let (function, stub) = (&mut shared.function, shared.parts[0].stubs[exit]);
    let block = *shared.phi_blocks[exit].get_or_insert_with(|| {
        let block = function.add_block(function.pool().name("phi_block"), Origin::New, None);
        function.redirect_edges(stub, block, |_| true);
        function.insert(Position::End(block), InstData::jump(stub));
        block
    });
    function.insert(Position::Start(block), phi)
}
