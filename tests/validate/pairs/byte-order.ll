; The same code means something else on a big-endian target.
; EXPECT: unknown: the modules differ in their data layout
target datalayout = "e"
@g = global i32 1
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}

; AFTER
target datalayout = "E"
@g = global i32 1
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
