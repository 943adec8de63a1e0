//! The `cfg` command. The pictures are snapshots: `cargo insta review` shows how a change of layout looks.

mod common;

use std::fmt::Write;

use irx_tui::extract::{Passing, Plan, Selection};
use irx_tui::graph::{Drawing, Options};
use irx_tui::internals::graph::{Highlights, Rect, Role, Size};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

const SHAPES: &str = include_str!("shapes.ll");

fn cfg(input: &str, arguments: &str) -> String {
    let done = common::irx(&[&["cfg", "-"], &arguments.split(' ').collect::<Vec<_>>()[..]].concat(), input);
    String::from_utf8(if done.status.success() { done.stdout } else { done.stderr }).unwrap()
}

fn draw(text: &str, name: &str) -> (Document, Drawing) {
    let document = Document::open(text.into());
    let function = document.function(document.definition_named(name).unwrap()).unwrap();
    let drawing = Drawing::new(&document, function, &Options::default());
    (document, drawing)
}

#[test]
fn pictures() {
    let requests = [
        "--function nest",
        "--function nest --fold=inner.body",
        "--function nest --view listing",
        "--function nest --view dominators",
        "--function nest --view loops",
        "--function nest --ascii --detailed --fold",
        "--function lexer",
        "--function guarded",
        "--function guarded --ascii",
        "--function guarded --format dot",
        "--function tangle",
    ];
    insta::assert_snapshot!(requests.map(|request| format!("$ cfg {request}\n{}", cfg(SHAPES, request))).join("\n"));
}

#[test]
fn marks_and_lit_edges_show_without_colour() {
    let (document, drawing) = draw(SHAPES, "nest");
    let function = document.function(document.definition_named("nest").unwrap()).unwrap();
    let [inner, body] = ["inner", "inner.body"].map(|name| document.block_named(function, name).unwrap());
    let highlights = Highlights { cursor: Some(inner), marked: &[inner, body], ..Highlights::default() };
    let canvas = drawing.paint(drawing.size().into(), &highlights);
    assert!(canvas.runs().any(|run| run.role == Role::BackEdge && run.emphasis.cursor));
    assert!(canvas.runs().any(|run| run.role == Role::BackEdge && !run.emphasis.cursor));
    let map = drawing.overview(Size { width: 12, height: 6 }, Rect { x: 0, y: 0, width: 20, height: 9 }, &highlights);
    insta::assert_snapshot!(canvas.text() + &map.text());
}

#[test]
fn mistakes_are_named() {
    assert!(cfg(SHAPES, "--function nets").contains("did you mean @nest?"));
    assert!(cfg(SHAPES, "--function nest --fold=entry").contains("is in no loop"));
    assert!(cfg("define void @f() {\n  br label %gone\n}\n", "--function f").contains("<stdin>:2:12"));
}

#[test]
fn names_stay_text() {
    let module = "define void @f() {\n\"a\\22];\\1B[2J\\5CN&lt;\":\n  ret void\n}\n";
    assert!(!cfg(module, "--function f").contains('\x1b'));
    assert!(cfg(module, "--function f --format dot").contains(r#"[label="\"a\\22];\\1B[2J\\\\N&amp;lt;\""];"#));
}

#[test]
fn an_unfinished_function_is_drawn() {
    let document = Document::open(SHAPES.into());
    let mut function = document.function(document.definition_named("nest").unwrap()).unwrap().as_ref().clone();
    let [gone, open] = ["inner.body", "outer.next"].map(|name| document.block_named(&function, name).unwrap());
    function.remove_block(gone);
    function.remove(function.terminator(open).unwrap());
    let drawing = Drawing::new(&document, &function, &Options::default());
    assert!(drawing.text().contains(" no terminator "));
    let rect = |name| drawing.rect(document.block_named(&function, name).unwrap()).unwrap();
    assert!(rect("swap").y > rect("inner").y, "what is cut off stays below the cut\n{}", drawing.text());
    assert!(drawing.rect(gone).is_some_and(|rect| rect.y > drawing.rect(function.entry().unwrap()).unwrap().y));
    assert!(drawing.text().contains(" in the caller "));
}

#[test]
fn blocks_keep_their_sides_from_phase_to_phase() {
    let mut compared = 0;
    for document in [SHAPES, include_str!("../examples/demo.ll")].map(|text| Document::open(text.into())) {
        // A cycle with two entries has no one order: it depends on which entry is met first.
        for global in document.definitions().filter(|&global| document.name(global) != document.pool.name("tangle")) {
            let blocks: Vec<_> = document.function(global).unwrap().blocks().collect();
            let regions = (1..4).flat_map(|size| blocks.windows(size)).map(|region| Selection::Blocks(region.to_vec()));
            for plan in regions.filter_map(|region| Plan::new(&document, global, region, Passing::Pointers).ok()) {
                let mut trace = Trace::recording();
                plan.apply(&mut document.clone(), &mut trace);
                let draw = |step: irx_tui::trace::Step| {
                    Drawing::new(&step.document, step.document.function(global).unwrap(), &Options::default())
                };
                let drawings: Vec<_> = trace.into_steps().into_iter().map(draw).collect();
                for (&one, &other) in blocks
                    .iter()
                    .flat_map(|one| blocks.iter().filter(move |other| one < *other).map(move |other| (one, other)))
                {
                    let is_left = |drawing: &Drawing| {
                        let rects = drawing.rect(one).zip(drawing.rect(other));
                        rects.filter(|(one, other)| one.y == other.y).map(|(one, other)| one.x < other.x)
                    };
                    for pair in drawings.windows(2).filter(|pair| is_left(&pair[0]).and(is_left(&pair[1])).is_some()) {
                        assert_eq!(is_left(&pair[0]), is_left(&pair[1]), "\n{}\n{}", pair[0].text(), pair[1].text());
                        compared += 1;
                    }
                }
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}

/// A layout that is quadratic would not end on these, and one that recurses would overflow the stack.
#[test]
fn huge_functions_are_drawn() {
    let (mut chain, mut switch, mut cases) = (String::new(), String::new(), String::new());
    for index in 0..100_000 {
        writeln!(chain, "b{index}:\n  br i1 %c, label %b{}, label %b100000", index + 1).unwrap();
    }
    for index in 0..70_000 {
        writeln!(switch, "i32 {index}, label %b{index}").unwrap();
        writeln!(cases, "b{index}:\n  br label %b100000").unwrap();
    }
    let switch = format!("switch i32 0, label %b100000 [{switch}]\n{cases}");
    for (body, widest) in [(chain, 20), (switch, 1_000_000)] {
        let (_, drawing) = draw(&format!("define void @f(i1 %c) {{\n{body}b100000:\n  ret void\n}}\n"), "f");
        assert!(drawing.size().width < widest, "{:?}", drawing.size());
        let middle = Rect::from(drawing.size()).centre();
        let viewport = Rect { x: middle.x - 40, y: middle.y - 12, width: 80, height: 24 };
        assert!(drawing.paint(viewport, &Highlights::default()).runs().any(|run| run.role == Role::Title));
    }
}

#[test]
fn far_edges_to_very_many_blocks_are_cut_short() {
    // Each block of the second half goes back to its own block of the first.
    let picture = |lanes: usize| {
        let mut body = String::new();
        for index in 0..2 * lanes {
            let back = index.checked_sub(lanes).unwrap_or(index + 1);
            writeln!(body, "b{index}:\n  br i1 %c, label %b{}, label %b{back}", index + 1).unwrap();
        }
        draw(&format!("define void @f(i1 %c) {{\n  br label %b0\n{body}b{}:\n  ret void\n}}\n", 2 * lanes), "f").1
    };
    assert!(!picture(128).text().contains("▲ b"));
    let crowded = picture(129);
    assert_eq!(crowded.text().matches("▲ b").count(), 129);
    assert!(crowded.size().width < 30, "{:?}", crowded.size());
}
