//! A debugger shows a variable's true value or none.

use crate::{extract, has_in_order};

const TEXT: &str = r#"
define i32 @f(i32 %n) !dbg !3 {
entry:
    #dbg_value(i32 %n, !5, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !8)
  br label %work, !dbg !8
work:
  %kept = add i32 %n, 1, !dbg !9
  %lost = mul i32 %kept, 3, !dbg !9
    #dbg_value(i32 %lost, !6, !DIExpression(), !9)
  br label %done, !dbg !9
done:
    #dbg_value(i32 %kept, !7, !DIExpression(), !8)
    #dbg_value(i32 %lost, !5, !DIExpression(), !8)
    #dbg_value(i32 %n, !7, !DIExpression(), !8)
  ret i32 %kept, !dbg !8
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "n", arg: 1, scope: !3, file: !1, line: 1, type: !4)
!6 = !DILocalVariable(name: "inner", scope: !10, file: !1, line: 2, type: !4)
!7 = !DILocalVariable(name: "later", scope: !3, file: !1, line: 3, type: !4)
!8 = !DILocation(line: 1, scope: !3)
!9 = !DILocation(line: 2, column: 5, scope: !10)
!10 = distinct !DILexicalBlock(scope: !3, file: !1, line: 2)
"#;

#[test]
fn the_child_starts_with_the_records_that_are_current() {
    let child = extract(TEXT, "work").child();
    has_in_order(&child, &["#dbg_value(i32 %n, ", "DW_OP_plus_uconst, 4", "br label %work"]);
    assert_eq!(child.matches("#dbg_value(i32 %n").count(), 1, "the record that comes later must not be copied");
}

#[test]
fn the_parent_follows_an_output_and_forgets_what_is_gone() {
    let after_call = "#dbg_value(i32 poison, !6";
    let later = ["#dbg_value(i32 %kept.reload, !7", "#dbg_value(i32 poison, !5"];
    has_in_order(&extract(TEXT, "work").parent(), &["call void @f.work", "!dbg !9", after_call, later[0], later[1]]);
}

#[test]
fn lines_stay_and_scopes_move() {
    let text = extract(TEXT, "work").text();
    has_in_order(
        &text,
        &[r#"!11 = distinct !DISubprogram(name: "f.work""#, r#"!DILocalVariable(name: "n", scope: !11"#],
    );
    has_in_order(&text, &["!11 = ", "line: 2, column: 5", "distinct !DILexicalBlock(scope: !11"]);
}

#[test]
fn the_locations_in_a_loops_follow_up_options_move_too() {
    let text = TEXT
        .replace("br label %done, !dbg !9", "br i1 false, label %work, label %done, !dbg !9, !llvm.loop !11")
        + "!11 = distinct !{!11, !12, !13}\n!12 = !{!\"llvm.loop.vectorize.followup_all\", !8}\n!13 = !{!\"other\"}\n";
    let text = extract(&text, "work").text();
    let follow_ups: Vec<_> = text.lines().filter_map(|line| line.split_once("followup_all\", ")).collect();
    let location = format!("\n{} = !DILocation(line: 1, scope: !14)", follow_ups[1].1.trim_end_matches('}'));
    has_in_order(&text, &["!14 = distinct !DISubprogram(name: \"f.work\"", &location]);
    assert_eq!(text.matches("\"other\"").count(), 1);
}
