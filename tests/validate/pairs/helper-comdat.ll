; The linker may drop the new function, and keep its caller.
; EXPECT: different: @h may be missing from the link
target triple = "x86_64-unknown-linux-gnu"
$k = comdat any
define linkonce_odr void @k() comdat {
  ret void
}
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
$k = comdat any
define linkonce_odr void @k() comdat {
  ret void
}
@g = global i32 5
define i32 @f(i32 %x) noinline  {
  %y = call i32 @h(i32 %x)
  ret i32 %y
}
define i32 @main() {
  %v = load volatile i32, ptr @g
  %r = call i32 @f(i32 %v)
  ret i32 %r
}
define internal i32 @h(i32 %x) noinline comdat($k) {
  %y = add i32 %x, 1
  ret i32 %y
}
