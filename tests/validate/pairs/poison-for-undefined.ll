; A local that was never written is undefined, but it is not poison.
; EXPECT: different: this `and` gets
target triple = "x86_64-unknown-linux-gnu"
define i32 @f() {
  %a = alloca i32
  %v = load i32, ptr %a
  %r = and i32 %v, 0
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @f() {
  %r = and i32 poison, 0
  ret i32 %r
}
