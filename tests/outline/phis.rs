//! The three examples of phis at a region's edge.

use irx_tui::outline::{Fate, Policy};

use crate::{POLICIES, assert_same_behaviour, function, outlined, shared, survey};

const EXIT_CODES: &str = include_str!("../../examples/exit-codes.ll");
const PHI_PARAMETER: &str = include_str!("../../examples/phi-parameter.ll");
const LOOP_PHI: &str = include_str!("../../examples/loop-phi.ll");

#[test]
fn the_examples_keep_their_behaviour() {
    for input in [EXIT_CODES, PHI_PARAMETER, LOOP_PHI] {
        assert_same_behaviour(input, &POLICIES.map(|policy| outlined(input, policy)));
    }
}

#[test]
fn exit_codes_agree_although_only_one_region_has_an_exit_phi() {
    for policy in POLICIES {
        let result = outlined(EXIT_CODES, policy);
        for caller in ["clip", "probe"].map(|name| function(&result, name)) {
            let branches: Vec<_> = caller.lines().filter(|line| line.contains("br i1")).collect();
            assert!(matches!(branches[..], [only] if only.ends_with("label %reject, label %accept")), "{result}");
        }
    }
}

#[test]
fn a_merged_exit_phi_takes_the_parameter_that_its_value_became() {
    let result = outlined(PHI_PARAMETER, Policy::Llvm);
    assert!(
        function(&result, "scale").contains("@outlined_ir_func_0(i32 %n, i32 %step, ptr null, i32 -1)"),
        "{result}"
    );
    assert!(function(&result, "bump").contains("@outlined_ir_func_0(i32 %n, i32 5, ptr %used.ce.loc, i32 0)"));
    assert!(shared(&result).contains("phi i32 [ %1, %test_to_outline ], [ %sum, %keep ]"), "{result}");
}

#[test]
fn llvm_drops_a_region_that_stops_short_of_the_branch_to_its_phis() {
    let survey = survey(LOOP_PHI, Policy::Llvm);
    let whole = survey.findings().iter().max_by_key(|finding| finding.length()).unwrap();
    assert!(whole.members.iter().all(|member| matches!(member.fate, Fate::PhiEdges { .. })));
    let reason = survey.explain(whole, whole.members[0]);
    assert!(reason.contains("the edge from %loop is one of them"), "{reason}");
}

#[test]
fn size_passes_those_phis_in() {
    let result = outlined(LOOP_PHI, Policy::Size);
    for caller in ["up", "until"].map(|name| function(&result, name)) {
        let call = caller.lines().find(|line| line.contains("@outlined_ir_func_0(")).unwrap();
        assert!(call.contains("i32 %hash") && call.contains("i32 %i") && !caller.contains(" mul "), "{result}");
    }
}
