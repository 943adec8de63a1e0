//! The syntax of LLVM 23, tight spacing, and text that is almost IR.

mod common;

use irx_tui::analysis::verify_module;
use irx_tui::internals::ir::ConstKind;
use irx_tui::ir::Function;
use irx_tui::syntax::Document;

fn function(body: &str) -> String {
    format!("define void @f(ptr %p, i32 %n) {{\n  {body}\n  ret void\n}}\n")
}

/// A module that must be valid, with each function printed afresh.
#[track_caller]
fn reprinted(module: &str) -> String {
    let mut document = Document::open(module.into());
    assert_eq!(verify_module(&document), [], "{module}");
    for global in document.definitions().collect::<Vec<_>>() {
        let function = document.take_function(global);
        document.set_function(global, function);
    }
    String::from_utf8(document.to_bytes()).unwrap()
}

/// A function that stores each of these typed constants.
fn storing(constants: &[&str]) -> Function {
    let body: String = constants.iter().map(|constant| format!("store {constant}, ptr %p\n")).collect();
    let document = Document::open(function(&body).into());
    Function::clone(document.function(document.definitions().next().unwrap()).unwrap())
}

#[test]
fn a_float_has_the_bits_that_llvm_gives_it_and_is_written_back_as_it_was() {
    for (constant, bits) in [
        ("float 1.000000e-01", 0x3DCC_CCCD),
        ("float 0x3FB99999A0000000", 0x3DCC_CCCD),
        ("float f0x40490FDB", 0x4049_0FDB),
        ("float 9.999940e-41", 0x0001_16C2),
        ("float -inf", 0xFF80_0000),
        ("float +qnan", 0x7FC0_0000),
        ("float -nan(0x123)", 0xFFC0_0123),
        ("float +snan(0x1)", 0x7F80_0001),
        ("float 0x7FF0000020000000", 0x7F80_0001),
        ("double -0.000000e+00", 1 << 63),
        ("double f0x3FD3333333333334", 0x3FD3_3333_3333_3334),
        ("half 1.000000e+00", 0x3C00),
        ("half 0xH3C00", 0x3C00),
        ("bfloat 1.007810e+00", 0x3F81),
        ("x86_fp80 1.500000e+00", 0x3FFF_C000 << 48),
        ("x86_fp80 0xK3FFF8000000000000001", 0x3FFF_8000 << 48 | 1),
        ("fp128 0xL00000000000000013FFF000000000000", 0x3FFF << 112 | 1),
        ("fp128 f0x3FFF0000000000000000000000000001", 0x3FFF << 112 | 1),
        ("ppc_fp128 1.500000e+00", 0x3FF8 << 48),
        ("ppc_fp128 +snan(0x5)", 0x7FF0 << 48 | 5),
    ] {
        let stores = storing(&[constant]);
        let stored = stores[stores.all_insts().next().unwrap()].operands[0].constant().unwrap();
        let kind = &stores.pool()[stored].kind;
        assert!(matches!(kind, ConstKind::Float(literal) if literal.bits == bits), "{constant}: {kind:x?}");
        let module = function(&format!("store {constant}, ptr %p"));
        assert_eq!(reprinted(&module), module);
    }
}

#[test]
fn two_spellings_are_one_constant_only_if_their_bits_are_equal() {
    for (spellings, is_one) in [
        (["float 0.1", "float f0x3DCCCCCD"], true),
        (["float 0x1.8p+3", "float 12.0"], true),
        (["double +inf", "double f0x7FF0000000000000"], true),
        (["float 0.1", "float f0x3DCCCCCC"], false),
        (["float 0.0", "float -0.0"], false),
        (["float +nan(0x1)", "float +snan(0x1)"], false),
        (["float +qnan", "float -qnan"], false),
        // The decimal lies just above a tie, on which it would land as a `double`.
        (["float 1.00000005960464477539062500001", "float 1.0"], false),
    ] {
        let stores = storing(&spellings);
        let stored: Vec<_> = stores.all_insts().take(2).map(|store| stores[store].operands[0]).collect();
        assert_eq!(stored[0] == stored[1], is_one, "{spellings:?}");
    }
}

#[test]
fn a_float_that_llvm_23_refuses_is_an_error() {
    for constant in ["float f0x3C00", "float 1.0e-50", "float inf", "float +snan", "float 0x1.8", "i32 +inf"] {
        let document = Document::open(function(&format!("store {constant}, ptr %p")).into());
        assert_eq!(verify_module(&document).len(), 1, "{constant}");
    }
}

#[test]
fn the_rest_of_llvm_23_is_written_back_as_it_was() {
    let module = r#"module asm(target_features: "+sse")
    "one"
    "two"
@bytes = global [2 x b8] c"ab"
define b64 @f(ptr %p, i32 %n) #0 section "s" align 4 prefalign(16) {
  %a = sitofp nsz i32 %n to float
  %b = uitofp fast nneg i32 %n to float
  %c = atomicrmw volatile elementwise fminimumnum ptr %p, <2 x float> splat (float +inf) acquire, align 8
  store atomic b8 -1, ptr %p release, align 1
  call void %p(ptr dead_on_return(4) %p, <2 x ptr> splat (ptr null))
  %d = bitcast ptr %p to b64
  ret b64 %d
}
attributes #0 = { flatten noipa denormal_fpenv(preservesign|ieee, float: dynamic) }
"#;
    assert_eq!(reprinted(module), module);
}

#[test]
fn a_byte_is_no_integer() {
    let faults = verify_module(&Document::open(function("%a = add b8 1, 2").into()));
    assert_eq!(faults[0].message, "this needs integer operands");
}

#[test]
fn llvm_23_survives_extraction_and_outlining() {
    let twin = |name, constant| {
        format!(
            "define void @{name}(ptr %p, i32 %n) {{\nentry:\n  br label %work\nwork:\n  %a = sitofp fast i32 %n to float\n  \
             %b = fmul float %a, 1.000000e-01\n  %c = fadd float %b, {constant}\n  %d = bitcast float %c to b32\n  \
             store b32 %d, ptr %p\n  br label %done\ndone:\n  ret void\n}}\n"
        )
    };
    let module = twin("f", "+nan(0x1)") + &twin("g", "+nan(0x2)");
    let counts = |command: &[&str]| {
        let result = String::from_utf8(common::irx(command, &module).stdout).unwrap();
        ["define ", "sitofp fast", "1.000000e-01", "+nan(0x1)", "+nan(0x2)", "store b32"]
            .map(|it| result.matches(it).count())
    };
    assert_eq!(counts(&["extract", "-", "--function=f", "--blocks=work"]), [3, 2, 2, 1, 1, 2]);
    assert_eq!(counts(&["outline", "-", "--no-cost"]), [3, 1, 1, 1, 1, 1]);
}

#[test]
fn tokens_need_no_space_where_llvm_needs_none() {
    for (tight, spaced) in [
        ("store i64-1, ptr %p", "store i64 -1, ptr %p"),
        ("store float-1.5,ptr%p", "store float -1.500000e+00, ptr %p"),
        ("store i1true, ptr %p", "store i1 true, ptr %p"),
        ("%1=add i8 1,2 %2=zext i8%1to i32", "%1 = add i8 1, 2\n  %2 = zext i8 %1 to i32"),
        (
            "br label %i64-1.x i64-1.x:",
            "br label %i64-1.x\n\ni64-1.x:                                          ; preds = %0",
        ),
    ] {
        assert_eq!(reprinted(&function(tight)), function(spaced));
        common::llvm("opt-22").inspect(|opt| _ = opt.output(&["-S"], function(tight)));
    }
}

#[test]
fn a_bare_banner_becomes_a_comment() {
    let dump = |name| {
        format!("*** IR Dump After SROAPass on {name} ***\ndefine void @{name}() {{\n br label %b\nb:\n ret void\n}}\n")
    };
    let done = common::irx(&["extract", "-", "--function=f", "--blocks=b"], dump("f") + "; " + &dump("g") + &dump("h"));
    let result = String::from_utf8(done.stdout).unwrap();
    let banners: Vec<_> = result.lines().filter(|line| line.contains("IR Dump")).collect();
    assert_eq!(banners, ["f", "g", "h"].map(|name| format!("; *** IR Dump After SROAPass on {name} ***")));
}

#[test]
fn what_is_almost_ir_is_named_with_advice() {
    let (colours, demangled, old) =
        (["colour codes", "--color=never"], ["demangled", "Demangle"], ["LLVM 3", "i32, i32*"]);
    for (text, said) in [
        (function("%a = \x1b[01;31m\x1b[Kadd\x1b[m\x1b[K i32 %n, 1"), colours),
        (function("store i32 %\x1b[01;31m\x1b[Kn\x1b[m\x1b[K, ptr %p"), colours),
        ("define void @twice(int)(i32 %n) {\n ret void\n}\n".into(), demangled),
        ("declare void @Ring::push(int) const(ptr, i32)\n".into(), demangled),
        ("@vtable for Ring = external global ptr\n".into(), demangled),
        (function("call void @void swap<int>(int&, int&)(ptr %p, ptr %p)"), demangled),
        (function("%a = load {i8, i8}* %p, align 4"), old),
        (function("%a = getelementptr inbounds i8* %p, i32 1"), old),
        ("@a = global i8* getelementptr ([1 x i8]* @b, i32 0, i32 0)\n".into(), old),
        ("!0 = metadata !{i32 1}\n".into(), old),
    ] {
        let errors = String::from_utf8(common::irx(&["check", "-"], &text).stderr).unwrap();
        assert!(said.iter().all(|part| errors.contains(part)), "{text}: {errors}");
    }
}

#[test]
fn an_ordinary_slip_is_not_taken_for_another_language() {
    for line in ["%a = load i8, i8* %p align 1", "call void @\"a::b\"(i32 1 2) ; for a::b"] {
        let faults = verify_module(&Document::open(function(line).into()));
        assert!(faults[0].message.starts_with("expected"), "{faults:?}");
    }
}
