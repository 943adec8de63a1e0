; A variable may now start with any value.
; EXPECT: unknown: the variable is declared in another way
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 1
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = externally_initialized global i32 1
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
