%pair = type { i32, i32 }

@limit = global i32 90

define i32 @scan(ptr %data, i32 %rows, i32 %columns) #0 {
entry:
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %next.row, %latch ]
  %total = phi i32 [ 0, %entry ], [ %sum, %latch ]
  %finished = icmp eq i32 %row, %rows
  br i1 %finished, label %done, label %inner
inner:
  %column = phi i32 [ 0, %outer ], [ %next.column, %inner ]
  %partial = phi i32 [ %total, %outer ], [ %sum, %inner ]
  %cell = getelementptr %pair, ptr %data, i32 %column
  %value = load i32, ptr %cell, !range !0
  %small = call i32 @_ZN4ring5clampEii(i32 0, i32 %value)
  %sum = add i32 %partial, %small
  %next.column = add i32 %column, 1
  %more = icmp ult i32 %next.column, %columns
  br i1 %more, label %inner, label %latch
latch:
  %next.row = add i32 %row, 1
  br label %outer
done:
  ret i32 %total
}

define i32 @_ZN4ring5clampEii(i32 %low, i32 %high) {
begin:
  br label %test
test:
  %flip = icmp sgt i32 %low, %high
  br i1 %flip, label %merge, label %widen
widen:
  %span = sub i32 %high, %low
  %most = load i32, ptr @limit
  %big = icmp ugt i32 %span, %most
  br i1 %big, label %merge, label %plain
merge:
  %pick = phi i32 [ %low, %test ], [ %span, %widen ]
  ret i32 %pick
plain:
  ret i32 0
}

define i32 @check(i32 %code) {
entry:
  %bad = icmp slt i32 %code, 0
  br i1 %bad, label %panic, label %fine
panic:
  call void @abort()
  unreachable
fine:
  %clamped = call i32 @_ZN4ring5clampEii(i32 1, i32 %code)
  ret i32 %clamped
}

declare void @abort() cold noreturn

attributes #0 = { nounwind }

!0 = !{i32 0, i32 100}
