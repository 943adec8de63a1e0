; ERROR AT LINE: 4
; Any unknown word may be an attribute, but a type may not.
define void @f() {
  call void @f() void
  ret void
}
