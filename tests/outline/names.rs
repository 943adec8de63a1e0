//! What the `size` policy calls its functions.

use irx_tui::outline::{Options, Policy};

use crate::{outlined, survey_with};

/// A dozen functions called `STEM0` and so on, which repeat a call of `callee`.
fn callers(stem: &str, callee: &str, count: usize) -> String {
    let define = |number| {
        format!(
            "define void @{stem}{number}(ptr %p) {{\n  call void @{callee}(ptr %p, i64 1000, i64 2000)\n  fence acquire\n  ret void\n}}\n"
        )
    };
    format!("declare void @{callee}(ptr, i64, i64)\n") + &(0..count).map(define).collect::<String>()
}

fn names(text: &str) -> Vec<String> {
    let survey = survey_with(&format!("target triple = \"x86_64-linux-gnu\"\n{text}"), &Options::default());
    survey.winners().iter().filter_map(|winner| survey.outlined_as(winner)).collect()
}

#[test]
fn a_name_tells_its_source_and_outlasts_other_code() {
    let own = callers("parse", "report", 12);
    let [name] = &names(&own)[..] else { panic!("not one group") };
    let number = name.strip_prefix("@outlined_ir_func_").and_then(|rest| rest.strip_suffix("_parse0")).unwrap();
    assert!(number.parse::<u32>().is_ok(), "{name}");

    let with_a_better_group = names(&(callers("draw", "paint", 40).replace("1000", "7000") + &own));
    assert!(with_a_better_group.len() > 1 && with_a_better_group[1..].contains(name), "{with_a_better_group:?}");
    assert!(names(&callers("parse", "report", 15)).contains(name));
}

#[test]
fn only_our_own_functions_are_kept_from_being_inlined_again() {
    let text = callers("parse", "report", 3).replace("fence acquire", "store i8 1, ptr %p\n  store i16 1, ptr %p");
    assert!(outlined(&text, Policy::Size).contains("noinline"));
    let llvm = outlined(&text, Policy::Llvm);
    assert!(llvm.contains("@outlined_ir_func_0") && !llvm.contains("noinline"), "{llvm}");
}
