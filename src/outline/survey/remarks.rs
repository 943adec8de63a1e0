//! The optimization remarks that LLVM's IR outliner would make.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::groups::Survey;
use crate::outline::findings::{Fate, Finding};
use crate::outline::input::Costs;
use crate::remarks::{Arg, DebugLoc, Kind, Remark};
use crate::similar::Candidate;

impl Survey {
    /// Writes a remark for each group that does not pay, and then one for each that is outlined.
    pub fn write_remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut missed: Vec<_> =
            self.findings.iter().filter(|it| it.with_fate(Fate::Unprofitable).next().is_some()).collect();
        missed.sort_by_key(|it| {
            (Reverse((it.length() as usize * it.members.len(), it.length())), it.members[0].candidate)
        });
        missed.into_iter().try_for_each(|finding| self.remark(finding, Fate::Unprofitable).write(out))?;
        self.winners().iter().try_for_each(|finding| self.remark(finding, Fate::Outlined).write(out))
    }

    fn remark(&self, finding: &Finding, fate: Fate) -> Remark {
        let regions: Vec<_> = finding.with_fate(fate).collect();
        let gain = finding.gain().filter(|_| self.options.costs == Costs::Counted).unwrap_or(0);
        let (kind, name, suffix, verb, change, key, amount) = match fate {
            Fate::Outlined => (Kind::Passed, "Outlined", ".outlined", "outlined", "with decrease", "Benefit", gain),
            _ => (
                Kind::Missed,
                "WouldNotDecreaseSize",
                "",
                "did not outline",
                "due to estimated increase",
                "InstructionIncrease",
                -gain,
            ),
        };
        let mut args = vec![
            Arg::string(format!("{verb} ")),
            Arg::string(regions.len()),
            Arg::string(format!(" regions {change} of ")),
            Arg::new(key, amount),
            Arg::string(format!(" {}s at locations ", self.options.policy.unit())),
        ];
        for (index, &region) in regions.iter().enumerate() {
            if index > 0 {
                args.push(Arg::string(" "));
            }
            let location = self.location(region);
            let text = location.as_ref().map_or("<UNKNOWN LOCATION>".into(), DebugLoc::to_string);
            args.push(Arg { location, ..Arg::new("DebugLoc", text) });
        }
        let host = Remark::symbol(&self.document, self.window(regions[0]).function().header.name);
        Remark {
            kind,
            pass: "iroutliner".into(),
            name: name.into(),
            location: self.location(regions[0]),
            function: (host + suffix).into(),
            hotness: None,
            args,
        }
    }

    /// That of the first instruction.
    fn location(&self, region: Candidate) -> Option<DebugLoc> {
        DebugLoc::of(&self.document, self.window(region).data(0).location?)
    }
}
