; An endless loop had nothing in it but a call that is now inlined.
; EXPECT: equivalent
target triple = "x86_64-unknown-linux-gnu"
define internal void @idle() {
  ret void
}
define void @f() {
e:
  br label %l
l:
  call void @idle()
  br label %l
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define internal void @idle() {
  ret void
}
define void @f() {
e:
  br label %l
l:
  br label %l
}
