//! Making the nodes and edges of each view from a function.

use std::collections::BTreeSet;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::cases::case_numbers;
use super::contents::Contents;
use super::focus::border;
use super::model::{Ending, Graph, Kind, Line, Node, NodeId, OutEdge};
use super::notes::notes;
use super::tree::Tree;
use super::{Options, View, text};
use crate::analysis::{Cfg, Dominators, Loop, Loops};
use crate::ir::{Block, Function, Op, Value};
use crate::syntax::{Detail, Document, Numbering, Printer};
use crate::wording::counted;

const WIDEST_LABEL: usize = 16;

impl Graph {
    pub fn of(document: &Document, function: &Function, options: &Options) -> Self {
        let printer = Printer::new(document, function, Numbering::AsInFile).with_detail(Detail::Plain);
        let contents = Contents::new(document, function, &printer, options);
        let mut builder = Builder { function, printer: &printer, contents, options, graph: Self::default() };
        match options.view {
            View::Flow | View::Listing if !options.focus.is_empty() => builder.focus(&Cfg::of(function)),
            View::Flow | View::Listing => builder.flow(&loops_of(function)),
            View::Dominators => builder.dominators(&Dominators::of(&Cfg::of(function))),
            View::Loops => builder.loops(&loops_of(function)),
        }
        builder.add_notes(document);
        builder.graph
    }
}

/// The header of the innermost loop around `block`: what to fold to hide it.
pub fn foldable(function: &Function, block: Block) -> Option<Block> {
    let loops = loops_of(function);
    loops.innermost(block).map(|this| loops.header(this))
}

/// The headers of the loops that are in no other: what to fold to hide all loops.
pub fn outermost_loops(function: &Function) -> Vec<Block> {
    let loops = loops_of(function);
    loops.all().filter(|&this| loops.parent(this).is_none()).map(|this| loops.header(this)).collect()
}

fn loops_of(function: &Function) -> Loops {
    let cfg = Cfg::of(function);
    Loops::of(&cfg, &Dominators::of(&cfg))
}

/// The blocks from which all that the entry does not reach is reached.
fn cut_off(function: &Function) -> Vec<Block> {
    let (cfg, mut reached, mut roots) = (Cfg::of(function), EntitySet::new(), Vec::new());
    let sources = function.blocks().filter(|&block| cfg.predecessors(block).is_empty());
    for root in function.entry().into_iter().chain(sources).chain(function.blocks()) {
        if !reached.contains(root) && Some(root) != function.entry() {
            roots.push(root);
        }
        let mut open = vec![root];
        while let Some(block) = open.pop() {
            if reached.insert(block) {
                open.extend(cfg.successors(block));
            }
        }
    }
    roots
}

struct Builder<'a> {
    function: &'a Function,
    printer: &'a Printer<'a>,
    contents: Contents<'a>,
    options: &'a Options,
    graph: Graph,
}

/// The ways from a node to one target.
struct Ways {
    to: NodeId,
    kind: Kind,
    numbers: Vec<i128>,
    words: Vec<String>,
}

impl Builder<'_> {
    fn flow(&mut self, loops: &Loops) {
        let mut asked = EntitySet::new();
        asked.extend(self.options.folded.iter().copied());
        // For each loop, the outermost folded loop around it, and its place in the nest.
        let mut folds = SecondaryMap::<Loop, Option<Loop>>::new();
        let mut places = SecondaryMap::<Loop, usize>::new();
        for this in loops.all().rev() {
            let parent = loops.parent(this);
            folds[this] =
                parent.and_then(|parent| folds[parent]).or(asked.contains(loops.header(this)).then_some(this));
            let around = parent.map_or(Tree::ROOT, |parent| places[parent]);
            places[this] = if folds[this].is_some() { around } else { self.graph.nest.add_below(around) };
        }
        let fold_of = |block| loops.innermost(block).and_then(|this| folds[this]);
        for block in self.function.blocks() {
            let node = match fold_of(block) {
                None => self.add_block(block),
                Some(fold) if loops.header(fold) == block => self.add_group(block, "loop", loops.blocks(fold)),
                Some(_) => continue,
            };
            self.graph.nodes[node].within = loops.innermost(block).map_or(Tree::ROOT, |this| places[this]);
        }
        let own_nodes = self.graph.nodes.keys();
        let function = self.function;
        for block in function.blocks().flat_map(|block| function.successors(block)) {
            if self.graph.node_of[block].is_none() {
                self.add_outsider(block, Vec::new(), Ending::LeftBehind);
            }
        }
        let cut = self.function.blocks().find(|&block| self.is_cut(block)).filter(|_| self.options.view == View::Flow);
        for node in own_nodes {
            let block = self.graph.nodes[node].block;
            let mut ways = match fold_of(block) {
                Some(fold) => self.exits(node, loops.blocks(fold)),
                None => self.branches(block),
            };
            if cut == Some(block) {
                let nodes_of =
                    |blocks: &[Block]| BTreeSet::from_iter(blocks.iter().filter_map(|&it| self.graph.node_of[it]));
                let exits = if function.terminator(block).is_none() { &self.options.pending_exits[..] } else { &[] };
                let (pending, below) = (nodes_of(exits), nodes_of(&cut_off(function)));
                // The edges take the place of the word on the border.
                if let Some(ending) = self.graph.nodes[node].ending.take_if(|_| !pending.is_empty()) {
                    self.graph.nodes[node]
                        .lines
                        .push(Line { inst: None, text: format!("{} yet", <&str>::from(ending)) });
                }
                let kind = if pending.len() > 2 { Kind::Case } else { Kind::Plain };
                ways.extend(pending.iter().map(|&to| OutEdge { to, kind, label: String::new() }));
                ways.extend(below.difference(&pending).map(|&to| OutEdge {
                    to,
                    kind: Kind::Unseen,
                    label: String::new(),
                }));
            }
            self.graph.connect(node, ways);
        }
    }

    /// The blocks in focus, and around them those that they branch to or from.
    fn focus(&mut self, cfg: &Cfg) {
        let inside = BTreeSet::from_iter(self.options.focus.iter().copied());
        let all = &inside | &border(cfg, &inside);
        let entry = cfg.reverse_postorder().into_iter().find(|block| all.contains(block));
        for block in entry.into_iter().chain(all.iter().copied().filter(|&block| Some(block) != entry)) {
            match inside.contains(&block) {
                true => _ = self.add_block(block),
                false => {
                    let caption = Vec::from_iter(self.contents.caption(block));
                    self.add_outsider(block, caption, Ending::OutOfFocus);
                }
            }
        }
        for node in self.graph.nodes.keys() {
            let block = self.graph.nodes[node].block;
            let mut ways = self.branches(block);
            ways.retain(|&OutEdge { to, .. }| inside.contains(&block) || inside.contains(&self.graph.nodes[to].block));
            let has_edges = !inside.contains(&block) && !ways.is_empty();
            self.graph.nodes[node].ending.take_if(|_| has_edges);
            self.graph.connect(node, ways);
        }
    }

    fn add_outsider(&mut self, block: Block, lines: Vec<Line>, ending: Ending) {
        let node = self.add(block, lines, true);
        self.graph.nodes[node].ending = Some(ending);
    }

    /// Whether a transformation has left the block without a terminator, or with an edge to nowhere.
    fn is_cut(&self, block: Block) -> bool {
        let function = self.function;
        function.terminator(block).is_none() || function.successors(block).any(|to| !function.contains_block(to))
    }

    /// Gives each box a last row on how often its block runs, if the options ask for one.
    fn add_notes(&mut self, document: &Document) {
        let note = notes(document, self.function, self.options);
        for node in self.graph.nodes.values_mut().filter(|node| self.function.contains_block(node.block)) {
            node.lines.extend(note(node.block).map(|text| Line { inst: None, text }));
        }
    }

    fn dominators(&mut self, dominators: &Dominators) {
        self.function.blocks().for_each(|block| _ = self.add_block(block));
        self.graph.connect_to_parents(|block| dominators.parent(block));
    }

    fn loops(&mut self, loops: &Loops) {
        let Some(entry) = self.function.entry() else { return };
        let blocks: Vec<_> = self.function.blocks().collect();
        self.add_group(entry, "function", &blocks);
        for &header in blocks.iter().filter(|&&block| block != entry) {
            if let Some(this) = loops.headed_by(header) {
                let note = format!("depth {}, {}", loops.depth(header), counted(loops.blocks(this).len(), "block"));
                self.add(header, vec![Line { inst: None, text: note }], true);
            }
        }
        let header_of = |this: Option<Loop>| this.map_or(entry, |this| loops.header(this));
        for &block in &blocks {
            self.graph.node_of[block] = self.graph.node_of[header_of(loops.innermost(block))];
        }
        let around = |header| header_of(loops.headed_by(header).and_then(|this| loops.parent(this)));
        self.graph.connect_to_parents(|header| (header != entry).then(|| around(header)));
    }

    fn add(&mut self, block: Block, lines: Vec<Line>, is_group: bool) -> NodeId {
        let title = self.contents.title(block);
        let (incoming, outgoing) = Default::default();
        let node = Node { block, title, lines, ending: None, is_group, within: Tree::ROOT, incoming, outgoing };
        let id = self.graph.nodes.push(node);
        self.graph.node_of[block] = Some(id);
        id
    }

    fn add_group(&mut self, header: Block, what: &str, blocks: &[Block]) -> NodeId {
        let node = self.add(
            header,
            vec![Line { inst: None, text: format!("{what}, {}", counted(blocks.len(), "block")) }],
            true,
        );
        blocks.iter().for_each(|&block| self.graph.node_of[block] = Some(node));
        node
    }

    fn add_block(&mut self, block: Block) -> NodeId {
        let lines = self.contents.lines(block);
        let node = self.add(block, lines, false);
        self.graph.nodes[node].ending = match self.function.terminator(block).map(|inst| self.function[inst].op) {
            None => Some(Ending::Open),
            Some(Op::Ret) => Some(Ending::Ret),
            Some(Op::Unreachable) => Some(Ending::Unreachable),
            Some(Op::Resume) => Some(Ending::Resume),
            Some(_) => None,
        };
        node
    }

    fn branches(&self, block: Block) -> Vec<OutEdge> {
        let Some(terminator) = self.function.terminator(block) else { return Vec::new() };
        let inst = &self.function[terminator];
        let mut all = Merger::default();
        let number_of = case_numbers(self.function, inst);
        let mut way = |target: Value, kind, case: Option<Value>, word: Option<&str>| {
            let Some(to) = target.block().and_then(|block| self.graph.node_of[block]) else { return };
            let ways = all.to(to, kind);
            match case.map(|case| number_of(case).ok_or(case)) {
                Some(Ok(number)) => ways.numbers.push(number),
                Some(Err(other)) => ways.words.push(self.printer.value(other)),
                None => ways.words.extend(word.map(String::from)),
            }
        };
        match (inst.op, &inst.operands[..]) {
            (Op::Br, &[_, yes, no]) => {
                way(yes, Kind::True, None, Some("T"));
                way(no, Kind::False, None, Some("F"));
            }
            (Op::Switch, [_, default, cases @ ..]) => {
                cases.chunks_exact(2).for_each(|case| way(case[1], Kind::Case, Some(case[0]), None));
                way(*default, Kind::Case, None, Some("default"));
                // The order of the blocks outlasts a transformation, and that of the cases does not.
                all.ways.sort_by_key(|ways| ways.to);
            }
            _ => {
                let usual = if inst.targets().nth(2).is_some() { Kind::Case } else { Kind::Plain };
                for target in inst.targets() {
                    let kind = if inst.unwind_target() == Some(target) { Kind::Unwind } else { usual };
                    way(target.into(), kind, None, None);
                }
            }
        }
        self.labelled(all)
    }

    fn exits(&self, fold: NodeId, blocks: &[Block]) -> Vec<OutEdge> {
        let mut all = Merger::default();
        for target in blocks.iter().flat_map(|&block| self.function.successors(block)) {
            if let Some(to) = self.graph.node_of[target].filter(|&to| to != fold) {
                all.to(to, if self.function.pad(target).is_some() { Kind::Unwind } else { Kind::Case });
            }
        }
        all.ways.sort_by_key(|ways| (ways.kind == Kind::Unwind, ways.to));
        self.labelled(all)
    }

    fn labelled(&self, all: Merger) -> Vec<OutEdge> {
        let edge = |ways: Ways| {
            let label = ways.words.into_iter().chain(text::ranges(ways.numbers)).collect::<Vec<_>>().join(",");
            OutEdge { to: ways.to, kind: ways.kind, label: text::truncate(&label, WIDEST_LABEL, self.options.charset) }
        };
        all.ways.into_iter().map(edge).collect()
    }
}

/// Merges a node's ways by target, in the order of their first mention.
#[derive(Default)]
struct Merger {
    ways: Vec<Ways>,
    positions: FxHashMap<NodeId, usize>,
}

impl Merger {
    fn to(&mut self, to: NodeId, kind: Kind) -> &mut Ways {
        let position = *self.positions.entry(to).or_insert(self.ways.len());
        if position == self.ways.len() {
            self.ways.push(Ways { to, kind, numbers: Vec::new(), words: Vec::new() });
        } else if self.ways[position].kind != kind {
            self.ways[position].kind = Kind::Plain;
        }
        &mut self.ways[position]
    }
}
