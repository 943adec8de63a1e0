//! What a log holds, as of one moment of its reading.

use std::sync::Arc;
use std::time::Duration;

use crate::passes::{Listed, Messages};
use crate::syntax::demangle;
use crate::toolchain::{Cancel, LogFile};
use crate::workspace::names::capitalised;

/// How often the screen catches up with a log that is being read.
const PERIOD: Duration = Duration::from_millis(100);

/// All that is shown of a log beside one function.
pub struct Contents {
    pub file: Arc<LogFile>,
    pub functions: Vec<Listed>,
    pub dump_count: usize,
    pub messages: Messages,
    /// A sentence on each sign that it has ended badly.
    pub warnings: Vec<String>,
    /// How far the reading has got, until it ends.
    pub progress: Option<String>,
    bytes_read: u64,
}

impl Contents {
    /// What has been read by now.
    pub fn of(file: &Arc<LogFile>) -> Self {
        let reading = file.reading();
        let log = reading.log();
        let problem = reading.problem.iter().map(|problem| capitalised(&format!("the log {problem}")));
        Self {
            file: file.clone(),
            functions: log.functions().collect(),
            dump_count: log.dump_count(),
            messages: log.messages.clone(),
            warnings: log.warnings().chain(problem).collect(),
            progress: (!reading.is_finished).then(|| reading.to_string()),
            bytes_read: reading.bytes,
        }
    }

    /// Waits until more has been read than this.
    pub fn next(&self, cancel: &Cancel) -> Self {
        let has_news = || {
            let reading = self.file.wait(PERIOD);
            reading.is_finished || reading.bytes > self.bytes_read
        };
        while !has_news() && !cancel.is_cancelled() {}
        Self::of(&self.file)
    }

    /// A function's demangled name, with its module if the log has several.
    pub fn title(&self, index: usize) -> String {
        let Listed { symbol, module, .. } = &self.functions[index];
        demangle(symbol) + &module.as_ref().map(|module| format!(" in {module}")).unwrap_or_default()
    }

    /// The index of the function that a user means by `name`.
    pub fn position(&self, name: &str) -> anyhow::Result<usize> {
        let named = self.file.reading().log().functions_named(name)?;
        let position = self.functions.iter().position(|function| named.contains(&function.id));
        position.ok_or_else(|| anyhow::anyhow!("{name} has not been read yet"))
    }
}
