; The loops begin alike and end differently, so the match stops short of the branch that closes them. The phis' edge
; from %loop then comes from outside the region, like that from %entry. The llvm policy drops such a region; the size
; policy leaves the phis behind and passes them in.
;
;   irx-tui why examples/loop-phi.ll @up:loop --policy llvm --no-cost

define i32 @up(i32 %n) {
entry:
  switch i32 %n, label %loop [ i32 0, label %done ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 7, %entry ], [ %mixed, %loop ]
  %wide = mul i32 %hash, 31
  %mixed = xor i32 %wide, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  ret i32 %result
}

define i32 @until(i32 %n) {
entry:
  switch i32 %n, label %loop [ i32 0, label %done ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 7, %entry ], [ %mixed, %loop ]
  %wide = mul i32 %hash, 31
  %mixed = xor i32 %wide, %i
  %next = add i32 %i, 1
  %last = icmp eq i32 %i, %n
  br i1 %last, label %done, label %loop
done:
  ret i32 %n
}

define i32 @main() {
entry:
  %a = call i32 @up(i32 3)
  %b = call i32 @until(i32 4)
  %ab = xor i32 %a, %b
  %status = and i32 %ab, 127
  ret i32 %status
}
