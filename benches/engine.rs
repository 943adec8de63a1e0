//! The engine through the library: on a module of your choice, and on shapes that would show superlinear growth.
//!
//!     IRX_BENCH_MODULE=module.ll cargo bench --bench engine

use std::fmt::Write;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use irx_tui::analysis::verify_module;
use irx_tui::extract::{Passing, Selection};
use irx_tui::internals::extract::Batch;
use irx_tui::internals::outline::Explained;
use irx_tui::outline::{Options, Policy, Progress, Survey};
use irx_tui::syntax::Document;
use irx_tui::trace::Trace;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn outline(text: &[u8], policy: Policy) -> Vec<u8> {
    let options = Options { policy, explained: Explained::Winners, ..Options::default() };
    let survey = Survey::new(&Document::open(text.into()), &options, &Progress::default()).unwrap();
    survey.outline(&mut Trace::off()).unwrap().to_bytes()
}

/// Extracts each block of the first function whose name starts with `region`, one by one.
fn extract(text: &[u8]) -> Vec<u8> {
    let (mut document, mut batch) = (Document::open(text.into()), Batch::default());
    let global = document.definitions().next().unwrap();
    let function = document.function(global).unwrap().clone();
    for block in function.blocks().filter(|&block| function.local_text(block).starts_with("%region")) {
        let plan = batch.plan(&document, global, Selection::Blocks(vec![block]), Passing::Pointers).unwrap();
        plan.apply(&mut document, &mut Trace::off());
    }
    Trace::off().check(&document).unwrap();
    document.to_bytes()
}

fn module(criterion: &mut Criterion) {
    let path = std::env::var_os("IRX_BENCH_MODULE").unwrap_or("examples/packet.ll".into());
    let text = std::fs::read(path).unwrap();
    let mut group = criterion.benchmark_group("module");
    group.sample_size(10).throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("open", |bencher| bencher.iter(|| Document::open(text.clone())));
    group.bench_function("check", |bencher| bencher.iter(|| verify_module(&Document::open(text.clone()))));
    for policy in [Policy::Size, Policy::Llvm] {
        group.bench_function(format!("outline {policy}"), |bencher| bencher.iter(|| outline(&text, policy)));
    }
}

const PRELUDE: &str = "target triple = \"x86_64-unknown-linux-gnu\"\ndeclare void @sink(i32, ptr)\n";

/// `count` instructions without a period, which turn `%{name}0` into `%{name}{count}`.
fn chain(name: &str, count: usize) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        let op = ["add", "xor", "mul", "sub", "or"][index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 11 & 3];
        writeln!(text, "  %{name}{} = {op} i32 %{name}{index}, {}", index + 1, 1000 + index).unwrap();
        text
    })
}

fn two_long_blocks(count: usize) -> String {
    let function = |name| format!("define i32 @{name}(i32 %v0) {{\n{}  ret i32 %v{count}\n}}\n", chain("v", count));
    [PRELUDE.into(), function("f"), function("g")].concat()
}

fn many_functions(count: usize) -> String {
    let body = chain("v", 12);
    let function = |index| {
        format!("define i32 @f{index}(i32 %v0) {{\n{body}  %r = shl i32 %v12, {}\n  ret i32 %r\n}}\n", index % 31)
    };
    PRELUDE.to_owned() + &(0..count).map(function).collect::<String>()
}

fn many_regions(count: usize) -> String {
    let region = |index| {
        let name = format!("r{index}.");
        format!(
            "  %{name}0 = load volatile i32, ptr %p\n{}  call void @sink(i32 %{name}8, ptr %p)\n  fence seq_cst\n  %a{index} = alloca i8\n",
            chain(&name, 8)
        )
    };
    format!("{PRELUDE}define void @f(ptr %p) {{\n{}  ret void\n}}\n", (0..count).map(region).collect::<String>())
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A function whose `body` defines `count` values, which are all used after it.
fn using_all(name: &str, body: &str, count: usize) -> String {
    let uses = lines(count, |index| format!("call void @sink(i32 %v{index}, ptr %p)"));
    format!("define void @{name}(i32 %x, i1 %c, ptr %p) {{\n{body}end:\n{uses}ret void\n}}\n")
}

fn many_outputs(count: usize) -> String {
    let values = lines(count, |index| format!("%v{index} = add i32 %x, {index}"));
    PRELUDE.to_owned() + &using_all("f", &format!("br label %region\nregion:\n{values}br label %end\n"), count)
}

fn many_phis(count: usize) -> String {
    let phis = lines(count, |index| format!("%u{index} = phi i32 [{index}, %left], [%x, %0], [%v{index}, %region]"));
    let sums = lines(count, |index| format!("%v{index} = add i32 %u{index}, %u{}", (index + 1) % count));
    let start = "br i1 %c, label %left, label %region\nleft:\nbr label %region";
    let body = format!("{start}\nregion:\n{phis}{sums}br i1 %c, label %region, label %end\n");
    [PRELUDE.into(), using_all("f", &body, count), using_all("g", &body, count)].concat()
}

/// A chain of blocks that each use their own field of one struct.
fn many_fields(count: usize) -> String {
    let block = |index| {
        let address = format!("%q{index} = getelementptr %S, ptr %p, i32 0, i32 {index}");
        format!("br label %region{index}\nregion{index}:\n{address}\ncall void @sink(i32 0, ptr %q{index})")
    };
    let (fields, blocks) = (vec!["i32"; count].join(", "), lines(count, block));
    format!("{PRELUDE}%S = type {{ {fields} }}\ndefine void @f(ptr %p) {{\n{blocks}ret void\n}}\n")
}

/// Each shape at a tenth of its size and in full. Equal throughputs mean linear growth.
fn growth(criterion: &mut Criterion) {
    let shapes = [
        ("two long blocks", two_long_blocks as fn(usize) -> String, 20_000),
        ("many functions", many_functions, 50_000),
        ("many regions", many_regions, 50_000),
        ("many outputs", many_outputs, 40_000),
        ("many phis", many_phis, 20_000),
        ("many fields", many_fields, 40_000),
    ];
    for (name, shape, full) in shapes {
        let mut group = criterion.benchmark_group(name);
        for count in [full / 10, full] {
            let text = shape(count);
            group.sample_size(10).throughput(Throughput::Elements(count as u64));
            for policy in [Policy::Size, Policy::Llvm] {
                group.bench_function(BenchmarkId::new(policy.to_string(), count), |it| {
                    it.iter(|| outline(text.as_bytes(), policy))
                });
            }
            if text.contains("%region") {
                group.bench_function(BenchmarkId::new("extract", count), |it| it.iter(|| extract(text.as_bytes())));
            }
        }
    }
}

criterion_group!(benches, module, growth);
criterion_main!(benches);
