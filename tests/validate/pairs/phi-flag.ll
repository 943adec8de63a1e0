; A phi says that its value is a number.
; EXPECT: different: this `phi` gains a flag
target triple = "x86_64-unknown-linux-gnu"
@g = global double 0x7FF8000000000000
@k = global i1 true
define i32 @main() {
e:
  %v = load volatile double, ptr @g
  %k = load volatile i1, ptr @k
  br i1 %k, label %n, label %o
o:
  %w = load volatile double, ptr @g
  br label %n
n:
  %p = phi double [%v, %e], [%w, %o]
  %c = fcmp uno double %p, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = global double 0x7FF8000000000000
@k = global i1 true
define i32 @main() {
e:
  %v = load volatile double, ptr @g
  %k = load volatile i1, ptr @k
  br i1 %k, label %n, label %o
o:
  %w = load volatile double, ptr @g
  br label %n
n:
  %p = phi nnan double [%v, %e], [%w, %o]
  %c = fcmp uno double %p, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}
