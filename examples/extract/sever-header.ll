; The loop is entered from two blocks, but a call has one way in. So the phi that chooses between them stays in the
; caller, and a twin takes over the loop's own edge.
;
;   irx-tui examples/extract/sever-header.ll --function f --mark loop

define void @f(i1 %skip_first, ptr %cell) {
entry:
  br i1 %skip_first, label %skip, label %loop

skip:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ 1, %skip ], [ %next, %loop ]
  store volatile i32 %i, ptr %cell
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done

done:
  ret void
}
