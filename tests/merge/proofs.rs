//! The validator proves a merge, and no damaged one.

use irx_tui::pair::{Pair, validate};
use irx_tui::syntax::Document;

use crate::{EXAMPLE, merged};

fn is_proved(before: &str, after: &str) -> bool {
    let pair = Pair::new(Document::open(before.into()), Document::open(after.into()));
    validate(&pair).iter().all(|validated| validated.outcome.name() == "equivalent")
}

#[test]
fn with_thunks_and_without() {
    let main = "define i32 @main(ptr %t, ptr %n) minsize nounwind {
        %a = call i32 @enable(ptr %t, ptr %n)\n %b = call i32 @disable(ptr %t, ptr %n)\n ret i32 %a\n}\n";
    for before in [EXAMPLE.to_owned(), EXAMPLE.replace("define i32", "define internal i32") + main] {
        let after = merged(&before, &[]);
        assert!(is_proved(&before, &after), "{after}");
        for (old, new) in [
            ("i1 true)", "i1 false)"),
            ("i1 false)", "i1 true)"),
            ("i1 false)", "i1 poison)"),
            ("i32 1, i32 0", "i32 0, i32 1"),
            ("i32 1, i32 0", "i32 1, i32 1"),
            ("br i1 %is_first", "br i1 true"),
            ("@flush(ptr %item", "@flush(ptr %table"),
            ("call void @unlock(ptr %table)", ""),
        ] {
            assert!(
                after.contains(old) && !is_proved(&before, &after.replacen(old, new, 1)),
                "{old} -> {new}\n{after}"
            );
        }
    }
}

#[test]
fn a_shared_local_must_be_large_enough_for_both() {
    let with_local = |text: String, size| {
        text.replacen(
            "entry:\n  call void @lock(ptr %table)",
            &format!("entry:\n  %l = alloca [{size} x i8]\n  call void @lock(ptr %l)"),
            1,
        )
    };
    let before = with_local(with_local(EXAMPLE.into(), 16), 24);
    let after = merged(&before, &[]);
    assert!(is_proved(&before, &after) && after.matches("alloca").count() == 1, "{after}");
    assert!(!is_proved(&before, &after.replace("[24 x i8]", "[16 x i8]")));
}

#[test]
fn the_address_of_a_field_is_computed_at_each_use() {
    let before = crate::example_with(&[
        (
            "entry:\n  call void @lock(ptr %table)",
            "entry:\n  %u = getelementptr inbounds i8, ptr %table, i64 8\n  call void @lock(ptr %table)",
        ),
        ("@unlock(ptr %table)", "@unlock(ptr %u)"),
        ("  call void @unlock(ptr %table)", "  %u = getelementptr i8, ptr %table, i64 8\n  call void @unlock(ptr %u)"),
    ]);
    let after = merged(&before, &[]);
    assert!(is_proved(&before, &after) && after.matches("getelementptr").count() == 1, "{after}");
    for (old, new) in
        [("i64 8", "i64 9"), ("getelementptr i8", "getelementptr inbounds i8"), ("i8, ptr %table", "i8, ptr %name")]
    {
        assert!(after.contains(old) && !is_proved(&before, &after.replace(old, new)), "{old} -> {new}\n{after}");
    }
}
