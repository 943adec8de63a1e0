//! The regions that are offered to a user.

use irx_tui::extract::Passing;
use irx_tui::internals::extract::{SuggestionKind, loop_at, mend, suggestions};

use crate::select;

const TEXT: &str = "
declare void @abort() cold noreturn
declare ptr @llvm.frameaddress.p0(i32)
define void @f(i1 %c) {
entry: br label %head
head: br i1 %c, label %left, label %right
left: br label %latch
right: br i1 %c, label %latch, label %fail
latch: br i1 %c, label %head, label %frame
fail: call void @abort()
  unreachable
frame: %p = call ptr @llvm.frameaddress.p0(i32 0)
  ret void
}";

#[test]
fn a_second_entry_is_mended_by_growing() {
    let (document, f, blocks) = select(TEXT, "left,latch");
    assert_eq!(mend(&document, f, &blocks, Passing::Pointers), Some(select(TEXT, "head,left,right,latch").2));
}

#[test]
fn what_cannot_move_is_trimmed() {
    let (document, f, blocks) = select(TEXT, "latch,frame");
    assert_eq!(mend(&document, f, &blocks, Passing::Pointers), Some(blocks[..1].to_vec()));
    assert_eq!(mend(&document, f, &blocks[1..], Passing::Pointers), None);
}

#[test]
fn a_path_that_exits_is_offered_but_is_cold_only_by_its_weights() {
    let offered = |weights: &str| {
        let text = format!(
            "declare void @exit() noreturn
define void @f(i1 %c) noinline {{
entry: br i1 %c, label %quit, label %done{weights}
quit: call void @exit()
  unreachable
done: ret void
}}
!0 = !{{!\"branch_weights\", i32 1, i32 2000}}"
        );
        let (document, f, _) = select(&text, "quit");
        Vec::from_iter(suggestions(&document, f).into_iter().map(|it| it.kind))
    };
    assert_eq!(offered(""), [SuggestionKind::NoReturn]);
    assert_eq!(offered(", !prof !0"), [SuggestionKind::RareEdge]);
}

#[test]
fn loops_and_cold_paths_are_offered() {
    let (document, f, the_loop) = select(TEXT, "head,left,right,latch");
    let function = document.function(f).unwrap();
    assert_eq!(loop_at(function, the_loop[2]).unwrap(), the_loop);
    let offered: Vec<_> = suggestions(&document, f).into_iter().map(|it| (it.kind, it.blocks)).collect();
    assert_eq!(
        offered,
        [(SuggestionKind::Loop { depth: 1 }, the_loop), (SuggestionKind::ColdCall, select(TEXT, "fail").2)]
    );
}
