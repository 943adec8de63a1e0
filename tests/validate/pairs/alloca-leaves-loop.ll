; Each trip had memory of its own, and a phi keeps the address of the last.
; EXPECT: unknown: this `alloca` is executed at other times than before
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
e:
  br label %l
l:
  %i = phi i32 [0,%e],[%n,%l]
  %prev = phi ptr [null,%e],[%a,%l]
  %a = alloca i32
  store i32 %i, ptr %a
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 5
  br i1 %c, label %l, label %x
x:
  %r = load i32, ptr %prev
  ret i32 %r
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
e:
  %a = alloca i32
  br label %l
l:
  %i = phi i32 [0,%e],[%n,%l]
  %prev = phi ptr [null,%e],[%a,%l]
  store i32 %i, ptr %a
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 5
  br i1 %c, label %l, label %x
x:
  %r = load i32, ptr %prev
  ret i32 %r
}
