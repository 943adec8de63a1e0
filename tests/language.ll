; The corners of the language that compilers rarely write.

%"struct with spaces" = type <{ i8, [2 x { half, ptr addrspace(1) }] }>

@table = global [1 x ptr] [ptr blockaddress(@jumps, %2)]
@"odd\22name" = thread_local global %"struct with spaces" zeroinitializer

declare i32 @__CxxFrameHandler3(...)
declare void @sink(...)

define void @jumps(ptr %0) {
  indirectbr ptr %0, [label %2, label %asm]
2:
  unreachable
asm:
  %out = callbr i32 asm sideeffect "jmp ${1:l}", "=r,!i"() to label %done [label %2]
done:
  ret void
}

define <2 x float> @numbers(<2 x float> %v, i128 %wide, ptr %p, <vscale x 1 x i8> %s) {
  %a = fadd reassoc nsz <2 x float> %v, splat (float 0x3FF8000000000000)
  %b = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %c = icmp samesign ult i128 %wide, -170141183460469231731687303715884105728
  %d = select fast i1 %c, <2 x float> %a, <2 x float> %b
  %e = fneg <2 x float> %d
  %f = freeze <vscale x 1 x i8> %s
  %g = trunc nuw nsw i128 %wide to i8
  %h = cmpxchg weak volatile ptr %p, i8 %g, i8 1 syncscope("singlethread") acq_rel monotonic, align 1
  %i = extractvalue { i8, i1 } %h, 1
  %j = atomicrmw fmax ptr %p, float 1.0 seq_cst, align 4
  %k = getelementptr nusw nuw %"struct with spaces", ptr %p, i64 0, i32 1, i64 1
  %l = va_arg ptr %p, x86_fp80
  fence release
  call void (...) @sink(x86_fp80 0xK3FFF8000000000000000, i64 ptrtoint (ptr getelementptr (i8, ptr @table, i64 1) to i64))
  ret <2 x float> %e
}

define void @funclets() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void (...) @sink() [ "tag"(i32 1, i32 2) ] to label %done unwind label %clean
clean:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %caught = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %caught to label %done
done:
  ret void
}
