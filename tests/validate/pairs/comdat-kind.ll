; The linker selects among copies in another way.
; EXPECT: unknown: the modules differ in their comdats
target triple = "x86_64-unknown-linux-gnu"
$g = comdat any
@g = global i32 1, comdat
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
$g = comdat nodeduplicate
@g = global i32 1, comdat
define i32 @main() {
  %v = load i8, ptr @g
  %r = zext i8 %v to i32
  ret i32 %r
}
