//! What involves the world outside: measuring with `llc`, comparing with `opt`, and exporting.

mod compare;
mod export;
mod measure;

use std::sync::Arc;

pub use self::measure::Measurements;
use super::app::{App, Screen};
use super::steps::Subject;
use crate::outline::Survey;
use crate::syntax::Global;
use crate::workspace::Region;

/// What a tool is applied to.
#[derive(Clone)]
enum Target {
    Region(Region),
    Group(Group),
}

/// One finding of a survey.
#[derive(Clone)]
struct Group {
    survey: Arc<Survey>,
    index: usize,
}

impl Group {
    /// The functions that its members are in.
    fn hosts(&self) -> Vec<Global> {
        let members = self.survey.findings()[self.index].candidates();
        let mut hosts: Vec<_> = members.map(|member| self.survey.window(member).body.global).collect();
        hosts.dedup();
        hosts
    }
}

impl App {
    /// The group or the region that the screen is about, or why there is none.
    fn target(&self) -> Result<Target, String> {
        match (self.screen, self.steps.subject) {
            (Screen::Candidates, _) | (Screen::Steps, Subject::Group) => {
                let (survey, index) = self.group_in_view().ok_or("Choose a group first")?;
                Ok(Target::Group(Group { survey, index }))
            }
            _ => self.region().map(Target::Region),
        }
    }
}
