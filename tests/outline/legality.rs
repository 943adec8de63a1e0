//! Each rule of legality, on code that it allows and on nearly the same code that it does not.

use irx_tui::outline::{Options, Policy};
use irx_tui::trace::Trace;

use crate::abi::{SQUARES, assert_shares, pair};
use crate::{POLICIES, function, outlined, shared, shared_code, survey_with};

const LINUX: &str = "target triple = \"x86_64-unknown-linux-gnu\"\n";

fn triple(name: &str) -> String {
    format!("target triple = \"{name}\"\n")
}

/// Whether the shared code has `wanted`, on which both policies must agree. Something must be shared.
#[track_caller]
fn shares(text: &str, wanted: &str) -> bool {
    let [size, llvm] = POLICIES.map(|policy| shared_code(text, policy));
    assert_eq!(size.contains(wanted), llvm.contains(wanted), "{size}\n{llvm}");
    size.contains(wanted)
}

/// Whether two functions share `code` although `?` in it stands for two constants.
#[track_caller]
fn lifts(prelude: &str, attrs: &str, code: &str, constants: [&str; 2]) -> bool {
    let [first, second] = constants.map(|it| format!("{SQUARES}\n{}\nfence seq_cst", code.replace('?', it)));
    let text = pair(prelude, [(attrs, &first), (attrs, &second)]);
    let is_lifted = |policy| {
        let body = shared(&outlined(&text, policy));
        body.contains("fence") && body.contains("mul i32") && !constants.iter().any(|it| body.contains(it))
    };
    assert!(shared_code(&text, Policy::Size).contains("mul i32"));
    assert_eq!(is_lifted(Policy::Size), is_lifted(Policy::Llvm), "{text}");
    is_lifted(Policy::Size)
}

/// Two functions with this header whose last call is `call`, followed by `rest`.
fn ending_in(prelude: &str, header: &str, call: &str, rest: &str) -> String {
    let define = |name| format!("define {} {{\n{SQUARES}\n{call}\n{rest}\n}}\n", header.replace("@f", name));
    format!("{prelude}\n{}{}", define("@f0"), define("@f1"))
}

#[test]
fn a_tail_call_that_may_lead_back_stays_a_tail_call() {
    let text = ending_in(LINUX, "void @f(ptr %p)", "tail call void %p(ptr %p)", "ret void");
    for policy in POLICIES {
        let result = outlined(&text, policy);
        assert!(
            shared(&result).contains("tail call void %0(") && function(&result, "f0").contains("tail call"),
            "{result}"
        );
    }
}

#[test]
fn a_tail_call_is_not_moved_where_it_would_take_stack() {
    let seven = ["ptr %p"; 7].join(", ");
    for (prelude, header, call, rest) in [
        (LINUX.into(), "zeroext i8 @f(ptr %p)", "%r = tail call zeroext i8 %p(ptr %p)", "ret i8 %r"),
        (LINUX.into(), "preserve_nonecc void @f(ptr %p)", "tail call preserve_nonecc void %p(ptr %p)", "ret void"),
        (LINUX.into(), "void @f(ptr %p)", &format!("tail call void %p({seven})"), "ret void"),
        (triple("i686-linux"), "void @f(ptr %p)", "tail call void %p(ptr %p)", "ret void"),
    ] {
        let text = ending_in(&prelude, header, call, rest);
        assert!(!shared_code(&text, Policy::Size).contains("call"), "{text}");
        assert!(POLICIES.iter().all(|&policy| function(&outlined(&text, policy), "f0").contains(call)), "{text}");
    }
}

#[test]
fn a_tail_call_is_not_pinned_where_the_target_makes_none() {
    let is_moved = |attrs: &str| {
        let text = ending_in(&triple("wasm32"), &format!("void @f(ptr %p) {attrs}"), "tail call void %p()", "ret void");
        shared_code(&text, Policy::Size).contains("call")
    };
    assert_eq!(["", "\"target-features\"=\"+tail-call\""].map(is_moved), [true, false]);
}

#[test]
fn a_tail_call_that_cannot_lead_back_moves_like_any_call() {
    let is_moved = |callee: &str, attrs: &str| {
        let prelude = "declare zeroext i8 @putchar(ptr)\ndeclare zeroext i8 @elsewhere(ptr)
             define zeroext i8 @leaf(ptr %p) {\nret i8 0\n}
             define zeroext i8 @onward(ptr %p) {\n%r = tail call zeroext i8 @f1(ptr %p)\nret i8 %r\n}";
        let call = format!("%r = tail call zeroext i8 @{callee}(ptr %p)");
        let text = ending_in(prelude, &format!("zeroext i8 @f(ptr %p) {attrs}"), &call, "ret i8 %r");
        shared_code(&text, Policy::Size).contains("call")
    };
    assert_eq!([is_moved("leaf", ""), is_moved("putchar", ""), is_moved("elsewhere", "norecurse")], [true; 3]);
    assert_eq!([is_moved("onward", ""), is_moved("elsewhere", "")], [false; 2]);
}

#[test]
fn a_length_becomes_a_parameter_only_where_memcpy_is_at_hand() {
    let copy = "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr null, i64 ?, i1 false)";
    let is_lifted = |prelude: &str, attrs| lifts(prelude, attrs, copy, ["24", "40"]);
    assert!(is_lifted(LINUX, ""));
    assert!(!is_lifted(LINUX, "\"no-builtins\"") && !is_lifted(LINUX, "section \".ram\""));
    assert!(!is_lifted(&triple("thumbv7m-none-eabi"), ""));
    assert!(!is_lifted(&format!("{LINUX}define void @memcpy() {{\nret void\n}}"), ""));
}

#[test]
fn a_constant_stays_where_a_register_would_need_a_helper_or_a_division() {
    let is_lifted = |target: &str, attrs, code| lifts(&triple(target), attrs, code, ["17", "19"]);
    assert!(is_lifted("x86_64", "", "%x = udiv i32 ?, %w") && !is_lifted("x86_64", "", "%x = udiv i32 %w, ?"));
    let shift = "%l = load i64, ptr %p\n%x = shl i64 %l, ?";
    assert!(is_lifted("x86_64", "", shift) && !is_lifted("thumbv6m", "", shift));
    let product = "%x = mul i32 %w, ?";
    assert!(is_lifted("riscv32", "\"target-features\"=\"+m\"", product) && !is_lifted("riscv32", "", product));
}

#[test]
fn only_an_ordinary_address_becomes_a_parameter() {
    let is_lifted = |space| {
        let prelude = format!("{}@a = {space} global i32 0\n@b = {space} global i32 0", triple("wasm32"));
        lifts(&prelude, "", &format!("store i32 %w, ptr {space} ?"), ["@a", "@b"])
    };
    assert_eq!(["", "addrspace(1)"].map(is_lifted), [true, false]);
}

#[test]
fn a_block_address_stays_however_deep_it_lies() {
    let text = |value: &str| {
        let body = format!("{SQUARES}\nstore i64 ptrtoint (ptr {value} to i64), ptr %p");
        pair("define void @g() {\nbr label %l\nl: ret void\n}", [("", &body); 2])
    };
    assert!(shares(&text("@g"), "ptrtoint"));
    assert!(!shared_code(&text("blockaddress(@g, %l)"), Policy::Size).contains("ptrtoint"));
}

#[test]
fn nothing_leaves_a_function_that_awaits_constants() {
    let prelude = "define void @inlined(ptr %p) alwaysinline {\ncall void asm \"\", \"i\"(ptr %p)\nret void\n}
        define void @simple(ptr %p) alwaysinline {\nret void\n}\ndeclare void @bad() \"dontcall-error\"";
    for (call, expected) in [
        ("call void asm \"\", \"r,i\"(ptr %p, i32 1)", true),
        ("call void asm \"\", \"i,r\"(ptr %p, i32 1)", false),
        ("call void @inlined(ptr %p)", false),
        ("call void @simple(ptr %p)", false),
        ("call void @bad()", false),
        ("%c = call i1 @llvm.is.constant.p0(ptr %p)", false),
    ] {
        assert_shares(&pair(prelude, [("", &format!("{SQUARES}\nalloca i8\n{call}")); 2]), expected);
    }
}

#[test]
fn a_call_goes_through_a_pointer_only_where_nothing_needs_its_name() {
    let is_lifted = |prelude: &str, attrs, [a, b]: [&str; 2], callee: &str| {
        let callees = [a, b].map(|name| callee.replace("@", name)).join("\n");
        lifts(&format!("{prelude}\n{callees}"), attrs, "call void ?()", [a, b])
    };
    let (plain, defined, declared) = (["@a", "@b"], "define void @() {\nret void\n}", "declare void @()");
    let flag = |name, value| format!("{LINUX}!llvm.module.flags = !{{!0}}\n!0 = !{{i32 4, !\"{name}\", i32 {value}}}");
    for prelude in [LINUX, &flag("PIC Level", 2), &flag("kcfi", 0)] {
        assert!(is_lifted(prelude, "", plain, defined), "{prelude}");
    }
    for prelude in [flag("kcfi", 1), flag("cfguard", 2), flag("new", 1), triple("arm64e-apple-ios"), triple("nvptx64")]
    {
        assert!(!is_lifted(&prelude, "", plain, defined), "{prelude}");
    }
    for attrs in ["\"branch-target-enforcement\"", "\"target-features\"=\"+retpoline-indirect-calls\"", "\"new\""] {
        assert!(!is_lifted(LINUX, attrs, plain, defined), "{attrs}");
    }
    let bare = triple("riscv32-none-elf");
    assert!(is_lifted(&bare, "", plain, declared) && is_lifted(LINUX, "", plain, "declare hidden void @()"));
    assert!(!is_lifted(LINUX, "", plain, declared) && !is_lifted(&bare, "", plain, "declare void @() \"new\""));
    assert!(!is_lifted(&triple("thumbv7m-none-eabi"), "", plain, declared));
    assert!(!is_lifted(&bare, "", ["@__dtrace_a", "@__dtrace_b"], declared));
}

/// The header of the function that two hosts share, which need these values back.
fn returning(target: &str, attrs: &str, types: &[&str]) -> String {
    let lines = |line: &dyn Fn(usize, &str) -> String| -> String {
        types.iter().enumerate().map(|(index, ty)| line(index, ty)).collect()
    };
    let loads = lines(&|index, ty| format!("%v{index} = load {ty}, ptr %p\n"));
    let stores = lines(&|index, ty| format!("alloca i8\nstore {ty} %v{index}, ptr %p\n"));
    let text = pair(&triple(target), [(attrs, &format!("{SQUARES}\n{loads}{stores}")); 2]);
    shared_code(&text, Policy::Size).lines().next().unwrap().into()
}

#[test]
fn results_are_counted_in_registers() {
    let returns = |target, types: &[&str]| returning(target, "", types).contains(&types.join(", "));
    assert!(
        returns("x86_64", &["double"; 2]) && returns("aarch64", &["double"; 3]) && returns("x86_64", &["i128", "i64"])
    );
    for types in [&["double"; 3][..], &["i128"; 2], &["{ float, float, float }"], &["<3 x double>"], &["<16 x i1>"]] {
        assert!(!returns("x86_64", types), "{types:?}");
    }
    let on_i386 = |attrs| returning("i686", attrs, &["double"]).contains("double");
    assert_eq!(["\"target-features\"=\"+sse2\"", ""].map(on_i386), [true, false]);
}

#[test]
fn a_value_that_cannot_be_returned_is_shared_with_its_uses() {
    let body = "%v = load <16 x i8>, ptr %p\n%c = icmp eq <16 x i8> %v, zeroinitializer
        %m = bitcast <16 x i1> %c to i16\nstore i16 %m, ptr %p";
    assert!(shares(&pair(LINUX, [("", body); 2]), "bitcast <16 x i1>"));
}

#[test]
fn hosts_agree_on_all_that_has_no_way_to_merge() {
    let with = |first, second| pair("", [(first, SQUARES), (second, SQUARES)]);
    for attr in ["sspreq", "ssp", "from_a_later_llvm", "\"new\"", "\"instrument-function-entry-inlined\"=\"mcount\""] {
        assert_shares(&with(attr, attr), true);
        assert_shares(&with(attr, ""), false);
    }
    for policy in POLICIES {
        let result = outlined(&with("\"hlsl.shader\"=\"compute\" noinline nounwind", "uwtable nounwind"), policy);
        assert!(result.replace("{ noinline m", "{ m").contains("= { minsize optsize nounwind uwtable }"), "{result}");
    }
}

#[test]
fn minsize_is_forced_only_on_code_that_needs_no_helper() {
    let is_forced = |ty, policy| {
        let body = format!("%v = load {ty}, ptr %p\n%w = shl {ty} %v, %v\nstore {ty} %w, ptr %p");
        let result = outlined(&pair(LINUX, [("", &body); 2]), policy);
        assert!(shared(&result).contains("shl"));
        result.contains("minsize")
    };
    assert!(POLICIES.iter().all(|&policy| is_forced("i64", policy) && !is_forced("i128", policy)));
}

#[test]
fn norecurse_goes_where_shared_code_may_close_a_cycle() {
    let promising = |call: &str, policy| {
        let callers = "declare void @g()\ndefine void @above() norecurse {\ncall void @f0(ptr null)\nret void\n}
            define void @aside() norecurse {\nret void\n}";
        let result = outlined(&pair(callers, [("norecurse", &format!("{SQUARES}\n{call}")); 2]), policy);
        assert!(shared(&result).contains(call));
        // It is the only attribute, so a group stands for it too.
        let promises =
            |name| ["norecurse", "#"].iter().any(|sign| function(&result, name).lines().next().unwrap().contains(sign));
        ["f0", "above", "aside"].map(promises)
    };
    for policy in POLICIES {
        assert_eq!(promising("fence seq_cst", policy), [true; 3]);
        assert_eq!(promising("call void @g()", policy), [false, false, true]);
    }
}

#[test]
fn preserve_most_is_not_used_beside_instrumentation() {
    let uses_it = |attrs: &str| {
        let each = |line: &dyn Fn(usize) -> String| (0..8).map(line).collect::<String>();
        let loads = each(&|n| format!("%v{n} = load volatile i64, ptr %p\n"));
        let mixing = each(&|n| format!("%m{} = mul i64 %m{n}, 81985529216486895\n", n + 1));
        let stores = each(&|n| format!("store volatile i64 %v{n}, ptr %p\n"));
        let fence = "call void asm sideeffect \"\", \"\"()\n";
        let body =
            format!("{loads}{fence}%m0 = load i64, ptr %p\n{mixing}store i64 %m8, ptr %p\n{fence}{stores}ret void");
        let hosts = each(&|n| format!("define void @f{n}(ptr %p) {attrs} {{\n{body}\n}}\n"));
        let text = format!("{LINUX}declare void @llvm.lifetime.start.p0(ptr)\n{hosts}");
        let result = survey_with(&text, &Options::default()).outline(&mut Trace::off()).unwrap();
        let code = shared(&crate::numbered(&result));
        assert!(code.contains("mul i64"));
        code.contains("preserve_mostcc")
    };
    assert_eq!(
        ["", "\"fentry-call\"=\"true\"", "\"split-stack\"", "\"new\""].map(uses_it),
        [true, false, false, false]
    );
}

#[test]
fn what_the_tables_do_not_allow_stays() {
    let is_moved = |call: &str| {
        let prelude = "declare void @step()\ndeclare void @_setjmp()\ndeclare void @vfork()";
        let text = pair(prelude, [("", &format!("{SQUARES}\ncall void @{call}()")); 2]);
        let is_in = |code: String| code.contains("call void");
        [is_in(shared_code(&text, Policy::Size)), is_in(shared(&outlined(&text, Policy::Llvm)))]
    };
    assert_eq!(["step", "llvm.x86.sse2.pause"].map(is_moved), [[true; 2]; 2]);
    assert_eq!(["_setjmp", "vfork", "llvm.x86.slwpcb", "llvm.from.a.later.release"].map(is_moved), [[false; 2]; 4]);
}

#[test]
fn a_summary_is_dropped_once_it_is_stale() {
    let text = |second| pair("^0 = module: (path: \"a\", hash: (0, 0, 0, 0, 0))", [("", SQUARES), ("", second)]);
    assert_eq!([SQUARES, ""].map(|second| outlined(&text(second), Policy::Size).contains("^0")), [false, true]);
}
