; The call of the new function bounds its result.
; EXPECT: different: this call of @h asserts something
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 5
define i32 @f(i32 %x) noinline  {
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @main() {
  %v = load volatile i32, ptr @g
  %r = call i32 @f(i32 %v)
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 5
define i32 @f(i32 %x) noinline  {
  %y = call i32 @h(i32 %x), !range !0
  ret i32 %y
}
define i32 @main() {
  %v = load volatile i32, ptr @g
  %r = call i32 @f(i32 %v)
  ret i32 %r
}
define internal i32 @h(i32 %x) noinline {
  %y = add i32 %x, 1
  ret i32 %y
}
!0 = !{i32 0, i32 1}
