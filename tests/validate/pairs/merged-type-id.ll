; An address is replaced by one with another alignment and type id.
; EXPECT: different: the variable starts with another value
target triple = "x86_64-unknown-linux-gnu"
@t = global [2 x ptr] [ptr @a, ptr @b]
define internal void @a() unnamed_addr align 64 !kcfi_type !0 {
  ret void
}
define internal void @b() unnamed_addr !kcfi_type !1 {
  ret void
}
!0 = !{i32 1}
!1 = !{i32 2}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@t = global [2 x ptr] [ptr @b, ptr @b]
define internal void @b() unnamed_addr !kcfi_type !1 {
  ret void
}
!0 = !{i32 1}
!1 = !{i32 2}
