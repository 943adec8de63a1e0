; The caller throws nothing, since it catches what the new function throws.
; EXPECT: different
target triple = "x86_64-unknown-linux-gnu"
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr,ptr,ptr)
declare i32 @__gxx_personality_v0(...)
define void @t() noinline {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  ret void
}
define i32 @main() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @t() to label %ok unwind label %p
ok:
  ret i32 0
p:
  %l = landingpad {ptr,i32} catch ptr null
  ret i32 7
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr,ptr,ptr)
declare i32 @__gxx_personality_v0(...)
define void @t() noinline {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  ret void
}
define i32 @main() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @h() to label %ok unwind label %p
ok:
  ret i32 0
p:
  %l = landingpad {ptr,i32} catch ptr null
  ret i32 7
}
define internal void @h() nounwind noinline {
  call void @t()
  ret void
}
