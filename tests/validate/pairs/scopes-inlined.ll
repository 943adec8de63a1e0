; Each inlined copy needs alias scopes of its own.
; EXPECT: unknown: this `load` gains or changes its `!alias.scope`
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @c(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !alias.scope !0
  store i32 9, ptr %q, !noalias !0
  ret i32 %v
}
@a = global i32 1
@b = global i32 2
@pa = global ptr @a
@pb = global ptr @b
define i32 @main() {
  %a = load volatile ptr, ptr @pa
  %b = load volatile ptr, ptr @pb
  %a2 = load volatile ptr, ptr @pa
  %b2 = load volatile ptr, ptr @pb
  %x = call i32 @c(ptr %a, ptr %b)
  %y = call i32 @c(ptr %b, ptr %a2)
  %z = call i32 @c(ptr %a, ptr %b2)
  %r = add i32 %x, %z
  ret i32 %r
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@a = global i32 1
@b = global i32 2
@pa = global ptr @a
@pb = global ptr @b
define i32 @main() {
  %a = load volatile ptr, ptr @pa
  %b = load volatile ptr, ptr @pb
  %a2 = load volatile ptr, ptr @pa
  %b2 = load volatile ptr, ptr @pb
  %x = load i32, ptr %a, !alias.scope !0
  store i32 9, ptr %b, !noalias !0
  %y = load i32, ptr %b, !alias.scope !0
  store i32 9, ptr %a2, !noalias !0
  %z = load i32, ptr %a, !alias.scope !0
  store i32 9, ptr %b2, !noalias !0
  %r = add i32 %x, %z
  ret i32 %r
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
