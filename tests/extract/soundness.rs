//! Where LLVM 22's extractor is wrong, we refuse or do better, and say so.

use irx_tui::extract::{Passing, Reason};
use irx_tui::internals::extract::mend;
use irx_tui::internals::outline::Barrier;

use crate::{attempt, common, extract, has_in_order, select};

const PRELUDE: &str = "
declare void @use(ptr)
declare i32 @peek(ptr) nounwind willreturn memory(read)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
";

/// A module whose `@f` has these blocks, where `START` and `END` mark the life of `%a`.
fn module(body: &str) -> String {
    let body = body.replace("START", "call void @llvm.lifetime.start.p0(ptr %a)\n");
    let body = body.replace("END", "call void @llvm.lifetime.end.p0(ptr %a)\n");
    format!("{PRELUDE}define i32 @f(i1 %c, i32 %n) {{\n{body}\n}}")
}

#[test]
fn an_alloca_that_only_the_region_uses_moves() {
    let outcome = extract(
        &module(
            "entry: %a = alloca i32\n br label %r\n r: START call void @use(ptr %a)\n END br label %x\n x: ret i32 0",
        ),
        "r",
    );
    assert_eq!(outcome.interface.sunk, ["%a"]);
    assert!(!outcome.parent().contains("alloca"));
}

#[test]
fn an_offset_of_zero_that_serves_the_markers_moves_with_its_alloca() {
    let text = "declare void @use([4 x i8]*)
        declare void @llvm.lifetime.start.p0i8(i64, i8*)\ndeclare void @llvm.lifetime.end.p0i8(i64, i8*)
        define void @f(i1 %c) {
        entry: %a = alloca [4 x i8]\n %first = getelementptr inbounds [4 x i8], [4 x i8]* %a, i64 0, i64 0
          call void @llvm.lifetime.start.p0i8(i64 4, i8* %first)\n br i1 %c, label %r, label %x
        r: call void @use([4 x i8]* %a)\n br label %x
        x: call void @llvm.lifetime.end.p0i8(i64 4, i8* %first)\n ret void\n}";
    has_in_order(&extract(text, "r").child(), &["%a = alloca", "%first = getelementptr", "lifetime.start"]);
}

#[test]
fn an_alloca_stays_if_it_carries_a_value_around_a_loop() {
    let text = module(
        "entry: %a = alloca i32\n START br label %r
         r: %old = load i32, ptr %a\n store i32 %n, ptr %a\n br label %again
         again: br i1 %c, label %r, label %x
         x: END ret i32 %old",
    );
    let outcome = extract(&text, "r");
    assert!(outcome.interface.sunk.is_empty() && outcome.llvm_errs().contains("from one call to the next"));
}

#[test]
fn a_life_ends_on_leaving_and_not_on_each_trip() {
    let text = module(
        "entry: %a = alloca i32\n START br label %r\n r: call void @use(ptr %a)\n br i1 %c, label %r, label %x\n x: END ret i32 0",
    );
    let outcome = extract(&text, "r");
    has_in_order(&outcome.child(), &["x.exitStub:", "lifetime.end"]);
    assert!(outcome.llvm_errs().contains("end in the exit stub"));
}

#[test]
fn a_start_that_only_some_paths_run_is_not_hoisted_over_live_contents() {
    let text = module(
        "entry: %a = alloca i32\n START store i32 42, ptr %a\n br label %r
         r: br i1 %c, label %again, label %x
         again: END START store i32 1, ptr %a\n br label %x
         x: %v = load i32, ptr %a\n END ret i32 %v",
    );
    let outcome = extract(&text, "r,again");
    assert!(!outcome.parent().contains("lifetime") && !outcome.child().contains("lifetime"));
    assert!(outcome.llvm_errs().contains("wipes"));
}

#[test]
fn an_alloca_stays_if_a_pointer_to_it_is_read_later() {
    let text = module(
        "entry: %a = alloca [2 x i32]\n START br label %r
         r: %p = getelementptr i32, ptr %a, i64 1\n store i32 %n, ptr %p\n br label %x
         x: %v = call i32 @peek(ptr %p)\n END ret i32 %v",
    );
    let outcome = extract(&text, "r");
    assert!(outcome.interface.sunk.is_empty() && outcome.llvm_errs().contains("dangles"));
}

#[test]
fn an_alloca_of_a_variable_size_stays() {
    let text = module(
        "entry: %a = alloca i8, i32 %n\n br label %r\n r: START call void @use(ptr %a)\n END br label %x\n x: ret i32 0",
    );
    let outcome = extract(&text, "r");
    assert!(outcome.interface.sunk.is_empty() && outcome.llvm_errs().contains("without its size"));
}

#[test]
fn convergence_and_strictness_reach_the_call() {
    let text = "declare void @sync() convergent
        define void @f() strictfp {\nentry: br label %r\nr: call void @sync() strictfp\n br label %x\nx: ret void\n}";
    let outcome = extract(text, "r");
    has_in_order(&outcome.parent(), &["call void @f.r() #1"]);
    has_in_order(&outcome.text(), &["define internal void @f.r() #1", "attributes #1 = { convergent strictfp }"]);
    has_in_order(&outcome.llvm_errs(), &["`convergent`", "`strictfp`"]);
}

#[test]
fn the_entry_block_is_the_header_even_if_it_is_listed_last() {
    let outcome =
        extract(&module("entry: %v = add i32 %n, 7\n br label %r\n r: br label %x\n x: ret i32 %v"), "r,entry");
    assert_eq!(outcome.interface.name, "f.entry.split");
    assert!(outcome.llvm_errs().contains("the wrong code runs first"));
}

#[test]
fn what_cannot_move_is_refused_with_what_llvm_would_do() {
    let declared = "declare token @llvm.call.preallocated.setup(i32)\ndeclare i32 @setjmp(ptr) returns_twice
        declare void @g()\ndeclare i32 @__CxxFrameHandler3(...)\ndeclare void @fail(ptr swifterror)\n";
    let refusal = |body: &str, blocks, passing| {
        let header = "define i32 @f(ptr %p, ptr swifterror %e) gc \"shadow-stack\" personality ptr @__CxxFrameHandler3";
        let refusal = attempt(&format!("{declared}{header} {{\nentry: {body}\n}}"), blocks, passing).err().expect(body);
        assert!(refusal.reason.llvm_errs().is_some(), "{refusal}");
        refusal.reason
    };
    let simple =
        |inst: &str| refusal(&format!("br label %r\nr: {inst}\n br label %x\nx: ret i32 0"), "r", Passing::Aggregate);
    assert_eq!(simple("%j = call i32 @setjmp(ptr %p)"), Reason::ReturnsTwice);
    assert_eq!(simple("%j = call ptr @llvm.returnaddress(i32 0)"), Reason::OwnFrame);
    let root = "%a = alloca ptr\n br label %r\nr: call void @llvm.gcroot(ptr %a, ptr null)\n br label %x\nx: ret i32 0";
    assert_eq!(refusal(root, "r", Passing::Aggregate), Reason::OwnFrame);
    assert_eq!(simple("call void @fail(ptr swifterror %e)"), Reason::SwiftError);
    let whole = |body| refusal(body, "r", Passing::Pointers);
    assert_eq!(whole("br label %r\nr: indirectbr ptr %p, [label %x]\nx: ret i32 0"), Reason::IndirectBranch);
    assert_eq!(
        whole(
            "%t = call token @llvm.experimental.convergence.anchor()\n br label %r
             r: call void @g() convergent [\"convergencectrl\"(token %t)]\n ret i32 0"
        ),
        Reason::CannotCross
    );
    assert_eq!(
        whole("br label %r\nr: %v = callbr i32 asm \"\", \"=r\"() to label %x []\nx: ret i32 %v"),
        Reason::TerminatorOutput
    );
    let returned = "br label %r\nr: %v = callbr i32 asm \"\", \"=r\"() to label %x []\nx: ret i32 %v";
    assert_eq!(refusal(returned, "r,x", Passing::Pointers), Reason::TerminatorOutput);
    assert_eq!(
        whole("br label %r\nr: %v = call i32 (...) @llvm.experimental.deoptimize.i32() [\"deopt\"()]\n ret i32 %v"),
        Reason::Deoptimize
    );
    assert_eq!(whole("ret i32 0\nr: %v = add i32 %v, 1\n br label %r"), Reason::DeadCode);
    let dispatch = "br label %r\nr: invoke void @g() to label %done unwind label %s
        s: %v = phi i32 [ 1, %r ]\n %cs = catchswitch within none [label %h] unwind to caller
        h: %pad = catchpad within %cs []\n catchret from %pad to label %x\nx: ret i32 %v\ndone: ret i32 0";
    assert_eq!(refusal(dispatch, "r,h", Passing::Pointers), Reason::CatchSwitchPhi);
    let escapes = "%a = alloca i8\n call void (...) @llvm.localescape(ptr %a)\n".to_owned()
        + &dispatch.replace("ret i32 %v", "ret i32 0");
    assert_eq!(refusal(&escapes, "r,h", Passing::Pointers), Reason::OwnFrame);
}

#[test]
fn derived_names_stay_within_llvms_limit() {
    let long = "\\01".repeat(1023);
    let text = format!(
        "define i32 @f(i32 %n) {{\nentry: br label %r
         r: %\"{long}a\" = add i32 %n, 1\n %\"{long}b\" = add i32 %n, 2\n br label %x
         x: %sum = add i32 %\"{long}a\", %\"{long}b\"\n ret i32 %sum\n}}"
    );
    let text = extract(&text, "r").text().replace("\\01", "_");
    assert_eq!(text.split(['%', '"', ' ', ',', ')', '\n']).map(str::len).max(), Some(1024));
}

/// Splitting returns and severing phis make values cross that the marked blocks alone would not pass.
#[test]
fn a_type_is_judged_wherever_a_phase_makes_it_cross() {
    let returned = "br label %r\nr: %v = freeze T poison\n ret T %v";
    let exit_phi = "br label %r\nr: br i1 %c, label %x, label %s\ns: br label %x
        x: %v = phi T [ poison, %r ], [ undef, %s ]\n ret T %v";
    let header_phi = "br i1 %c, label %r, label %o\no: br label %r
        r: %v = phi T [ poison, %entry ], [ undef, %o ]\n %w = freeze T %v\n unreachable";
    let (fine, unsized_, unstorable) = (None, Some(Reason::Unsized), Some(Reason::Unstorable));
    for (ty, as_output, as_field) in [
        ("{ <4 x i32>, i64 }", fine, fine),
        ("target(\"spirv.Event\")", fine, fine),
        ("<vscale x 4 x i32>", fine, unsized_),
        ("{ <vscale x 4 x i32>, <vscale x 4 x i32> }", fine, unsized_),
        ("[2 x <vscale x 4 x i32>]", fine, unsized_),
        ("target(\"aarch64.svcount\")", fine, unsized_),
        ("{ <vscale x 4 x i32>, i64 }", unstorable, unsized_),
    ] {
        for (body, blocks, by_pointer) in
            [(returned, "r", as_output), (exit_phi, "r,s", as_output), (header_phi, "r", fine)]
        {
            let text = format!("define T @f(i1 %c) {{\nentry: {body}\n}}").replace('T', ty);
            for (passing, expected) in [(Passing::Pointers, by_pointer), (Passing::Aggregate, as_field)] {
                let outcome = attempt(&text, blocks, passing);
                assert_eq!(outcome.as_ref().err().map(|refusal| refusal.reason), expected, "{passing:?}\n{text}");
                if let (Ok(outcome), Some(opt)) = (outcome, common::llvm("opt-22")) {
                    opt.output(&["-passes=verify", "-disable-output"], outcome.text());
                }
            }
        }
    }
}

/// Each `extract-*` case says in its first lines what to extract, and whether that is refused.
#[test]
fn the_hard_cases_are_refused_or_keep_their_behaviour() {
    let lli = common::llvm("lli-22");
    let mut seen = 0;
    for entry in std::fs::read_dir("tests/cases").unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let [";", "EXTRACT:", function, blocks, ";", "EXPECT:", expected] =
            text.split_whitespace().take(7).collect::<Vec<_>>()[..]
        else {
            continue;
        };
        let done = common::irx(&["extract", "-", "--function", function, "--blocks", blocks], &text);
        assert_eq!(done.status.code(), Some(i32::from(expected == "refused")), "{text}");
        if let Some(lli) = lli.as_ref().filter(|_| done.status.success()) {
            assert_eq!(lli.output(&[], done.stdout), lli.output(&[], &text));
        }
        seen += 1;
    }
    assert_eq!(seen, 9);
}

#[test]
fn a_typed_pad_stays_with_the_type_ids() {
    let text = |clause: &str, id: &str| {
        format!(
            "declare void @g()\ndefine i32 @f() personality ptr @g {{\nentry: br label %r
             r: invoke void @g() to label %x unwind label %pad
             pad: %caught = landingpad {{ ptr, i32 }} {clause}\n br label %x\n x: {id}\n ret i32 0\n}}"
        )
    };
    let reason = |clause, id| attempt(&text(clause, id), "r", Passing::Pointers).err().map(|refusal| refusal.reason);
    let id = "%id = call i32 @llvm.eh.typeid.for.p0(ptr @g)";
    assert_eq!(reason("catch ptr @g", id), Some(Reason::Selector));
    assert_eq!([reason("cleanup", id), reason("catch ptr null", id), reason("catch ptr @g", "")], [None; 3]);
}

#[test]
fn what_would_lose_a_guarantee_is_refused() {
    let reason = |header: &str, above: &str, inst: &str| {
        let text = format!(
            "declare i32 @g()\ndefine {header} {{\nentry: {above}\n br label %r\n r: %v = {inst}\n ret i32 %v\n}}"
        );
        attempt(&text, "r", Passing::Pointers).err().map(|refusal| refusal.reason)
    };
    assert_eq!(reason("tailcc i32 @f()", "", "tail call tailcc i32 @f()"), Some(Reason::MustTail));
    assert_eq!(reason("tailcc i32 @f()", "", "call tailcc i32 @f()"), None);
    assert_eq!(reason("i32 @f() \"aarch64_new_za\"", "", "call i32 @g()"), Some(Reason::Host(Barrier::SetsUpSme)));
    assert_eq!(
        reason("available_externally i32 @f()", "", "call i32 @g()"),
        Some(Reason::Host(Barrier::AvailableExternally))
    );
    assert_eq!(reason("win64cc i32 @f(ptr %list)", "", "va_arg ptr %list, i32"), Some(Reason::VaStart));
    let token = "%t = call token @llvm.experimental.convergence.entry()";
    assert_eq!(reason("i32 @f() convergent", token, "call i32 @g() convergent"), Some(Reason::Convergence));
}

#[test]
fn a_range_leaves_localescape_in_the_entry_block() {
    let text = "define void @f() {\n%a = alloca i32\nstore i32 1, ptr %a\ncall void (...) @llvm.localescape(ptr %a)\nret void\n}";
    let done = common::irx(&["extract", "-", "--lines", "3-3"], text);
    assert!(String::from_utf8_lossy(&done.stderr).contains("must stay at the top") && done.stdout.is_empty());
}

#[test]
fn a_scope_tells_no_accesses_apart_without_its_declaration() {
    let text = |second: &str| {
        module(&format!(
            "entry: br label %top
             top: call void @llvm.experimental.noalias.scope.decl(metadata !0)\n br label %r
             r: %v = load i32, ptr null, !alias.scope !0\n {second}, !noalias !0\n br label %x
             x: ret i32 %v"
        )) + "\n!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}"
    };
    let keeps = |second, blocks| extract(&text(second), blocks).text().contains("!noalias !0");
    let (store, load) = ("store i32 1, ptr null", "%w = load i32, ptr null");
    assert_eq!(
        [keeps(store, "r"), keeps(store, "top"), keeps(store, "top,r"), keeps(load, "r")],
        [false, false, true, true]
    );
    assert!(extract(&text(store), "r").llvm_errs().contains("across a loop's iterations"));
}

#[test]
fn a_pad_stays_with_its_resume() {
    let text = |clause: &str| {
        format!(
            "declare void @g()\ndefine void @f() personality ptr @g {{\nentry: br label %r
             r: invoke void @g() to label %x unwind label %pad
             pad: %caught = landingpad {{ ptr, i32 }} {clause}\n br label %on
             on: resume {{ ptr, i32 }} %caught\n x: ret void\n}}"
        )
    };
    let reason = |clause, blocks| attempt(&text(clause), blocks, Passing::Pointers).err().map(|refusal| refusal.reason);
    assert_eq!(["r", "on"].map(|blocks| reason("cleanup", blocks)), [Some(Reason::PartedResume); 2]);
    assert_eq!([reason("cleanup", "r,on"), reason("cleanup", "x"), reason("catch ptr null", "r")], [None; 3]);
    let (document, f, blocks) = select(&text("cleanup"), "r");
    assert_eq!(mend(&document, f, &blocks, Passing::Pointers), Some(select(&text("cleanup"), "r,pad,on").2));
}

#[test]
fn an_alloca_stays_if_it_is_read_after_an_exit_that_skips_its_end() {
    let text = module(
        "entry: %a = alloca [2 x i32]\n br label %r
         r: START %p = getelementptr inbounds i8, ptr %a, i64 4\n store i32 %n, ptr %p\n br i1 %c, label %ends, label %x
         ends: END ret i32 0
         x: %v = load i32, ptr %p\n ret i32 %v",
    );
    assert!(extract(&text, "r,ends").interface.sunk.is_empty());
}

#[test]
fn a_collector_keeps_sight_of_its_pointers() {
    let text = |last: &str| {
        format!(
            "declare ptr addrspace(1) @new()\ndefine ptr addrspace(1) @f() gc \"statepoint-example\" {{\nentry: br label %r
             r: %object = call ptr addrspace(1) @new()\n ret ptr addrspace(1) {last}\n}}"
        )
    };
    assert!(extract(&text("null"), "r").child().contains("gc \"statepoint-example\""));
    assert_eq!(attempt(&text("%object"), "r", Passing::Pointers).err().unwrap().reason, Reason::Managed);
}

#[test]
fn a_slot_has_markers_unless_a_longjmp_may_follow_and_an_aggregate_only_in_a_coroutine() {
    let has_markers = |attrs: &str, call: &str, passing| {
        let text = format!(
            "declare void @g()\ndefine i32 @f(i32 %n) {attrs} {{\nentry: call void @g() {call}\n br label %r
             r: %v = add i32 %n, 1\n ret i32 %v\n}}"
        );
        attempt(&text, "r", passing).unwrap().parent().contains("lifetime.start")
    };
    assert_eq!(["", "returns_twice"].map(|call| has_markers("", call, Passing::Pointers)), [true, false]);
    assert_eq!(["", "presplitcoroutine"].map(|attrs| has_markers(attrs, "", Passing::Aggregate)), [false, true]);
}

#[test]
fn a_part_of_memset_may_not_become_a_call_of_it() {
    let done = common::irx(
        &["extract", "-", "-f", "memset", "-b", "r"],
        "define void @memset() {\nbr label %r\nr: ret void\n}",
    );
    assert!(String::from_utf8_lossy(&done.stdout).contains("\"no-builtin-memset\""));
}

#[test]
fn the_child_is_not_named_like_an_intrinsic() {
    let done =
        common::irx(&["extract", "-", "-f", "llvm", "-b", "r"], "define void @llvm() {\nbr label %r\nr: ret void\n}");
    assert!(String::from_utf8_lossy(&done.stdout).contains("define internal void @llvm_r()"));
}

#[test]
fn the_child_joins_a_comdat_only_for_what_is_local_to_it() {
    let joins = |linkage: &str| {
        let text = format!(
            "$f = comdat any\n@count = {linkage} global i32 0, comdat($f)
             define linkonce_odr void @f() comdat {{\nentry: br label %r\nr: store i32 1, ptr @count\n ret void\n}}"
        );
        extract(&text, "r").child().contains("comdat($f)")
    };
    assert_eq!([joins("private"), joins("linkonce_odr")], [true, false]);
}

#[test]
fn the_child_may_be_called_although_its_parent_may_not() {
    let text = "define void @f() \"dontcall-error\" \"mine\" {\nentry: br label %r\nr: fence acquire\n ret void\n}";
    assert!(extract(text, "r").text().contains("= { \"mine\" }"));
}

#[test]
fn only_what_is_known_to_be_harmless_is_extracted() {
    let reason = |prelude: &str, header: &str, code: &str| {
        let text = format!("{prelude}\ndefine {header} {{\nentry: br label %r\nr: {code}\n ret void\n}}");
        attempt(&text, "r", Passing::Pointers).err().map(|refusal| refusal.reason)
    };
    let plain = |code| reason("declare void @g()\ndeclare i32 @sigsetjmp(ptr)", "void @f(ptr %p)", code);
    assert_eq!(
        ["call void @llvm.x86.sse2.pause()", "tail call void @g()", "tail call void %p(i8 0)"].map(plain),
        [None; 3]
    );
    assert_eq!(["tail call void @f(ptr %p)", "tail call void %p(ptr %p)"].map(plain), [Some(Reason::TailCall); 2]);
    assert_eq!(plain("%t = call ptr @llvm.wasm.tls.base()"), Some(Reason::UnknownIntrinsic));
    let declared = |attrs| reason(&format!("declare void @llvm.mine() {attrs}"), "void @f()", "call void @llvm.mine()");
    assert_eq!(["", "nounwind"].map(declared), [None, Some(Reason::UnknownIntrinsic)]);
    assert_eq!(plain("%j = call i32 @sigsetjmp(ptr %p)"), Some(Reason::ReturnsTwice));
    assert_eq!(plain("call void @g() [\"deopt\"()]"), Some(Reason::Bundle));
    let size = "%n = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)";
    assert_eq!(plain(size), Some(Reason::Host(Barrier::AwaitsConstants)));
    let inlining = |body| {
        let callee = format!("define void @inlined(i1 %c) alwaysinline {{\n{body}\nl: ret void\n}}");
        reason(&callee, "void @f(i1 %c)", "call void @inlined(i1 %c)")
    };
    let expected = [None, Some(Reason::Host(Barrier::AwaitsConstants))];
    assert_eq!(["br label %l", "br i1 %c, label %l, label %l"].map(inlining), expected);
    assert_eq!(reason("", "ghccc void @f()", ""), Some(Reason::Host(Barrier::Convention)));
    let float = |triple| reason(&format!("target triple = \"{triple}\""), "void @f(double %x)", "%y = fneg double %x");
    assert_eq!(["x86_64", "i386"].map(float), [None, Some(Reason::CannotPass)]);
    let on_bpf = |count| {
        let params: Vec<_> = (0..count).map(|index| format!("i64 %a{index}")).collect();
        let params = params.join(", ");
        reason("target triple = \"bpf\"", &format!("void @f({params})"), &format!("call void null({params})"))
    };
    assert_eq!([5, 6].map(on_bpf), [None, Some(Reason::TooManyArguments)]);
}
