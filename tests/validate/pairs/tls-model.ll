; The variable is reached in a way that not every link allows.
; EXPECT: unknown: the variable is declared in another way
target triple = "x86_64-unknown-linux-gnu"
@g = external thread_local global i32
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = external thread_local(localexec) global i32
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
