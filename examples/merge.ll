; Two functions that are alike, but for a gap and a constant: `irx-tui merge examples/merge.ll`
target triple = "x86_64-unknown-linux-gnu"

declare ptr @find(ptr, ptr)
declare void @lock(ptr)
declare void @unlock(ptr)
declare void @flush(ptr, i32)
declare void @stamp(ptr, ptr, ptr)
declare void @notify(ptr, ptr, i32)
declare void @report(ptr, ptr, i32)

@clock = external global i64
@missing = constant [14 x i8] c"no such entry\00"

define i32 @enable(ptr %table, ptr %name) minsize nounwind {
entry:
  call void @lock(ptr %table)
  %item = call ptr @find(ptr %table, ptr %name)
  %is_missing = icmp eq ptr %item, null
  br i1 %is_missing, label %fail, label %found
fail:
  call void @report(ptr @missing, ptr %name, i32 2)
  br label %done
found:
  %flags = load i32, ptr %item
  %changed = or i32 %flags, 4
  store i32 %changed, ptr %item
  call void @stamp(ptr %item, ptr @clock, ptr %name)
  call void @notify(ptr %table, ptr %item, i32 1)
  br label %done
done:
  %status = phi i32 [ -1, %fail ], [ 0, %found ]
  call void @unlock(ptr %table)
  ret i32 %status
}

define i32 @disable(ptr %table, ptr %name) minsize nounwind {
entry:
  call void @lock(ptr %table)
  %item = call ptr @find(ptr %table, ptr %name)
  %is_missing = icmp eq ptr %item, null
  br i1 %is_missing, label %fail, label %found
fail:
  call void @report(ptr @missing, ptr %name, i32 2)
  br label %done
found:
  %flags = load i32, ptr %item
  call void @flush(ptr %item, i32 %flags)
  %changed = and i32 %flags, -5
  store i32 %changed, ptr %item
  call void @stamp(ptr %item, ptr @clock, ptr %name)
  call void @notify(ptr %table, ptr %item, i32 0)
  br label %done
done:
  %status = phi i32 [ -1, %fail ], [ 0, %found ]
  call void @unlock(ptr %table)
  ret i32 %status
}
