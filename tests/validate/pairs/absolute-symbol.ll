; The address of a variable is said to be in a range.
; EXPECT: unknown: the variable is declared in another way
target triple = "x86_64-unknown-linux-gnu"
@g = external global i32
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = external global i32, !absolute_symbol !0
!0 = !{i64 0, i64 256}
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
