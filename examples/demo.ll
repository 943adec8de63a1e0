; The built-in demo. Space marks a block, ] steps through its extraction, and 3 lists what the outliner would share.

target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, i32 }

@limit = global i32 90

; A loop nest. L marks the loop at the cursor.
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

; Mark test and widen: two edges lead from them to one phi, which extraction must sever.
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

; The cold path never returns. r offers it as a region.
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

; These two differ in one constant, which becomes a parameter of the function that they share.
define void @put_size(ptr %out, i32 %value) #0 {
entry:
  call void @put_byte(ptr %out, i32 83)
  %top = lshr i32 %value, 16
  %is.short = icmp eq i32 %top, 0
  br i1 %is.short, label %low, label %high
high:
  %first = lshr i32 %value, 24
  call void @put_byte(ptr %out, i32 %first)
  call void @put_byte(ptr %out, i32 %top)
  br label %low
low:
  %third = lshr i32 %value, 8
  call void @put_byte(ptr %out, i32 %third)
  call void @put_byte(ptr %out, i32 %value)
  ret void
}

define void @put_time(ptr %out, i32 %value) #0 {
entry:
  call void @put_byte(ptr %out, i32 84)
  %top = lshr i32 %value, 16
  %is.short = icmp eq i32 %top, 0
  br i1 %is.short, label %low, label %high
high:
  %first = lshr i32 %value, 24
  call void @put_byte(ptr %out, i32 %first)
  call void @put_byte(ptr %out, i32 %top)
  br label %low
low:
  %third = lshr i32 %value, 8
  call void @put_byte(ptr %out, i32 %third)
  call void @put_byte(ptr %out, i32 %value)
  ret void
}

; This one shifts in another way. P on put_size and then w here shows the mismatch.
define void @put_offset(ptr %out, i32 %value) #0 {
entry:
  call void @put_byte(ptr %out, i32 79)
  %top = ashr i32 %value, 16
  %is.short = icmp eq i32 %top, 0
  br i1 %is.short, label %low, label %high
high:
  %first = lshr i32 %value, 24
  call void @put_byte(ptr %out, i32 %first)
  call void @put_byte(ptr %out, i32 %top)
  br label %low
low:
  %third = lshr i32 %value, 8
  call void @put_byte(ptr %out, i32 %third)
  call void @put_byte(ptr %out, i32 %value)
  ret void
}

declare void @put_byte(ptr, i32)
declare void @abort() cold noreturn

attributes #0 = { nounwind }

!0 = !{i32 0, i32 100}
