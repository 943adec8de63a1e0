//! Generated programs, outlined with the cost model, compiled for this machine and run.
//!
//! Each is a threaded interpreter whose handlers are near copies. They keep many values of all register classes alive
//! across the code that they share, and jump to each other far more often than the stack has room for calls.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::fmt::Write;

use irx_tui::outline::{Options, Policy};
use irx_tui::trace::Trace;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::random::{Gene, config};
use crate::{common, survey_with};

const TYPES: [&str; 7] = ["i64", "i64", "i32", "i8", "i128", "double", "<4 x i32>"];

/// The cells start as signalling NaNs, which any trip through the x87 stack would change.
const SUPPORT: &str = r#"target triple = "x86_64-unknown-linux-gnu"
@cells = global [32 x i64] [CELLS], align 16
@hash = global i64 0
@fuel = global i64 1000000
@format = constant [5 x i8] c"%lx\0A\00"
declare i32 @printf(ptr, ...)
declare void @llvm.lifetime.start.p0(ptr)
define i64 @twist0(i64 %n) noinline {
  %m = mul i64 %n, 31
  ret i64 %m
}
define i64 @twist1(i64 %n) noinline {
  %m = lshr i64 %n, 3
  ret i64 %m
}
define i32 @main() {
  call void @handler0(ptr @cells, i64 1)
  %hash = load i64, ptr @hash
  call i32 (ptr, ...) @printf(ptr @format, i64 %hash)
  ret i32 0
}
"#;

#[derive(Default)]
struct Handler {
    text: String,
    /// The registers so far, each with its type.
    values: Vec<(&'static str, String)>,
}

impl Handler {
    fn define(&mut self, ty: &'static str, operation: &str) -> String {
        let name = format!("%v{}", self.values.len());
        writeln!(self.text, "{name} = {operation}").unwrap();
        self.values.push((ty, name.clone()));
        name
    }

    fn load(&mut self, ty: &'static str, cell: u8) -> String {
        let address = self.define("ptr", &format!("getelementptr i8, ptr %p, i64 {}", cell % 15 * 16));
        self.define(ty, &format!("load {ty}, ptr {address}, align 16"))
    }

    /// A recent value of type `ty`, or a new one.
    fn pick(&mut self, ty: &'static str, choice: u8) -> String {
        let found = self.values.iter().rev().filter(|value| value.0 == ty).nth(usize::from(choice % 3));
        found.map(|value| value.1.clone()).unwrap_or_else(|| self.load(ty, choice))
    }

    fn add(&mut self, [kind, ty, left, right]: Gene) {
        let ty = TYPES[usize::from(ty) % TYPES.len()];
        let (a, b) = (self.pick(ty, left), self.pick(ty, right));
        let number = u64::from(right % 4) + 3;
        match kind % 16 {
            0..=3 => self.load(ty, left),
            4 if left < 64 => {
                let n = self.pick("i64", left);
                self.define("i64", &format!("call i64 @twist{}(i64 {n})", right % 2))
            }
            5 | 6 => {
                let n = self.pick("i32", left);
                let test = self.define("i1", &format!("icmp ult i32 {n}, {}", number << 28));
                self.define(ty, &format!("select i1 {test}, {ty} {a}, {ty} {b}"))
            }
            _ if ty == "double" => self.define(ty, &format!("fneg double {a}")),
            7..=9 if ty.starts_with('i') => {
                self.define(ty, &format!("{} {ty} {a}, {number}", ["udiv", "shl", "lshr"][usize::from(kind % 3)]))
            }
            _ => self.define(ty, &format!("{} {ty} {a}, {b}", ["add", "xor", "mul"][usize::from(kind % 3)])),
        };
    }

    /// Adds all bits of a value to the hash.
    fn observe(&mut self, ty: &str, value: &str) {
        let bits = match ty {
            "double" => "i64",
            "<4 x i32>" => "i128",
            _ => ty,
        };
        let cast = if bits == "i128" { "bitcast" } else { "zext" };
        let whole = self.define("", &format!("bitcast {ty} {value} to {bits}"));
        let wide = self.define("", &format!("{cast} {bits} {whole} to i128"));
        let old = self.define("", "load i64, ptr @hash");
        let halves = self.define("", &format!("bitcast i128 {wide} to <2 x i64>"));
        let sum = self.define("", &format!("call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> {halves})"));
        let scaled = self.define("", &format!("mul i64 {old}, 1000003"));
        let turned = self.define("", &format!("call i64 @llvm.fshl.i64(i64 {scaled}, i64 {scaled}, i64 23)"));
        let new = self.define("", &format!("add i64 {turned}, {sum}"));
        writeln!(self.text, "store i64 {new}, ptr @hash").unwrap();
    }

    /// Nothing is shared across this.
    fn fence(&mut self) {
        self.text += "call void asm sideeffect \"\", \"\"()\n";
    }

    fn function(number: usize, count: usize, genes: &[Gene], [live, outputs, ending, _]: Gene) -> String {
        let mut handler = Self { values: vec![("i64", "%n".into())], ..Self::default() };
        let before: Vec<_> = (0..live % 6 + 6).map(|cell| handler.load("i64", cell)).collect();
        handler.fence();
        genes.iter().for_each(|&gene| handler.add(gene));
        handler.fence();
        let results = handler.values.iter().rev().filter(|value| TYPES.contains(&value.0));
        let results: Vec<_> = results.take(usize::from(outputs % 4) + 1).cloned().collect();
        for (ty, value) in results.into_iter().chain(before.into_iter().map(|value| ("i64", value))) {
            handler.observe(ty, &value);
            handler.fence();
        }
        let (body, next) = (handler.text, (number + 1) % count);
        let last = ["", "store volatile i64 0, ptr @fuel", "fence seq_cst"][usize::from(ending % 3)];
        format!(
            "define void @handler{number}(ptr %p, i64 %n) noinline nounwind {{\n{body}
             %fuel = load i64, ptr @fuel\n %less = add i64 %fuel, -1\n store i64 %less, ptr @fuel
             %hash = load i64, ptr @hash\n %high = lshr i64 %hash, 29\n %mixed = xor i64 %hash, %high
             %word = mul i64 %mixed, 81985529216486895\n %done = icmp eq i64 %less, 0
             br i1 %done, label %stop, label %on
             on: tail call void @handler{next}(ptr %p, i64 %word)\n br label %end
             stop: {last}\n br label %end
             end: ret void\n}}\n"
        )
    }
}

/// Programs in which most values have the type with the index `main_type`.
fn programs(main_type: u8) -> impl Strategy<Value = String> {
    let change = prop::option::of((any::<prop::sample::Index>(), 0..4_usize, any::<u8>()));
    let handlers = prop::collection::vec((change, any::<Gene>()), 6..12);
    (prop::collection::vec(any::<Gene>(), 6..24), handlers).prop_map(move |(mut genes, handlers)| {
        genes.iter_mut().filter(|gene| gene[1] > 48).for_each(|gene| gene[1] = main_type);
        let cells: Vec<_> = (1..=32_i64).map(|n| format!("i64 {}", 0x7ff0_0000_0000_0000 + n * 0x1234_5677)).collect();
        let mut text = SUPPORT.replace("CELLS", &cells.join(", "));
        for (number, (change, frame)) in handlers.iter().enumerate() {
            let mut genes = genes.clone();
            change.iter().for_each(|(gene, field, value)| gene.get_mut(&mut genes)[*field] = *value);
            text += &Handler::function(number, handlers.len(), &genes, *frame);
        }
        text
    })
}

/// What the program prints. It must build and succeed.
fn run(clang: &common::Tool, flags: &[&str], module: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    clang.output(&[&["-w", "-x", "ir", "-", "-o", program.to_str().unwrap()], flags].concat(), module);
    let done = common::Tool(program).run(&[], "");
    assert!(done.status.success() && !done.stdout.is_empty(), "{} with {flags:?}:\n{module}", done.status);
    done.stdout
}

#[test]
fn costed_results_run_as_their_inputs_do() {
    let Some(clang) = common::llvm("clang-22") else { return };
    let (back_end_alone, optimised) = (["-O2", "-Xclang", "-disable-llvm-passes"], ["-O2"]);
    let (mut runner, mut results) = (TestRunner::new(config()), String::new());
    for main_type in (0..TYPES.len() as u8).cycle().take(config().cases as usize / 18) {
        let program = programs(main_type).new_tree(&mut runner).unwrap().current();
        let expected = run(&clang, &back_end_alone, &program);
        let outlined = |policy| {
            let result = survey_with(&program, &Options { policy, ..Options::default() }).outline(&mut Trace::off());
            String::from_utf8(result.unwrap().to_bytes()).unwrap()
        };
        let [size, llvm] = [Policy::Size, Policy::Llvm].map(outlined);
        for (result, flags) in [(&size, &back_end_alone[..]), (&size, &optimised), (&llvm, &back_end_alone)] {
            assert!(result.contains("@outlined_ir_func_"), "nothing was outlined:\n{program}");
            assert_eq!(run(&clang, flags, result), expected, "with {flags:?}:\n{result}");
        }
        results += &size;
    }
    for wanted in ["internal preserve_mostcc", "internal fastcc {", "double }"] {
        assert!(results.contains(wanted), "no result has `{wanted}`");
    }
}
