//! Each kind of mistake that `check` finds, and the valid IR that is nearest to it. LLVM confirms both.

mod common;

use irx_tui::analysis::verify_module;
use irx_tui::syntax::Document;

/// Each error as `LINE: MESSAGE`.
fn errors(module: &str) -> Vec<String> {
    let document = Document::open(module.into());
    let line = |offset| document.line_column(offset).0;
    verify_module(&document).iter().map(|error| format!("{}: {}", line(error.span.start), error.message)).collect()
}

fn llvm_accepts(opt: &str, module: &str) -> Option<bool> {
    let done = common::llvm(opt)?.run(&["-passes=verify", "-disable-output"], module);
    Some(done.status.success() && !String::from_utf8_lossy(&done.stderr).contains("invalid debug info"))
}

/// A module whose second line is the one on trial.
struct Frame {
    before: &'static str,
    after: &'static str,
    opt: &'static str,
}

impl Frame {
    fn around(&self, line: &str) -> String {
        format!("{}\n{line}\n{}", self.before, self.after)
    }

    #[track_caller]
    fn refuses(&self, cases: &[(&str, &str)]) {
        for (line, said) in cases {
            let module = self.around(line);
            let errors = errors(&module);
            assert!(errors.iter().any(|error| error.starts_with("2: ") && error.contains(said)), "{line}: {errors:?}");
            assert_ne!(llvm_accepts(self.opt, &module), Some(true), "LLVM accepts {line}");
        }
    }

    #[track_caller]
    fn accepts(&self, lines: &[&str]) {
        for line in lines {
            let module = self.around(line);
            assert_eq!(errors(&module), [""; 0], "{line}");
            assert_ne!(llvm_accepts(self.opt, &module), Some(false), "LLVM refuses {line}");
        }
    }
}

const BODY: Frame = Frame {
    before: "%Opaque = type opaque \
        %Holder = type { i8, [2 x %Opaque] } \
        %Pair = type { i32, %Inner } \
        %Inner = type { ptr } \
        define void @f(ptr %p, i32 %n, float %x, <2 x i32> %v) {",
    after: "ret void
        }
        @near = global i32 0
        @far = addrspace(1) global i32 0
        @alias = alias i32, ptr addrspace(1) @far
        declare void @remote() addrspace(2)
        declare void @callee(ptr, i32, float, <2 x i32>)
        declare i32 @llvm.smax.i32(i32, i32)
        !0 = !{i32 0, i32 5}",
    opt: "opt-22",
};

const TYPED_BODY: Frame = Frame {
    before: "define void @f(i8* %p) {",
    after: "ret void
        }
        @text = constant [2 x i8] c\"a\\00\"
        declare i32 @print(i8*, ...)",
    opt: "opt-14",
};

const ITEM: Frame = Frame { before: "%Opaque = type opaque", after: "@far = addrspace(1) global i32 0", opt: "opt-22" };

#[test]
fn a_global_is_used_with_its_own_type() {
    BODY.refuses(&[
        ("store i8 0, ptr @far", "@far has type ptr addrspace(1), but is used as ptr"),
        ("store i8 0, ptr @alias", "@alias has type ptr addrspace(1)"),
        ("store i64 ptrtoint (ptr addrspace(1) @near to i64), ptr %p", "@near has type ptr,"),
        ("call void @remote()", "@remote has type ptr addrspace(2)"),
        ("store ptr @llvm.smax.i32, ptr %p", "an intrinsic has no address"),
    ]);
    BODY.accepts(&["store i8 0, ptr addrspace(1) @alias", "call addrspace(2) void @remote()", "call i8 @callee()"]);
    ITEM.refuses(&[("@table = global [1 x ptr] [ptr @far]", "@far has type ptr addrspace(1)")]);
    TYPED_BODY.refuses(&[
        ("store i8 0, i8* @text", "@text has type [2 x i8]*, but is used as i8*"),
        ("call i32 @print(i8* %p)", "@print has type i32 (i8*, ...)*"),
        ("%a = load i16, i16* getelementptr ([2 x i8], [2 x i8]* @text, i32 0, i32 1)", "not a constant of type i16*"),
        ("call void bitcast (i32 (i8*, ...)* @print to i8 ()*)()", "cannot be called as void ()*"),
        ("%a = alloca void*", "void cannot be pointed to"),
        ("%a = fadd float 0.1, 1.0", "not a constant of type float"),
    ]);
    TYPED_BODY.accepts(&[
        "call i32 (i8*, ...) @print(i8* getelementptr ([2 x i8], [2 x i8]* @text, i32 0, i32 1))",
        "call void bitcast (i32 (i8*, ...)* @print to void ()*)()",
    ]);
}

#[test]
fn a_file_that_spells_no_pointer_may_call_with_another_type() {
    ITEM.accepts(&["declare void @g(...) define void @f() { call void @g(i8 1) ret void }"]);
}

#[test]
fn a_block_address_names_a_block() {
    ITEM.refuses(&[
        ("@a = global ptr blockaddress(@far, %b)", "a function with a body"),
        ("@a = global ptr blockaddress(@g, %c)\ndefine void @g() { b: ret void }", "a block of its function"),
        ("define i64 @g() { b: ret i64 ptrtoint (ptr blockaddress(@g, %b) to i64) }", "other than the entry"),
    ]);
    ITEM.accepts(&["@a = global ptr blockaddress(@g, %b)\ndefine void @g() { br label %b b: ret void }"]);
}

#[test]
fn a_constant_fits_its_type() {
    BODY.refuses(&[
        ("%a = add i32 %n, null", "not a constant of type i32"),
        ("%a = add i32 %n, true", "not a constant of type i32"),
        ("store ptr none, ptr %p", "not a constant of type ptr"),
        ("store <1 x i8> [i8 1], ptr %p", "not a constant of type <1 x i8>"),
        ("store [1 x i8] {i8 1}, ptr %p", "not a constant of type [1 x i8]"),
        ("store <2 x i8> splat (i32 1), ptr %p", "not a constant of type <2 x i8>"),
        ("store float 0xH3C00, ptr %p", "not a constant of type float"),
        ("store half 0x3FF0000000000001, ptr %p", "not a constant of type half"),
        ("store float 1.0e40, ptr %p", "not a constant of type float"),
        ("store i32 ptrtoint (ptr @near to i64), ptr %p", "not a constant of type i32"),
        ("store ptr inttoptr (float 1.0 to ptr), ptr %p", "do not fit"),
        ("store i8 add (i8 1, i16 1), ptr %p", "do not fit"),
        ("store ptr getelementptr (%Pair, ptr @near, i32 0, i32 2), ptr %p", "do not fit"),
        ("switch i32 %n, label %next [i32 undef, label %next] next:", "a case must be a number"),
    ]);
}

#[test]
fn a_type_stands_only_where_it_may() {
    ITEM.refuses(&[
        ("%T = type { void }", "void cannot be a member"),
        ("%T = type { <2 x {}> }", "cannot be an element of a vector"),
        ("%T = type { <0 x i8> }", "at least one element"),
        ("declare void @g(void)", "void cannot be a parameter"),
        ("declare label @g()", "label cannot be returned"),
        ("declare void @g(ptr*)", "ptr takes no `*`"),
        ("@g = external global void ()", "cannot be the type of a variable"),
    ]);
}

#[test]
fn what_is_in_memory_has_a_size() {
    BODY.refuses(&[
        ("%a = alloca %Holder", "%Holder has no size"),
        ("%a = alloca void", "void has no size"),
        ("%a = load %Opaque, ptr %p", "%Opaque has no size"),
        ("%a = getelementptr [1 x %Holder], ptr %p, i32 1", "has no size"),
        ("%a = alloca i8, float %x", "the count must be an integer"),
    ]);
    BODY.accepts(&["%a = alloca [2 x %Pair], i32 %n"]);
    assert_eq!(
        errors("%A = type { %B }\n%B = type { %A }\ndefine void @f() { alloca %A ret void }"),
        ["3: %A has no size"]
    );
}

#[test]
fn a_type_that_a_fragment_lacks_has_no_other_fault() {
    let fragment = BODY.around("%a = alloca %Lacking  %b = getelementptr %Lacking, ptr %a, i64 0, i32 3");
    assert_eq!(errors(&fragment), ["2: the type %Lacking is not defined"]);
}

#[test]
fn an_index_picks_a_member() {
    BODY.refuses(&[
        ("%a = getelementptr %Pair, ptr %p, i64 0, i64 1", "must be a constant i32"),
        ("%a = getelementptr %Pair, ptr %p, i64 0, i32 %n", "must be a constant i32"),
        ("%a = getelementptr %Pair, ptr %p, i64 0, <2 x i32> <i32 0, i32 1>", "must be a constant i32"),
        ("%a = getelementptr [2 x i8], ptr %p, <2 x i32> %v, <4 x i32> poison", "another length"),
        ("%a = extractvalue [2 x i8] poison, 2", "no such member"),
        ("%a = extractvalue <2 x i32> %v, 0", "no such member"),
        ("%a = extractelement i32 %n, i32 0", "needs a vector"),
        ("%a = insertelement <2 x i32> %v, i32 0, float %x", "an index must be an integer"),
        ("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v", "must be a constant vector of i32"),
        ("%a = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>", "picks a lane"),
        ("%a = select <4 x i1> poison, <2 x i32> %v, <2 x i32> %v", "must be <2 x i1>"),
        ("%a = bitcast <2 x ptr> poison to ptr", "cannot turn"),
    ]);
    BODY.accepts(&[
        "%a = getelementptr %Pair, ptr %p, <2 x i32> %v, <2 x i32> <i32 1, i32 1>, i32 0",
        "%a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 3, i32 poison>",
        "%a = bitcast <1 x ptr> poison to ptr",
        "%a = getelementptr %Pair, ptr %p, i64 0, i32 add (i32 0, i32 1)",
    ]);
}

#[test]
fn an_atomic_operation_works_on_whole_words() {
    BODY.refuses(&[
        ("%a = load atomic i24, ptr %p acquire, align 4", "a power of two"),
        ("%a = atomicrmw or ptr %p, i1 true monotonic", "a byte at least"),
        ("store atomic {i32} poison, ptr %p release, align 4", "cannot work on { i32 }"),
        ("%a = atomicrmw add ptr %p, float %x monotonic", "cannot work on float"),
        ("%a = atomicrmw fadd ptr %p, i32 %n monotonic", "cannot work on i32"),
        ("%a = atomicrmw mul ptr %p, i32 %n monotonic", "expected an atomic operation"),
        ("%a = cmpxchg ptr %p, float %x, float %x acquire acquire", "cannot work on float"),
    ]);
    BODY.accepts(&["%a = atomicrmw xchg ptr %p, ptr %p acquire", "%a = atomicrmw usub_sat ptr %p, i8 1 acquire"]);
}

#[test]
fn a_musttail_call_can_be_a_jump() {
    BODY.refuses(&[
        ("musttail call void @callee(ptr %p, i32 %n, float %x, <2 x i32> %v) fence acquire", "right before a ret"),
        ("musttail call void @callee(ptr %p)", "parameter types"),
        ("%a = musttail call i8 @callee(ptr %p, i32 %n, float %x, <2 x i32> %v)", "result type"),
        ("musttail call fastcc void @callee(ptr %p, i32 %n, float %x, <2 x i32> %v)", "calling convention"),
        ("musttail call void @callee(ptr %p, i32 inreg %n, float %x, <2 x i32> %v)", "`inreg`"),
    ]);
    BODY.accepts(&["musttail call void @callee(ptr %p, i32 0, float %x, <2 x i32> %v)"]);
    ITEM.refuses(&[("define i8 @g() { %a = musttail call i8 @g() ret i8 0 }", "must be returned")]);
    ITEM.accepts(&["define tailcc void @g(ptr %p) { musttail call tailcc void %p() ret void }"]);
}

#[test]
fn pads_fit_together() {
    const PAD: Frame = Frame {
        before: "define void @f() personality ptr @f { invoke void @f() to label %done unwind label %pad pad:",
        after: "done: ret void }",
        opt: "opt-22",
    };
    BODY.refuses(&[("resume i8 0 next:", "needs a personality")]);
    PAD.refuses(&[
        ("%a = landingpad i8 unreachable", "needs `cleanup` or a clause"),
        ("%a = landingpad i8 filter ptr null unreachable", "`filter` an array"),
        (
            "%a = landingpad i8 cleanup invoke void @f() to label %pad unwind label %pad",
            "both the normal and the unwind",
        ),
        ("%a = landingpad i8 cleanup resume i32 0", "the same type"),
        ("%a = cleanuppad within none [] catchret from %a to label %done", "from a catchpad"),
        ("%a = catchpad within none [] unreachable", "within a catchswitch"),
        (
            "%a = catchswitch within none [label %h] unwind to caller h: cleanuppad within none [] unreachable",
            "is a handler",
        ),
    ]);
    PAD.accepts(&[
        "%a = landingpad i8 catch ptr null filter [0 x ptr] zeroinitializer resume i8 %a",
        "%a = catchswitch within none [label %h] unwind to caller h: %b = catchpad within %a [] catchret from %b to label %done",
    ]);
}

#[test]
fn an_intrinsic_has_its_signature() {
    BODY.refuses(&[
        ("%a = call i64 @llvm.smax.i32(i64 1, i64 2)", "declared as i32 (i32, i32), but is called as i64 (i64, i64)"),
        ("%a = call i32 @llvm.umin.i32(i32 1, i64 2)", "but is T0 (T0, T0), where T0 is anyint"),
        ("%a = call i32 @llvm.sqrt.i32(i32 1)", "anyfloat"),
        ("%a = call i32 @llvm.sadd.with.overflow.i32(i32 1, i32 2)", "but is { T0, mask of T0 }"),
        ("%a = call i8 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)", "element of T1"),
        ("call void @llvm.assume(i32 %n)", "but is void (i1)"),
        ("%a = call i32 @llvm.x86.sse.movmsk.ps(<2 x i32> %v)", "but is i32 (v4f32)"),
        ("%a = call i32 @llvm.abs.i32(i32 %n, i1 undef)", "argument 2 is an immarg"),
        ("call void @llvm.lifetime.start.p0(ptr %p)", "argument 1 must be an alloca"),
        ("call void @llvm.stackprotector(ptr %p, ptr %p)", "argument 2 must be an alloca"),
    ]);
    ITEM.refuses(&[("define void @llvm.trap() { ret void }", "cannot have a body")]);
}

#[test]
fn old_and_unknown_intrinsics_are_accepted() {
    for (declaration, call) in [
        ("void @llvm.lifetime.end.p0(i64, ptr)", "void @llvm.lifetime.end.p0(i64 4, ptr null)"),
        ("i8 @llvm.ctlz.i8(i8)", "i8 @llvm.ctlz.i8(i8 1)"),
        ("i1 @llvm.coro.end(ptr, i1)", "i1 @llvm.coro.end(ptr null, i1 false)"),
        ("void @llvm.memset.p0.i8(ptr, i8, i8, i32, i1)", "void @llvm.memset.p0.i8(ptr null, i8 0, i8 1, i32 1, i1 0)"),
        ("void @llvm.yet.unknown.i8(i8)", "void @llvm.yet.unknown.i8(i8 1)"),
    ] {
        ITEM.accepts(&[&format!("declare {declaration} define void @f() {{ call {call} ret void }}")]);
    }
}

#[test]
fn attributes_and_metadata_fit_their_values() {
    BODY.refuses(&[
        ("call void %p(i32 nonnull %n)", "`nonnull` does not go with i32"),
        ("call void %p(ptr zeroext %p)", "`zeroext` does not go with ptr"),
        ("call void (...) %p(i8 range(i32 0, 2) 1)", "does not go with i8"),
        ("call noundef void %p()", "does not go with void"),
        ("call void %p(ptr byval(%Opaque) %p)", "does not go with ptr"),
        ("call void %p(i32 returned %n)", "the type of the result"),
        ("call void %p(ptr swifterror %p)", "must be a `swifterror` alloca"),
        ("%a = alloca swifterror ptr  call void %p(ptr %a)", "passed as `swifterror`"),
        ("call void asm volatile \"\", \"\"()", "expected a string"),
        ("call void %p(token none)", "only an intrinsic"),
        ("call void asm \"\", \"r,r\"(i32 %n)", "are 0 and 2, but the call's are 0 and 1"),
        ("%a = load i8, ptr %p, !range !0", "pairs of i8"),
        ("%a = load i8, ptr %p, !nonnull !{}", "only for pointers"),
        ("br i1 true, label %next, label %next, !prof !{!\"branch_weights\", i32 1} next:", "2, not 1"),
    ]);
    BODY.accepts(&[
        "%a = load <2 x i32>, ptr %p, !range !0",
        "%a = call i32 asm \"\", \"=r,=*m,r,~{memory}\"(ptr elementtype(i8) %p, i32 %n)",
    ]);
    ITEM.refuses(&[
        ("declare void @g(float align 4)", "`align 4` does not go with float"),
        ("declare internal void @g()", "without a body cannot be `internal`"),
        ("define void @g() noinline alwaysinline { ret void }", "cannot be both"),
        ("define void @g() comdat { ret void }", "the comdat $g is not defined"),
    ]);
}

const DEBUG_INFO: Frame = Frame {
    before: "define void @g() !dbg !4 { ret void } declare void @external() define void @f() !dbg !3 {",
    after: r#"ret void
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
        !1 = !DIFile(filename: "a.c", directory: "/")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !4 = distinct !DISubprogram(name: "g", file: !1, unit: !0, spFlags: DISPFlagDefinition)
        !5 = distinct !DILexicalBlock(scope: !4, file: !1)
        !10 = !DILocation(line: 1, scope: !3)
        !11 = !DILocation(line: 2, scope: !5)
        !12 = !DILocation(inlinedAt: !10, scope: !5)
        !13 = !DILocation(scope: !3, inlinedAt: !11)
        !14 = !DILocation(scope: !4, inlinedAt: !DILocation(scope: !3))
        !15 = !DILocation(scope: !1)
        !20 = !DILocalVariable(name: "scope: !3)", scope: !4)"#,
    opt: "opt-22",
};

#[test]
fn a_location_is_in_its_own_function() {
    DEBUG_INFO.refuses(&[
        ("call void @g()", "needs a !dbg location"),
        ("fence acquire, !dbg !11", "the subprogram of another function"),
        ("fence acquire, !dbg !13", "the subprogram of another function"),
        ("fence acquire, !dbg !3", "must be a DILocation"),
        ("fence acquire, !dbg !15", "must be a DISubprogram or a DILexicalBlock"),
        ("#dbg_value(i8 0, !20, !DIExpression(), !10)", "in another subprogram than its location"),
        ("#dbg_value(i8 0, !1, !DIExpression(), !10)", "must name a DILocalVariable"),
        ("ret void } define void @h() !dbg !3 {", "an earlier function has this !dbg"),
        ("ret void } define void @h() !dbg !1 {", "must be a distinct DISubprogram"),
    ]);
    DEBUG_INFO.accepts(&[
        "call void @external()",
        "call void @g(), !dbg !12",
        "call void @g(), !dbg !14",
        "#dbg_value(i8 0, !20, !DIExpression(), !12)",
    ]);
}

#[test]
fn debug_info_that_llvm_drops_unseen_is_not_judged() {
    let module = DEBUG_INFO.around("call void @g()").replace("Debug Info Version", "Other");
    assert_eq!(errors(&module), [""; 0]);
    assert_ne!(llvm_accepts("opt-22", &module), Some(false));
}
