; A field of the returned struct comes from the constant that it was built on.
; EXPECT: different: this `ret` gets 42 where it got 7
target triple = "x86_64-unknown-linux-gnu"
define internal {i32,i32} @p(i32 %x) {
  %a = insertvalue {i32,i32} {i32 0, i32 7}, i32 %x, 0
  ret {i32,i32} %a
}
define i32 @main() {
  %s = call {i32,i32} @p(i32 1)
  %r = extractvalue {i32,i32} %s, 1
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
  ret i32 42
}
