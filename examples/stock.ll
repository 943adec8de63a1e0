; ModuleID = '<stdin>'
source_filename = "stock.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.apples = type { i32 }
%struct.pears = type { i32 }

; Function Attrs: nounwind uwtable
define dso_local void @restock_apples(ptr noundef %shelf) #0 !dbg !13 {
entry:
  call void @add_apples(ptr noundef %shelf, i32 noundef 6), !dbg !16
  ret void, !dbg !17
}

; Function Attrs: nounwind uwtable
define internal void @add_apples(ptr noundef %to, i32 noundef %more) #0 !dbg !18 {
entry:
  %count = getelementptr inbounds nuw %struct.apples, ptr %to, i32 0, i32 0, !dbg !19
  %0 = load i32, ptr %count, align 4, !dbg !20, !tbaa !21
  %add = add nsw i32 %0, %more, !dbg !23
  store i32 %add, ptr %count, align 4, !dbg !24, !tbaa !21
  ret void, !dbg !25
}

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @restock_pears(ptr noundef %shelf, ptr noundef %crate) #1 !dbg !26 {
entry:
  %count = getelementptr inbounds nuw %struct.pears, ptr %crate, i32 0, i32 0, !dbg !27
  store i32 5, ptr %count, align 4, !dbg !28, !tbaa !29
  call void @add_pears(ptr noundef %shelf, i32 noundef 2), !dbg !31
  %count1 = getelementptr inbounds nuw %struct.pears, ptr %crate, i32 0, i32 0, !dbg !32
  %0 = load i32, ptr %count1, align 4, !dbg !33, !tbaa !29
  ret i32 %0, !dbg !34
}

; Function Attrs: nounwind uwtable
define internal void @add_pears(ptr noundef %to, i32 noundef %more) #0 !dbg !35 {
entry:
  %count = getelementptr inbounds nuw %struct.pears, ptr %to, i32 0, i32 0, !dbg !36
  %0 = load i32, ptr %count, align 4, !dbg !37, !tbaa !29
  %add = add nsw i32 %0, %more, !dbg !38
  store i32 %add, ptr %count, align 4, !dbg !39, !tbaa !29
  ret void, !dbg !40
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 !dbg !41 {
entry:
  %pears = alloca %struct.pears, align 4
  call void @llvm.lifetime.start.p0(ptr %pears) #3, !dbg !42
  %call = call i32 @restock_pears(ptr noundef %pears, ptr noundef %pears), !dbg !43
  call void @llvm.lifetime.end.p0(ptr %pears) #3, !dbg !44
  ret i32 %call, !dbg !45
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "stock.c", directory: ".", checksumkind: CSK_MD5, checksum: "47dca18aa0d032713a32793788dad31e")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !DISubprogram(name: "restock_apples", scope: !1, file: !1, line: 12, type: !14, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{}
!16 = !DILocation(line: 12, column: 45, scope: !13)
!17 = !DILocation(line: 12, column: 67, scope: !13, atomGroup: 1, atomRank: 1)
!18 = distinct !DISubprogram(name: "add_apples", scope: !1, file: !1, line: 9, type: !14, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!19 = !DILocation(line: 9, column: 59, scope: !18)
!20 = !DILocation(line: 9, column: 65, scope: !18)
!21 = !{!22, !10, i64 0}
!22 = !{!"apples", !10, i64 0}
!23 = !DILocation(line: 9, column: 65, scope: !18, atomGroup: 1, atomRank: 2)
!24 = !DILocation(line: 9, column: 65, scope: !18, atomGroup: 1, atomRank: 1)
!25 = !DILocation(line: 9, column: 74, scope: !18, atomGroup: 2, atomRank: 1)
!26 = distinct !DISubprogram(name: "restock_pears", scope: !1, file: !1, line: 14, type: !14, scopeLine: 14, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!27 = !DILocation(line: 15, column: 12, scope: !26)
!28 = !DILocation(line: 15, column: 18, scope: !26, atomGroup: 1, atomRank: 1)
!29 = !{!30, !10, i64 0}
!30 = !{!"pears", !10, i64 0}
!31 = !DILocation(line: 16, column: 5, scope: !26)
!32 = !DILocation(line: 17, column: 19, scope: !26)
!33 = !DILocation(line: 17, column: 19, scope: !26, atomGroup: 2, atomRank: 2)
!34 = !DILocation(line: 17, column: 5, scope: !26, atomGroup: 2, atomRank: 1)
!35 = distinct !DISubprogram(name: "add_pears", scope: !1, file: !1, line: 10, type: !14, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!36 = !DILocation(line: 10, column: 57, scope: !35)
!37 = !DILocation(line: 10, column: 63, scope: !35)
!38 = !DILocation(line: 10, column: 63, scope: !35, atomGroup: 1, atomRank: 2)
!39 = !DILocation(line: 10, column: 63, scope: !35, atomGroup: 1, atomRank: 1)
!40 = !DILocation(line: 10, column: 72, scope: !35, atomGroup: 2, atomRank: 1)
!41 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 20, type: !14, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!42 = !DILocation(line: 21, column: 5, scope: !41)
!43 = !DILocation(line: 22, column: 12, scope: !41, atomGroup: 2, atomRank: 2)
!44 = !DILocation(line: 23, column: 1, scope: !41)
!45 = !DILocation(line: 22, column: 5, scope: !41, atomGroup: 2, atomRank: 1)
