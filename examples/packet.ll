; ModuleID = 'packet.c'
source_filename = "packet.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: minsize nounwind optsize uwtable
define dso_local void @put_size(ptr noundef %p, i32 noundef %size) local_unnamed_addr #0 !dbg !13 {
entry:
  tail call void @put_byte(ptr noundef %p, i32 noundef 83) #4, !dbg !16
  %shr = lshr i32 %size, 24, !dbg !17
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr) #4, !dbg !18
  %shr1 = lshr i32 %size, 16, !dbg !19
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr1) #4, !dbg !20
  %shr2 = lshr i32 %size, 8, !dbg !21
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr2) #4, !dbg !22
  tail call void @put_byte(ptr noundef %p, i32 noundef %size) #4, !dbg !23
  %sum = getelementptr inbounds nuw i8, ptr %p, i64 12, !dbg !24
  %0 = load i32, ptr %sum, align 4, !dbg !24, !tbaa !25
  %add = add nsw i32 %0, 5, !dbg !29
  tail call void @flush(ptr noundef %p, i32 noundef %add) #4, !dbg !30
  ret void, !dbg !31
}

; Function Attrs: minsize optsize
declare !dbg !32 void @put_byte(ptr noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: minsize optsize
declare !dbg !33 void @flush(ptr noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: minsize nounwind optsize uwtable
define dso_local void @put_time(ptr noundef %p, i32 noundef %time) local_unnamed_addr #0 !dbg !34 {
entry:
  tail call void @put_byte(ptr noundef %p, i32 noundef 84) #4, !dbg !35
  %shr = lshr i32 %time, 24, !dbg !36
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr) #4, !dbg !37
  %shr1 = lshr i32 %time, 16, !dbg !38
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr1) #4, !dbg !39
  %shr2 = lshr i32 %time, 8, !dbg !40
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr2) #4, !dbg !41
  tail call void @put_byte(ptr noundef %p, i32 noundef %time) #4, !dbg !42
  %sum = getelementptr inbounds nuw i8, ptr %p, i64 12, !dbg !43
  %0 = load i32, ptr %sum, align 4, !dbg !43, !tbaa !25
  %add = add i32 %0, 5, !dbg !44
  tail call void @flush(ptr noundef %p, i32 noundef %add) #4, !dbg !45
  ret void, !dbg !46
}

; Function Attrs: minsize nounwind optsize uwtable
define dso_local void @put_offset(ptr noundef %p, i32 noundef %offset) local_unnamed_addr #0 !dbg !47 {
entry:
  tail call void @put_byte(ptr noundef %p, i32 noundef 79) #4, !dbg !48
  %shr = ashr i32 %offset, 24, !dbg !49
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr) #4, !dbg !50
  %shr1 = ashr i32 %offset, 16, !dbg !51
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr1) #4, !dbg !52
  %shr2 = ashr i32 %offset, 8, !dbg !53
  tail call void @put_byte(ptr noundef %p, i32 noundef %shr2) #4, !dbg !54
  tail call void @put_byte(ptr noundef %p, i32 noundef %offset) #4, !dbg !55
  %sum = getelementptr inbounds nuw i8, ptr %p, i64 12, !dbg !56
  %0 = load i32, ptr %sum, align 4, !dbg !56, !tbaa !25
  %add = add nsw i32 %0, 5, !dbg !57
  tail call void @flush(ptr noundef %p, i32 noundef %add) #4, !dbg !58
  ret void, !dbg !59
}

; Function Attrs: minsize nofree norecurse nosync nounwind optsize memory(argmem: read) uwtable
define dso_local i32 @checksum(ptr noundef readonly captures(none) %data, i32 noundef %length) local_unnamed_addr #2 !dbg !60 {
entry:
  %smax = tail call i32 @llvm.smax.i32(i32 %length, i32 0), !dbg !61
  %wide.trip.count = zext nneg i32 %smax to i64, !dbg !62
  br label %for.cond, !dbg !61

for.cond:                                         ; preds = %if.end, %entry
  %indvars.iv = phi i64 [ %indvars.iv.next, %if.end ], [ 0, %entry ], !dbg !63
  %sum.0 = phi i32 [ %add, %if.end ], [ 0, %entry ], !dbg !63
  %exitcond.not = icmp eq i64 %indvars.iv, %wide.trip.count, !dbg !62
  br i1 %exitcond.not, label %cleanup, label %for.body, !dbg !64

for.body:                                         ; preds = %for.cond
  %arrayidx = getelementptr inbounds nuw i8, ptr %data, i64 %indvars.iv, !dbg !65
  %0 = load i8, ptr %arrayidx, align 1, !dbg !65, !tbaa !66
  %cmp1 = icmp eq i8 %0, 0, !dbg !67
  br i1 %cmp1, label %cleanup, label %if.end, !dbg !68

if.end:                                           ; preds = %for.body
  %conv = zext i8 %0 to i32, !dbg !65
  %mul = mul nsw i32 %sum.0, 31, !dbg !69
  %add = add nsw i32 %mul, %conv, !dbg !70
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !71
  br label %for.cond, !dbg !72, !llvm.loop !73

cleanup:                                          ; preds = %for.body, %for.cond
  ret i32 %sum.0, !dbg !76
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #3

attributes #0 = { minsize nounwind optsize uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { minsize optsize "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { minsize nofree norecurse nosync nounwind optsize memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { minsize nounwind optsize }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "packet.c", directory: ".", checksumkind: CSK_MD5, checksum: "62e7e053873e0f1c8b13e1aee17fe385")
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
!13 = distinct !DISubprogram(name: "put_size", scope: !1, file: !1, line: 13, type: !14, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{}
!16 = !DILocation(line: 14, column: 5, scope: !13)
!17 = !DILocation(line: 15, column: 22, scope: !13)
!18 = !DILocation(line: 15, column: 5, scope: !13)
!19 = !DILocation(line: 16, column: 22, scope: !13)
!20 = !DILocation(line: 16, column: 5, scope: !13)
!21 = !DILocation(line: 17, column: 22, scope: !13)
!22 = !DILocation(line: 17, column: 5, scope: !13)
!23 = !DILocation(line: 18, column: 5, scope: !13)
!24 = !DILocation(line: 19, column: 17, scope: !13)
!25 = !{!26, !10, i64 12}
!26 = !{!"packet", !27, i64 0, !10, i64 8, !10, i64 12}
!27 = !{!"p1 omnipotent char", !28, i64 0}
!28 = !{!"any pointer", !11, i64 0}
!29 = !DILocation(line: 19, column: 21, scope: !13)
!30 = !DILocation(line: 19, column: 5, scope: !13)
!31 = !DILocation(line: 20, column: 1, scope: !13, atomGroup: 1, atomRank: 1)
!32 = !DISubprogram(name: "put_byte", scope: !1, file: !1, line: 10, type: !14, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!33 = !DISubprogram(name: "flush", scope: !1, file: !1, line: 11, type: !14, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!34 = distinct !DISubprogram(name: "put_time", scope: !1, file: !1, line: 22, type: !14, scopeLine: 22, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!35 = !DILocation(line: 23, column: 5, scope: !34)
!36 = !DILocation(line: 24, column: 22, scope: !34)
!37 = !DILocation(line: 24, column: 5, scope: !34)
!38 = !DILocation(line: 25, column: 22, scope: !34)
!39 = !DILocation(line: 25, column: 5, scope: !34)
!40 = !DILocation(line: 26, column: 22, scope: !34)
!41 = !DILocation(line: 26, column: 5, scope: !34)
!42 = !DILocation(line: 27, column: 5, scope: !34)
!43 = !DILocation(line: 28, column: 17, scope: !34)
!44 = !DILocation(line: 28, column: 21, scope: !34)
!45 = !DILocation(line: 28, column: 5, scope: !34)
!46 = !DILocation(line: 29, column: 1, scope: !34, atomGroup: 1, atomRank: 1)
!47 = distinct !DISubprogram(name: "put_offset", scope: !1, file: !1, line: 31, type: !14, scopeLine: 31, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!48 = !DILocation(line: 32, column: 5, scope: !47)
!49 = !DILocation(line: 33, column: 24, scope: !47)
!50 = !DILocation(line: 33, column: 5, scope: !47)
!51 = !DILocation(line: 34, column: 24, scope: !47)
!52 = !DILocation(line: 34, column: 5, scope: !47)
!53 = !DILocation(line: 35, column: 24, scope: !47)
!54 = !DILocation(line: 35, column: 5, scope: !47)
!55 = !DILocation(line: 36, column: 5, scope: !47)
!56 = !DILocation(line: 37, column: 17, scope: !47)
!57 = !DILocation(line: 37, column: 21, scope: !47)
!58 = !DILocation(line: 37, column: 5, scope: !47)
!59 = !DILocation(line: 38, column: 1, scope: !47, atomGroup: 1, atomRank: 1)
!60 = distinct !DISubprogram(name: "checksum", scope: !1, file: !1, line: 40, type: !14, scopeLine: 40, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!61 = !DILocation(line: 42, column: 10, scope: !60)
!62 = !DILocation(line: 42, column: 23, scope: !60, atomGroup: 3, atomRank: 1)
!63 = !DILocation(line: 0, scope: !60)
!64 = !DILocation(line: 42, column: 5, scope: !60, atomGroup: 4, atomRank: 1)
!65 = !DILocation(line: 43, column: 13, scope: !60)
!66 = !{!11, !11, i64 0}
!67 = !DILocation(line: 43, column: 21, scope: !60, atomGroup: 5, atomRank: 2)
!68 = !DILocation(line: 43, column: 21, scope: !60, atomGroup: 5, atomRank: 1)
!69 = !DILocation(line: 45, column: 19, scope: !60)
!70 = !DILocation(line: 45, column: 24, scope: !60, atomGroup: 7, atomRank: 2)
!71 = !DILocation(line: 42, column: 34, scope: !60, atomGroup: 8, atomRank: 2)
!72 = !DILocation(line: 42, column: 5, scope: !60)
!73 = distinct !{!73, !72, !74, !75}
!74 = !DILocation(line: 46, column: 5, scope: !60)
!75 = !{!"llvm.loop.mustprogress"}
!76 = !DILocation(line: 47, column: 5, scope: !60, atomGroup: 11, atomRank: 1)
