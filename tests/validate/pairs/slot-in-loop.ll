; The slot for an output takes more stack on each trip.
; EXPECT: unknown
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
e:
  br label %l
l:
  %i = phi i32 [0,%e],[%n,%l]
  %n = add i32 %i, 1
  %c = icmp ult i32 %n, 5000000
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

; AFTER
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
e:
  br label %l
l:
  %i = phi i32 [0,%e],[%n,%l]
  %s = alloca i32
  call void @h(i32 %i, ptr %s)
  %n = load i32, ptr %s
  %c = icmp ult i32 %n, 5000000
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define internal void @h(i32 %x, ptr %s) {
  %y = add i32 %x, 1
  store i32 %y, ptr %s
  ret void
}
