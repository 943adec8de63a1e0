; Assembly needs a constant, which now comes from a struct.
; EXPECT: different: a constant of this `call` became a parameter
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
  call void asm sideeffect "# $0", "i"(i32 5)
  ret i32 0
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
  %s = alloca {i32}
  %f = getelementptr {i32}, ptr %s, i32 0, i32 0
  store i32 5, ptr %f
  call void @h(ptr %s)
  ret i32 0
}
define internal void @h(ptr %s) noinline {
  %f = getelementptr {i32}, ptr %s, i32 0, i32 0
  %k = load i32, ptr %f
  call void asm sideeffect "# $0", "i"(i32 %k)
  ret void
}
