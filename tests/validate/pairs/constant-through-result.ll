; Assembly needs a constant, which now comes from a call.
; EXPECT: different: a constant of this `call` became a parameter
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
  call void asm sideeffect "# $0", "i"(i32 5)
  ret i32 0
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
  %k = call i32 @h()
  call void asm sideeffect "# $0", "i"(i32 %k)
  ret i32 0
}
define internal i32 @h() noinline {
  ret i32 5
}
