; The caller reads the pair after the region, so it stays. Its marker cannot go along, and comes before the call.
;
;   irx-tui examples/extract/lifetimes.ll --function f --mark fill

declare void @divide(ptr, i32)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

define i32 @f(i32 %n) {
entry:
  %pair = alloca [2 x i32]
  br label %fill

fill:
  call void @llvm.lifetime.start.p0(i64 8, ptr %pair)
  call void @divide(ptr %pair, i32 %n)
  br label %read

read:
  %quotient = load i32, ptr %pair
  call void @llvm.lifetime.end.p0(i64 8, ptr %pair)
  ret i32 %quotient
}
