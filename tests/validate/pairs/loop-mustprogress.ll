; An endless loop may now be deleted.
; EXPECT: different: this loop gains `llvm.loop.mustprogress`
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 1
define i32 @main() {
e:
  %v = load volatile i32, ptr @g
  br label %l
l:
  %i = phi i32 [%v,%e],[%n,%l]
  %n = mul i32 %i, %i
  %c = icmp ne i32 %n, 0
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
@g = global i32 1
define i32 @main() {
e:
  %v = load volatile i32, ptr @g
  br label %l
l:
  %i = phi i32 [%v,%e],[%n,%l]
  %n = mul i32 %i, %i
  %c = icmp ne i32 %n, 0
  br i1 %c, label %l, label %x, !llvm.loop !0
x:
  ret i32 0
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
