; The loader no longer runs a function.
; EXPECT: different: it is gone
target triple = "x86_64-unknown-linux-gnu"
@s = private unnamed_addr constant ptr @a, section ".init_array"
@t = global ptr @a
define void @a() {
  ret void
}
define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@t = global ptr @a
define void @a() {
  ret void
}
define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}
