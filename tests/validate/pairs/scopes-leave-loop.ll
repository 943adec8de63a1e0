; Alias scopes held for one trip, and now seem to hold for all.
; EXPECT: unknown: this declaration of alias scopes has left its loop
target triple = "x86_64-unknown-linux-gnu"
@a = global i32 1
@b = global i32 2
@pa = global ptr @a
@pb = global ptr @b
define i32 @main() {
e:
  %a = load volatile ptr, ptr @pa
  %b = load volatile ptr, ptr @pb
  %a2 = load volatile ptr, ptr @pa
  %b2 = load volatile ptr, ptr @pb
  br label %l
l:
  %i = phi i32 [0,%e],[%n,%l]
  %s = phi i32 [0,%e],[%t,%l]
  %p = phi ptr [%a,%e],[%p2,%l]
  %p2 = phi ptr [%b,%e],[%p,%l]
  %q = phi ptr [%b2,%e],[%q2,%l]
  %q2 = phi ptr [%a2,%e],[%q,%l]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i32, ptr %p, !alias.scope !0
  store i32 9, ptr %q, !noalias !0
  %t = add i32 %s, %v
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 3
  br i1 %c, label %l, label %x
x:
  ret i32 %t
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
e:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %a = load volatile ptr, ptr @pa
  %b = load volatile ptr, ptr @pb
  %a2 = load volatile ptr, ptr @pa
  %b2 = load volatile ptr, ptr @pb
  br label %l
l:
  %i = phi i32 [0,%e],[%n,%l]
  %s = phi i32 [0,%e],[%t,%l]
  %p = phi ptr [%a,%e],[%p2,%l]
  %p2 = phi ptr [%b,%e],[%p,%l]
  %q = phi ptr [%b2,%e],[%q2,%l]
  %q2 = phi ptr [%a2,%e],[%q,%l]
  %v = load i32, ptr %p, !alias.scope !0
  store i32 9, ptr %q, !noalias !0
  %t = add i32 %s, %v
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 3
  br i1 %c, label %l, label %x
x:
  ret i32 %t
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
