; Assembly outside the functions has changed.
; EXPECT: unknown: the modules differ in their module-level assembly
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl k; k: movl $1, %eax; ret"
declare i32 @k()
define i32 @main() {
  %r = call i32 @k()
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl k; k: movl $2, %eax; ret"
declare i32 @k()
define i32 @main() {
  %r = call i32 @k()
  ret i32 %r
}
