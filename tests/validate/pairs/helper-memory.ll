; The caller touches no memory but its own, and the new function writes to that.
; EXPECT: different: @h has `memory(none)`
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 5
define i32 @f(i32 %x) noinline memory(none) nounwind willreturn {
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
define i32 @f(i32 %x) noinline memory(none) nounwind willreturn {
  %s = alloca i32
  call void @h(i32 %x, ptr %s)
  %y = load i32, ptr %s
  ret i32 %y
}
define i32 @main() {
  %v = load volatile i32, ptr @g
  %r = call i32 @f(i32 %v)
  ret i32 %r
}
define internal void @h(i32 %x, ptr %s) noinline memory(none) nounwind willreturn {
  %y = add i32 %x, 1
  store i32 %y, ptr %s
  ret void
}
