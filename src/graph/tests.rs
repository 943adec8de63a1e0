//! The drawing rules, held against random graphs.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{EdgeId, Kind};
use super::paint::Canvas;
use super::*;
use crate::analysis::{Cfg, Dominators, Loops};
use crate::ir::Block;
use crate::ir::Function;
use crate::syntax::Document;

#[derive(Debug)]
struct Case {
    text: String,
    options: Options,
}

/// Any edges at all: irreducible cycles, unreachable blocks, branches to the entry and unwinding into plain blocks.
fn cases(views: &'static [View]) -> impl Strategy<Value = Case> {
    let target = prop_oneof![6 => 1..5_usize, 1 => 0..40_usize];
    let block = (0..12_u8, vec(target, 7), 0..12_usize);
    (vec(block, 1..40), 0..4, prop::sample::select(views), any::<bool>(), vec(0..40_usize, 0..3)).prop_map(
        |(blocks, fan, view, is_detailed, folded)| {
            let name = |index: usize| format!("\"b{}{}\"", "塊".repeat(blocks[index].2.saturating_sub(6)), index);
            let mut text = "define void @f(i1 %c, i32 %n) {\n".to_owned();
            if fan == 0 {
                // A layer so wide that far edges are cut short.
                let cases: String = (1..18).map(|case| format!("i32 {case}, label %case{case} ")).collect();
                writeln!(text, "  switch i32 %n, label %{} [ {cases}]", name(0)).unwrap();
                for case in 1..18 {
                    let (yes, no) = (name(blocks.len() - 1), name(case * case % blocks.len()));
                    writeln!(text, "case{case}:\n  br i1 %c, label %{yes}, label %{no}").unwrap();
                }
            }
            for (index, (kind, steps, _)) in blocks.iter().enumerate() {
                let to = |way: usize| format!("label %{}", name((index + steps[way]) % blocks.len()));
                let terminator = match kind {
                    0 => "ret void".into(),
                    1 => "unreachable".into(),
                    2..5 => format!("br {}", to(0)),
                    5..10 => format!("br i1 %c, {}, {}", to(0), to(1)),
                    10 => format!("invoke void @f(i1 %c, i32 %n) to {} unwind {}", to(0), to(1)),
                    _ => {
                        let cases: String = (1..7).map(|way| format!("i32 {way}, {} ", to(way))).collect();
                        format!("switch i32 %n, {} [ {cases}]", to(0))
                    }
                };
                writeln!(text, "{}:\n{}  {terminator}", name(index), "  fence seq_cst\n".repeat(steps[6] % 3)).unwrap();
            }
            let boxes = if is_detailed { Boxes::Detailed } else { Boxes::Compact };
            let folded = folded.into_iter().map(Block::new).collect();
            Case { text: text + "}\n", options: Options { view, boxes, folded, ..Options::default() } }
        },
    )
}

const LAYERED: &[View] = &[View::Flow, View::Flow, View::Flow, View::Dominators, View::Loops];
const ALL: &[View] = &[View::Flow, View::Flow, View::Listing, View::Dominators, View::Loops];

impl Case {
    fn draw(&self) -> (Function, Drawing) {
        self.draw_edited(|_| {})
    }

    fn draw_edited(&self, edit: impl FnOnce(&mut Function)) -> (Function, Drawing) {
        let document = Document::open(self.text.clone().into());
        let mut function = Function::clone(document.function(document.definitions().next().unwrap()).unwrap());
        edit(&mut function);
        let drawing = Drawing::new(&document, &function, &self.options);
        (function, drawing)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
enum Passage {
    Vertical,
    Horizontal,
    Turn,
}

/// The edges in each cell.
fn passages(drawing: &Drawing) -> FxHashMap<Point, Vec<(EdgeId, Passage)>> {
    let mut cells = FxHashMap::<_, Vec<_>>::default();
    for (edge, route) in drawing.layout.routes.iter() {
        route.points.iter().for_each(|&point| cells.entry(point).or_default().push((edge, Passage::Turn)));
        for pair in route.points.windows(2) {
            let step = ((pair[1].x - pair[0].x).signum(), (pair[1].y - pair[0].y).signum());
            assert!((step.0 == 0) != (step.1 == 0), "{pair:?} is not a straight line");
            let passage = if step.0 == 0 { Passage::Vertical } else { Passage::Horizontal };
            let line = std::iter::successors(Some(pair[0]), |at| Some(Point { x: at.x + step.0, y: at.y + step.1 }));
            line.skip(1)
                .take_while(|&at| at != pair[1])
                .for_each(|at| cells.entry(at).or_default().push((edge, passage)));
        }
    }
    cells
}

fn cells_of(rect: Rect) -> impl Iterator<Item = Point> {
    (rect.y..rect.bottom()).flat_map(move |y| (rect.x..rect.right()).map(move |x| Point { x, y }))
}

fn symbols(canvas: &Canvas) -> FxHashMap<Point, char> {
    let mut symbols = FxHashMap::default();
    for run in canvas.runs() {
        let mut x = run.x as i32;
        for symbol in run.text.chars() {
            symbols.insert(Point { x, y: run.y as i32 }, symbol);
            x += text::cells(symbol);
        }
    }
    symbols
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_runs_through_a_box(case in cases(ALL), cut in 0..30_usize, gone in 1..90_usize) {
        // As in the middle of a transformation.
        let (_, drawing) = case.draw_edited(|function| {
            let [cut, gone] = [cut, gone].map(|index| function.blocks().nth(index));
            cut.and_then(|block| function.terminator(block)).into_iter().for_each(|inst| function.remove(inst));
            gone.into_iter().for_each(|block| function.remove_block(block));
        });
        let (passages, mut taken) = (passages(&drawing), FxHashSet::default());
        for (id, node) in &drawing.graph.nodes {
            for cell in cells_of(drawing.layout.rects[id]) {
                prop_assert!(taken.insert(cell), "boxes overlap\n{}", drawing.text());
                prop_assert_eq!(drawing.block_at(cell), Some(node.block));
                for &(edge, _) in passages.get(&cell).into_iter().flatten() {
                    let (points, edge) = (&drawing.layout.routes[edge].points, &drawing.graph.edges[edge]);
                    let is_end = (edge.from, points[0]) == (id, cell) || (edge.to, points[points.len() - 1]) == (id, cell);
                    prop_assert!(is_end, "an edge is in a box at {cell:?}\n{}", drawing.text());
                }
            }
        }
        for (target, rect) in drawing::stubs(&drawing.graph, &drawing.layout) {
            prop_assert!(cells_of(rect).all(|cell| taken.insert(cell)), "stubs overlap\n{}", drawing.text());
            prop_assert!(cells_of(rect).skip(1).all(|cell| !passages.contains_key(&cell)), "\n{}", drawing.text());
            prop_assert_eq!(drawing.block_at(rect.centre()), Some(drawing.graph.nodes[target].block));
        }
        prop_assert!(taken.iter().chain(passages.keys()).all(|&cell| Rect::from(drawing.size()).contains(cell)));
    }

    #[test]
    fn unrelated_edges_only_cross_and_a_crossing_is_no_join(case in cases(ALL)) {
        let (_, drawing) = case.draw();
        let symbols = symbols(&drawing.paint(drawing.size().into(), &Highlights::default()));
        for (cell, passages) in passages(&drawing) {
            for (&(first, one), &(second, other)) in passages.iter().flat_map(|first| passages.iter().map(move |second| (first, second))) {
                let (first, second) = (&drawing.graph.edges[first], &drawing.graph.edges[second]);
                if first.from != second.from && first.to != second.to {
                    let crosses = one != other && one != Passage::Turn && other != Passage::Turn;
                    // In the gutter, edges to one block join a lane from rows that each lead to other lanes too.
                    let is_gutter_join = case.options.view == View::Listing && one != other;
                    prop_assert!(crosses || is_gutter_join, "edges touch at {cell:?}\n{}", drawing.text());
                    prop_assert!("│┆║".contains(symbols[&cell]) || is_gutter_join, "{cell:?}\n{}", drawing.text());
                }
            }
        }
    }

    /// Following the lines from a port, only ever onwards, leads to that block's successors and nowhere else.
    #[test]
    fn joined_lines_suggest_no_false_edge(case in cases(LAYERED)) {
        let (_, drawing) = case.draw();
        let (graph, passages) = (&drawing.graph, passages(&drawing));
        for (id, edge) in &graph.edges {
            let points = &drawing.layout.routes[id].points;
            for (index, point) in points.iter().enumerate() {
                for &(other, _) in passages[point].iter().filter(|(other, _)| graph.edges[*other].to != edge.to) {
                    prop_assert_eq!(graph.edges[other].from, edge.from, "\n{}", drawing.text());
                    prop_assert!(index + 1 < points.len() && drawing.layout.routes[other].points[0] == points[0]);
                }
            }
        }
    }

    #[test]
    fn every_edge_is_drawn_and_labelled(case in cases(&[View::Flow])) {
        let (function, drawing) = case.draw();
        let graph = &drawing.graph;
        let drawn: FxHashSet<_> = graph.edges.values().map(|edge| (graph.node_of[graph.nodes[edge.from].block], Some(edge.to))).collect();
        let real = function.blocks().flat_map(|from| function.successors(from).map(move |to| (graph.node_of[from], graph.node_of[to])));
        prop_assert_eq!(drawn, real.filter(|(from, to)| from != to || !graph.nodes[from.unwrap()].is_group).collect());
        let symbols = symbols(&drawing.paint(drawing.size().into(), &Highlights::default()));
        for (id, edge) in &graph.edges {
            let (route, source, target) = (&drawing.layout.routes[id], drawing.layout.rects[edge.from], drawing.layout.rects[edge.to]);
            let (start, end) = (route.points[0], route.points[route.points.len() - 1]);
            prop_assert!(source.contains(start) && start.y == source.bottom() - 1);
            prop_assert_eq!(route.is_back, target.y <= source.y);
            let tip = match symbols[&end] { '◀' => end.x - 1, '▶' => end.x + 1, '▼' => end.x, _ => -1 };
            prop_assert!(route.is_stub || target.contains(Point { x: tip, ..end }), "{end:?}\n{}", drawing.text());
            let label_start = match (edge.kind, route.label_at) {
                (Kind::True | Kind::False, _) => start,
                (_, Some(layout::End::Target)) => Point { x: end.x + 2, ..end },
                _ => Point { x: start.x + 2, ..start },
            };
            let shown: String = (label_start.x..).take(edge.label.chars().count()).map(|x| symbols[&Point { x, ..label_start }]).collect();
            prop_assert_eq!(&shown, &edge.label, "\n{}", drawing.text());
            if edge.kind == Kind::True {
                prop_assert!(start.x < drawing.layout.routes[EdgeId::new(id.index() + 1)].points[0].x);
            }
        }
    }

    #[test]
    fn a_loop_is_above_its_exits(case in cases(&[View::Flow])) {
        let (function, drawing) = Case { options: Options::default(), ..case }.draw();
        let cfg = Cfg::of(&function);
        let loops = Loops::of(&cfg, &Dominators::of(&cfg));
        let exits = |this| loops.blocks(this).iter().flat_map(|&block| cfg.successors(block)).filter(|&&to| !loops.contains(this, to)).count();
        prop_assume!(loops.all().all(|this| exits(this) <= layout::MOST_EXITS));
        for (id, edge) in drawing.graph.edges.iter().filter(|(_, edge)| edge.kind != Kind::Unwind) {
            let (from, to) = (&drawing.graph.nodes[edge.from], &drawing.graph.nodes[edge.to]);
            let left = loops.all().filter(|&this| loops.contains(this, from.block) && !loops.contains(this, to.block));
            if !drawing.layout.routes[id].is_back && to.ending != Some(model::Ending::Unreachable) {
                let bottom = left.flat_map(|this| loops.blocks(this)).map(|&block| drawing.rect(block).unwrap().bottom()).max();
                prop_assert!(bottom <= Some(drawing.layout.rects[edge.to].y));
            }
        }
    }

    #[test]
    fn a_viewport_shows_its_part_of_the_whole(case in cases(ALL), x in -5..60, y in -5..60, cursor in 0..40_usize) {
        let (_, drawing) = case.draw();
        let highlights = Highlights { cursor: Some(Block::new(cursor)), marked: &[Block::new(1)], ..Highlights::default() };
        let viewport = Rect { x, y, width: 23, height: 11 };
        let whole = symbols(&drawing.paint(drawing.size().into(), &highlights));
        let part = symbols(&drawing.paint(viewport, &highlights));
        // A wide character may be cut at either side.
        for cell in cells_of(Rect { x: 1, y: 0, width: 21, height: 11 }) {
            prop_assert_eq!(part.get(&cell), whole.get(&Point { x: cell.x + x, y: cell.y + y }));
        }
    }

    #[test]
    fn the_cursor_can_reach_every_box(case in cases(ALL)) {
        let (function, drawing) = case.draw();
        let mut open = vec![function.entry().unwrap()];
        let mut reached = FxHashSet::from_iter(drawing.shown_as(open[0]));
        while let Some(block) = open.pop() {
            let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
            open.extend(directions.into_iter().filter_map(|to| drawing.neighbour(block, to)).filter(|&next| reached.insert(next)));
        }
        prop_assert_eq!(reached.len(), drawing.graph.nodes.len(), "\n{}", drawing.text());
    }
}
