; `noalias` of a parameter does not hold for two arguments of an inner call.
; EXPECT: unknown: argument 1 of this call gains `noalias`
target triple = "x86_64-unknown-linux-gnu"
declare void @u(ptr, ptr)
define internal void @c(ptr %p) {
  call void @u(ptr %p, ptr %p)
  ret void
}
define void @f(ptr %p) {
  call void @c(ptr noalias %p)
  ret void
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
declare void @u(ptr, ptr)
define void @f(ptr %p) {
  call void @u(ptr noalias %p, ptr noalias %p)
  ret void
}
