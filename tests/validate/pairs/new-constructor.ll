; The loader runs a new function.
; EXPECT: unknown: it is new, and the linker or the loader sees it
target triple = "x86_64-unknown-linux-gnu"
declare void @exit(i32)
define i32 @main() {
  ret i32 0
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
declare void @exit(i32)
define i32 @main() {
  ret i32 0
}
define internal void @i() {
  call void @exit(i32 9)
  ret void
}
@s = internal global ptr @i, section ".init_array"
