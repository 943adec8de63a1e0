; Only the region uses the buffer, and its life starts and ends there. So it moves along instead of being passed.
;
;   irx-tui examples/extract/sink-allocas.ll --function f --mark report

declare void @format(ptr, i32)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define void @f(i32 %code) {
entry:
  %buffer = alloca [256 x i8]
  %failed = icmp ne i32 %code, 0
  br i1 %failed, label %report, label %done

report:
  call void @llvm.lifetime.start.p0(i64 256, ptr %buffer)
  call void @format(ptr %buffer, i32 %code)
  call void @llvm.lifetime.end.p0(i64 256, ptr %buffer)
  br label %done

done:
  ret void
}
