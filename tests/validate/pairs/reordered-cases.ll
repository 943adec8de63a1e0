; The cases of a `switch` are in another order, which is no difference.
; EXPECT: unknown: this `switch` does not line up
target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %x) {
  switch i32 %x, label %d [i32 1, label %a i32 2, label %b]
a:
  ret i32 1
b:
  ret i32 2
d:
  ret i32 3
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %x) {
  switch i32 %x, label %d [i32 2, label %b i32 1, label %a]
a:
  ret i32 1
b:
  ret i32 2
d:
  ret i32 3
}
