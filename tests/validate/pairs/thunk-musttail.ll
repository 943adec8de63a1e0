; A cycle of guaranteed tail calls now passes a thunk that takes stack.
; EXPECT: different: the function is now a thunk
target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %n) unnamed_addr {
e:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %z, label %r
z:
  ret i32 0
r:
  %m = sub i32 %n, 1
  %v = musttail call i32 @f(i32 %m)
  ret i32 %v
}
define i32 @g(i32 %n) unnamed_addr {
e:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %z, label %r
z:
  ret i32 0
r:
  %m = sub i32 %n, 1
  %v = musttail call i32 @f(i32 %m)
  ret i32 %v
}
define i32 @main() {
  %r = call i32 @f(i32 50000000)
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %n) unnamed_addr {
  %v = call i32 @g(i32 %n)
  ret i32 %v
}
define i32 @g(i32 %n) unnamed_addr {
e:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %z, label %r
z:
  ret i32 0
r:
  %m = sub i32 %n, 1
  %v = musttail call i32 @f(i32 %m)
  ret i32 %v
}
define i32 @main() {
  %r = call i32 @f(i32 50000000)
  ret i32 %r
}
