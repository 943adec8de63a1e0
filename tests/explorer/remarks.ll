; What a compiler might make of `remarks.c`: `get` is inlined into `sum`, and both are inlined into `main`.

define i32 @main(ptr %p) !dbg !10 {
entry:
  %direct = load i32, ptr %p, !dbg !20
  br label %loop
loop:
  %address = getelementptr i8, ptr %p, i64 4, !dbg !22
  %nested = load i32, ptr %address, !dbg !22
  %total = add i32 %direct, %nested, !dbg !25
  %twice = shl i32 %total, 1, !dbg !26
  ret i32 %twice, !dbg !27
}

define void @_ZN4ring4pushEi() {
entry:
  call void @first()
  call void @second()
  ret void
}

declare void @first()
declare void @second()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "remarks.c", directory: "/project")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!10 = distinct !DISubprogram(name: "main", file: !1, line: 5, type: !3, scopeLine: 5, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "get", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "sum<signed int>", file: !1, line: 2, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!20 = !DILocation(line: 1, column: 26, scope: !11, inlinedAt: !21)
!21 = distinct !DILocation(line: 6, column: 13, scope: !10)
!22 = !DILocation(line: 1, column: 26, scope: !11, inlinedAt: !23)
!23 = distinct !DILocation(line: 3, column: 12, scope: !12, inlinedAt: !24)
!24 = distinct !DILocation(line: 7, column: 10, scope: !10)
!25 = !DILocation(line: 7, column: 7, scope: !10)
!26 = !DILocation(line: 9, column: 14, scope: !10)
!27 = !DILocation(line: 9, column: 5, scope: !10)
