; Module flags steer the back end.
; EXPECT: unknown: the modules differ in their module flags
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 1
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
!llvm.linker.options = !{!1}
!1 = !{!"-lm"}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 1
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 0}
!llvm.linker.options = !{!1}
!1 = !{!"-lz"}
