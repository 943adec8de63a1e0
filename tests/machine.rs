//! Assembly with its sizes, and the machine outliner's groups, from the real `llc`.

#![cfg(feature = "cli")]

mod common;

use common::{llvm, packet_for};
use irx_tui::internals::machine::{AsmFunction, AsmLine, Decision, Origin};
use irx_tui::internals::toolchain::{Cancel, Enable, Extent, Influence, Llvm, OutlinerMode, WhyEnabled};
use irx_tui::syntax::Document;

const X86: &str = "x86_64-unknown-linux-gnu";
const AARCH64: &str = "aarch64-unknown-linux-gnu";
const APPLE: &str = "arm64-apple-macosx13.0.0";
const THUMB: &str = "thumbv7m-none-eabi";
const RISCV: &str = "riscv32-unknown-elf";
const WASM: &str = "wasm32-unknown-unknown";

fn assembly(document: &Document, name: &str, extent: Extent) -> (AsmFunction, Vec<Influence>) {
    let function = document.definition_named(name).unwrap();
    let llc = Llvm::default().llc().unwrap();
    let mut assembly = llc.assemble(document, &[function], extent, &Cancel::default()).unwrap();
    (assembly.functions.remove(0).before.unwrap().assembly, assembly.influences)
}

fn texts<'a>(lines: impl IntoIterator<Item = &'a AsmLine>) -> Vec<&'a str> {
    lines.into_iter().map(|line| line.text.as_str()).collect()
}

/// A branch over many calls, a jump table, a constant that needs a pool, inline assembly and a tail call.
fn far_branches(triple: &str) -> Document {
    let calls = "  call void @g(i32 305419896)\n".repeat(60);
    let cases: String = (0..6).map(|n| format!("c{n}:\n  call void @g(i32 {n})\n  br label %end\n")).collect();
    let table: String = (0..6).map(|n| format!(" i32 {n}, label %c{n}")).collect();
    let text = format!(
        "target triple = \"{triple}\"\ndeclare void @g(i32)\ndefine void @f(i32 %n) optsize \"target-features\"=\"{}\" {{\n\
         entry:\n  %skip = icmp eq i32 %n, 0\n  br i1 %skip, label %pick, label %many\nmany:\n{calls}  br label %pick\n\
         pick:\n  call void asm sideeffect \"nop\", \"\"()\n  switch i32 %n, label %end [{table} ]\n{cases}\
         end:\n  tail call void @g(i32 9)\n  ret void\n}}\n",
        if triple == RISCV { "+c" } else { "" }
    );
    Document::open(text.into())
}

#[test]
fn the_lines_add_up_to_the_measured_size_on_every_target() {
    let Some(_) = llvm("llc-22") else { return };
    for triple in [X86, "x86_64-apple-macosx13.0.0", "x86_64-pc-windows-msvc", AARCH64, APPLE, THUMB, RISCV] {
        let document = far_branches(triple);
        let measured = Llvm::default().llc().unwrap().measure(&document, &Cancel::default()).unwrap().functions;
        let (function, _) = assembly(&document, "f", Extent::Slice);
        let measured: Vec<_> = measured.iter().map(|it| (it.symbol.as_str(), it.code)).collect();
        assert_eq!(measured, [("f", function.size.unwrap())], "{triple}");
        assert!(function.instructions().all(|line| line.size.is_some()), "{triple}");
        assert_eq!(function.size, Some(function.lines.iter().filter_map(|line| line.size).sum()), "{triple}");
    }
}

#[test]
fn a_function_with_nothing_before_its_label_has_sizes() {
    let Some(_) = llvm("llc-22") else { return };
    let text = "target triple = \"x86_64-apple-macosx\"\ndefine internal void @f() minsize {\n  ret void\n}\n";
    assert_eq!(assembly(&Document::open(text.into()), "f", Extent::Slice).0.size, Some(1));
}

#[test]
fn a_far_branch_has_its_relaxed_size() {
    let Some(_) = llvm("llc-22") else { return };
    for (triple, mnemonic, size) in [(X86, "je", 6), (X86, "ja", 2), (RISCV, "beqz", 4), (THUMB, "b", 4)] {
        let (function, _) = assembly(&far_branches(triple), "f", Extent::Slice);
        let last = function.instructions().filter(|line| line.parts().0 == mnemonic).last();
        assert_eq!(last.and_then(|line| line.size), Some(size), "{mnemonic} on {triple}");
    }
}

#[test]
fn webassembly_has_the_sizes_of_its_instructions() {
    let Some(_) = llvm("llc-22") else { return };
    let text =
        format!("target triple = \"{WASM}\"\ndefine i32 @f(i32 %n) {{\n  %r = add i32 %n, 300\n  ret i32 %r\n}}\n");
    let (function, _) = assembly(&Document::open(text.into()), "f", Extent::Slice);
    let sizes: Vec<_> = function.instructions().map(|line| (line.parts().0, line.size.unwrap())).collect();
    assert_eq!(sizes, [("local.get", 2), ("i32.const", 3), ("i32.add", 1), ("end_function", 1)]);
    assert_eq!(function.size, Some(7));
}

#[test]
fn a_slice_addresses_globals_as_the_whole_module_does() {
    let Some(_) = llvm("llc-22") else { return };
    for triple in [X86, AARCH64, APPLE] {
        let text = format!(
            "target triple = \"{triple}\"\n@hidden = hidden global ptr @g\n@plain = global ptr @g\n\
             @own = thread_local(initialexec) global ptr @g\ndefine void @g() {{\n  ret void\n}}\n\
             define void @f() {{\n  store ptr @g, ptr @hidden\n  store ptr @g, ptr @plain\n  store ptr @g, ptr @own\n  ret void\n}}\n\
             !llvm.module.flags = !{{!0}}\n!0 = !{{i32 8, !\"PIC Level\", i32 2}}\n"
        );
        let document = Document::open(text.into());
        let [slice, whole] = [Extent::Slice, Extent::Module].map(|extent| assembly(&document, "f", extent).0);
        assert_eq!(texts(slice.instructions()), texts(whole.instructions()), "{triple}");
    }
}

#[test]
fn a_slice_says_what_the_whole_module_may_change() {
    let Some(_) = llvm("llc-22") else { return };
    let document = Document::open(packet_for(AARCH64).into());
    let (slice, influences) = assembly(&document, "put_time", Extent::Slice);
    let (whole, none) = assembly(&document, "put_time", Extent::Module);
    assert_eq!((influences, none), (vec![Influence::MachineOutliner], vec![]));
    assert!(whole.size < slice.size);

    let text = "define internal void @near() noinline {\n  ret void\n}\ndefine void @f() {\n  tail call void @near()\n  ret void\n}\n";
    let document = Document::open(format!("target triple = \"{X86}\"\n{text}").into());
    let [slice, whole] = [Extent::Slice, Extent::Module].map(|extent| assembly(&document, "f", extent));
    assert_eq!((slice.0.size, slice.1, whole.0.size), (Some(5), vec![Influence::NearJump], Some(2)));
}

#[test]
fn a_missed_group_has_the_instructions_that_stand_in_each_of_its_places() {
    let Some(llc) = llvm("llc-22") else { return };
    for triple in [AARCH64, APPLE, THUMB, RISCV, X86] {
        let text = packet_for(triple);
        let run = Llvm::default().llc().unwrap().machine_outliner(
            &Document::open(text.clone().into()),
            Enable::AsByDefault,
            &Cancel::default(),
        );
        let run = run.unwrap();
        assert_eq!(run.not_located, None, "{triple}");
        assert!(triple == APPLE || run.groups.iter().any(|group| !group.is_outlined()), "{triple}");

        let listing =
            llc.output(&["-enable-machine-outliner=never", "-relocation-model=pic", "-asm-verbose=false"], &text);
        let is_code =
            |line: &&str| !line.trim_start().starts_with('.') && (line.starts_with('\t') || line.contains("put_"));
        let code: String = listing.lines().filter(is_code).map(|line| format!("{}\n", line.trim())).collect();
        for group in &run.groups {
            let instructions = texts(group.instructions.as_ref().unwrap());
            for place in &group.occurrences {
                let name = place.function.as_ref().unwrap();
                let body = code.split_once(&format!("{name}:\n")).unwrap().1.split(":\n").next().unwrap();
                assert!(group.is_outlined() || body.contains(&instructions.join("\n")), "{instructions:?} in {body}");
                assert!(!matches!(&place.origin, Some(Origin::Location(it)) if it[0].file != "packet.c"));
            }
            if let (Decision::Missed { not_outlining_cost, .. }, AARCH64) = (&group.decision, triple) {
                assert_eq!(*not_outlining_cost as usize, 4 * instructions.len() * group.occurrences.len());
            }
        }
    }
}

#[test]
fn the_outliner_says_why_it_had_to_be_enabled() {
    let Some(_) = llvm("llc-22") else { return };
    let mode = |text: String, enable| {
        let llc = Llvm::default().llc().unwrap();
        llc.machine_outliner(&Document::open(text.into()), enable, &Cancel::default()).unwrap().mode
    };
    let by_default = |text| mode(text, Enable::AsByDefault);
    assert_eq!(by_default(packet_for(THUMB)), OutlinerMode::Default { minsize: 4 });
    assert_eq!(mode(packet_for(THUMB), Enable::Always), OutlinerMode::Enabled(WhyEnabled::Asked));
    assert_eq!(by_default(packet_for(X86)), OutlinerMode::Enabled(WhyEnabled::OffForTarget));
    assert_eq!(by_default(packet_for(AARCH64).replace("minsize", "")), OutlinerMode::Enabled(WhyEnabled::NoMinsize));
    assert_eq!(by_default(packet_for("armv7a-none-eabi")), OutlinerMode::Enabled(WhyEnabled::NothingByDefault));
    assert_eq!(by_default(packet_for(WASM)), OutlinerMode::Missing);
}
