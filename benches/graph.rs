//! Layout and painting of very large functions.
//!
//! `cargo bench --bench graph` times three generated ones. `IRX_MODULE=FILE` adds that module's largest function.

use criterion::{Criterion, criterion_group, criterion_main};
use irx_tui::graph::{Boxes, Drawing, Options};
use irx_tui::internals::graph::{Highlights, Rect};
use irx_tui::syntax::Document;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn function_of(body: String) -> Vec<u8> {
    format!("define void @f(i1 %c) {{\n{body}b100000:\n  ret void\n}}\n").into()
}

fn chain() -> Vec<u8> {
    function_of((0..100_000).map(|n| format!("b{n}:\n  br i1 %c, label %b{}, label %b100000\n", n + 1)).collect())
}

fn switch() -> Vec<u8> {
    let cases: String = (0..70_000).map(|n| format!("i32 {n}, label %b{n}\n")).collect();
    let blocks: String = (0..70_000).map(|n| format!("b{n}:\n  br label %b100000\n")).collect();
    function_of(format!("switch i32 0, label %b100000 [{cases}]\n{blocks}"))
}

fn irreducible() -> Vec<u8> {
    let block = |n: u64| format!("b{n}:\n  br i1 %c, label %b{}, label %b{}\n", n + 1, n * 7919 % 99_999 + 1);
    function_of((0..100_000).map(block).collect())
}

fn graphs(criterion: &mut Criterion) {
    let module =
        std::env::var_os("IRX_MODULE").map(|path| ("module", std::fs::read(path).expect("the module is read")));
    for (name, text) in
        module.into_iter().chain([("chain", chain()), ("switch", switch()), ("irreducible", irreducible())])
    {
        let document = Document::open(text);
        let largest = document.definitions().max_by_key(|&global| document.span(global).range().len());
        let function = document.function(largest.expect("there is a function")).expect("the function parses");
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for (name, boxes) in [("layout", Boxes::Compact), ("detailed layout", Boxes::Detailed)] {
            let options = Options { boxes, ..Options::default() };
            group.bench_function(name, |bencher| bencher.iter(|| Drawing::new(&document, function, &options)));
        }
        // The most edges are in view, and lit, at the block with the most successors.
        let drawing = Drawing::new(&document, function, &Options::default());
        let cursor = function.blocks().max_by_key(|&block| function.successors(block).count());
        let middle = cursor.and_then(|block| drawing.rect(block)).unwrap_or_default().centre();
        let viewport = Rect { x: middle.x - 50, y: middle.y - 25, width: 100, height: 50 };
        let highlights = Highlights { cursor, ..Highlights::default() };
        group.bench_function("paint", |bencher| bencher.iter(|| drawing.paint(viewport, &highlights).runs().count()));
    }
}

criterion_group!(benches, graphs);
criterion_main!(benches);
