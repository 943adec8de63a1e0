; An endless loop has nothing in it but the call of a new function.
; EXPECT: equivalent
target triple = "x86_64-unknown-linux-gnu"
define void @f() {
e:
  br label %l
l:
  br label %m
m:
  br label %l
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define void @f() {
e:
  br label %l
l:
  br label %m
m:
  call void @h()
  br label %l
}
define internal void @h() {
  ret void
}
