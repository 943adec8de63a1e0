; Two regions with two exits each. Only @clip has a phi in an exit, so extraction gives it one block more.
; Both must still return the same code for the same exit.
;
;   irx-tui outline examples/exit-codes.ll --policy llvm --no-cost --trace

@hits = global i32 0

define i32 @clip(i32 %n, i32 %limit) {
entry:
  switch i32 %n, label %low [ i32 0, label %reject ]
low:
  %twice = shl i32 %n, 1
  %below = icmp slt i32 %n, %limit
  br i1 %below, label %reject, label %high
high:
  store i32 %twice, ptr @hits
  %above = icmp ugt i32 %twice, 99
  br i1 %above, label %reject, label %accept
reject:
  %why = phi i32 [ -1, %entry ], [ %limit, %low ], [ %twice, %high ]
  ret i32 %why
accept:
  ret i32 0
}

define i32 @probe(i32 %n, i32 %limit) {
entry:
  switch i32 %n, label %low [ i32 0, label %reject ]
low:
  %twice = shl i32 %n, 1
  %below = icmp slt i32 %n, %limit
  br i1 %below, label %reject, label %high
high:
  store i32 %twice, ptr @hits
  %above = icmp ugt i32 %twice, 99
  br i1 %above, label %reject, label %accept
reject:
  ret i32 1
accept:
  ret i32 2
}

define i32 @main() {
entry:
  %a = call i32 @clip(i32 3, i32 7)
  %b = call i32 @probe(i32 60, i32 7)
  %c = call i32 @probe(i32 9, i32 7)
  %ab = sub i32 %a, %b
  %abc = mul i32 %ab, %c
  ret i32 %abc
}
