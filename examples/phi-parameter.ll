; Where @scale has the register %step, @bump has the constant 5, so that becomes a parameter. Only @bump has a phi
; after its region. The copy of that phi in the shared function must take the parameter, not @scale's %step.
;
;   irx-tui outline examples/phi-parameter.ll --policy llvm --no-cost --stop-after exit-phis

@total = global i32 0

define i32 @scale(i32 %n, i32 %step) {
entry:
  switch i32 %n, label %test [ i32 0, label %done ]
test:
  %sum = add i32 %n, %step
  %big = icmp ugt i32 %sum, 20
  br i1 %big, label %keep, label %done
keep:
  store i32 %sum, ptr @total
  br label %done
done:
  ret i32 1
}

define i32 @bump(i32 %n) {
entry:
  switch i32 %n, label %test [ i32 0, label %done ]
test:
  %sum = add i32 %n, 5
  %big = icmp ugt i32 %sum, 20
  br i1 %big, label %keep, label %done
keep:
  store i32 %sum, ptr @total
  br label %done
done:
  %used = phi i32 [ 0, %entry ], [ 5, %test ], [ %sum, %keep ]
  ret i32 %used
}

define i32 @main() {
entry:
  %a = call i32 @scale(i32 3, i32 4)
  %b = call i32 @bump(i32 2)
  %c = call i32 @bump(i32 30)
  %bc = sub i32 %c, %b
  %abc = mul i32 %a, %bc
  ret i32 %abc
}
