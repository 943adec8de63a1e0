; The call of the new function says that its result is a number.
; EXPECT: different: this call of @h asserts something
target triple = "x86_64-unknown-linux-gnu"
@g = global double 0x7FF8000000000000
define i32 @main() {
e:
  %v = load volatile double, ptr @g
  br label %n
n:
  %p = phi double [%v, %e]
  %c = fcmp uno double %p, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = global double 0x7FF8000000000000
define i32 @main() {
e:
  %v = call nnan double @h()
  br label %n
n:
  %p = phi double [%v, %e]
  %c = fcmp uno double %p, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}
define internal double @h() noinline {
  %v = load volatile double, ptr @g
  ret double %v
}
