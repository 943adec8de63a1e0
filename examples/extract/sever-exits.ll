; Two edges lead from the region to one phi, and after the call nothing tells them apart. So the choice moves inside,
; and its result is the only output.
;
;   irx-tui examples/extract/sever-exits.ll --function f --mark compare,smaller

define i32 @f(i32 %a, i32 %b, ptr %misses) {
entry:
  br label %compare

compare:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %smaller, label %join

smaller:
  store i32 1, ptr %misses
  br label %join

join:
  %larger = phi i32 [ %a, %compare ], [ %b, %smaller ]
  ret i32 %larger
}
