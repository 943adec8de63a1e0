//! Block frequencies, against those that LLVM prints.

#![cfg(feature = "cli")]

mod common;

use std::fmt::Write;

use irx_tui::internals::analysis::Frequencies;
use irx_tui::syntax::Document;
use proptest::prelude::*;

use common::{Tool, llvm, random_function};

const CONDITIONS: [&str; 12] = [
    "icmp eq ptr %p, null",
    "icmp ne ptr %p, null",
    "icmp eq i32 %n, 0",
    "icmp slt i32 %n, 1",
    "icmp sgt i32 %n, -1",
    "icmp ult i32 %n, 7",
    "icmp eq i32 %bit, 0",
    "icmp slt i32 %order, 0",
    "fcmp oeq float %x, 1.0",
    "fcmp ueq float %x, 1.0",
    "fcmp uno float %x, 1.0",
    "fcmp olt float %x, 1.0",
];

const DECLARATIONS: &str = r#"
declare void @rare() cold
declare void @exit() noreturn
declare void @throws()
declare i32 @personality(...)
declare i32 @strcmp(ptr, ptr)
!0 = !{!"branch_weights", i32 1, i32 2000}
!1 = !{!"branch_weights", i32 30, i32 7}
!2 = !{!"branch_weights", i32 5, i32 1, i32 90}
"#;

/// A function with a block for each list of random numbers.
fn function(name: usize, blocks: &[[usize; 6]]) -> String {
    let mut text = format!("define void @f{name}(ptr %p, i32 %n, float %x) personality ptr @personality {{\n");
    text += "entry:\n  %bit = and i32 %n, 8\n";
    text += "  %order = call i32 @strcmp(ptr %p, ptr %p)\n  br label %b0\n";
    for (index, &[kind, condition, extra, a, b, c]) in blocks.iter().enumerate() {
        let [a, b, c] = [a, b, c].map(|pick| format!("label %b{}", pick % blocks.len()));
        let (next, call) = ((index + 1) % blocks.len(), if extra % 9 == 0 { "  call void @rare()\n" } else { "" });
        let switch = format!("switch i32 %n, {a} [i32 1, {b} i32 2, {c}]");
        let end = match kind % 16 {
            0 | 1 => "ret void".into(),
            2 => "unreachable".into(),
            3 => "call void @exit()\n  unreachable".into(),
            4 | 5 => format!("br {a}"),
            6 => switch,
            7 => switch + ", !prof !2",
            8 | 9 => format!("br i1 %c{index}, {a}, {b}, !prof !{}", extra % 2),
            10 => format!("invoke void @throws() to {a} unwind label %pad{}", ["", ", !prof !1"][extra % 2]),
            _ => format!("br i1 %c{index}, label %b{next}, {a}"),
        };
        writeln!(text, "b{index}:\n{call}  %c{index} = {}\n  {end}", CONDITIONS[condition % CONDITIONS.len()]).unwrap();
    }
    text + "pad:\n  %caught = landingpad ptr cleanup\n  br label %b0\n}\n"
}

/// A line on each block whose frequency is not LLVM's.
fn disagreements(opt: &Tool, module: &str) -> Vec<String> {
    let printed = opt.run(&["-passes=print<block-freq>", "-disable-output"], module).stderr;
    let printed = String::from_utf8_lossy(&printed);
    let mut theirs = printed.lines().filter_map(|line| line.split_once("float = ")?.1.split(',').next()?.parse().ok());
    let (document, mut found) = (Document::open(module.into()), Vec::new());
    for global in document.definitions() {
        let function = document.function(global).unwrap();
        let frequencies = Frequencies::of(&document, function);
        // LLVM rounds each flow to 31 bits, which shows in the trips of a loop that hardly ever ends.
        let is_extreme = function.blocks().any(|block| frequencies.runs(block) > 1e6);
        for block in function.blocks() {
            let (ours, theirs): (_, f64) = (frequencies.runs(block), theirs.next().expect("opt prints each block"));
            if !is_extreme && (ours - theirs).abs() > 1e-3 * theirs + 1e-6 {
                found.push(format!("{global:?} {}: {ours}, not {theirs}", function.local_text(block)));
            }
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..random_function::config(4) })]

    #[test]
    fn random_functions_have_llvms_frequencies(
        functions in prop::collection::vec(prop::collection::vec(prop::array::uniform6(0..720_usize), 1..12), 100)
    ) {
        let Some(opt) = llvm("opt-22") else { return Ok(()) };
        let module: String = functions.iter().enumerate().map(|(name, blocks)| function(name, blocks)).collect();
        let found = disagreements(&opt, &(module + DECLARATIONS));
        prop_assert!(found.is_empty(), "{found:#?}");
    }
}

#[test]
fn the_graph_shows_frequencies_or_counts_and_cold_blocks() {
    let module = "declare void @rare() cold\ndefine void @f(i1 %c) PROFILE {\nentry:\n  br i1 %c, label %odd, label %end\n\
                  odd:\n  call void @rare()\n  br label %end\nend:\n  ret void\n}\n!0 = !{!\"function_entry_count\", i64 1700}\n";
    let draw = |profile, format| {
        let arguments = ["cfg", "-", "-f", "f", "--frequencies", "--ascii", "--format", format];
        String::from_utf8(common::irx(&arguments, module.replace("PROFILE", profile)).stdout).unwrap()
    };
    common::has_in_order(&draw("", "text"), &["entry", "freq 1", "odd", "cold, freq 0.059", "end", "freq 1"]);
    common::has_in_order(&draw("!prof !0", "dot"), &["count 1700", "cold, count 100", "count 1700"]);
}
