//! Running `llc`'s machine outliner on a module, and reading what it did.

use super::assembly::is_outlined_by_default;
use super::llc::{Llc, ModulePasses};
use super::process::{Cancel, Invocation, RunError, concurrently};
use crate::machine::{AsmFunction, MachineGroup, Mir, locate, machine_groups, parse_assembly};
use crate::remarks::{self, Remark};
use crate::syntax::Document;

/// The option that runs the outliner on all functions.
pub const ENABLE_OUTLINER: &str = "-enable-machine-outliner";

/// Which functions the user wants the outliner to run on.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Enable {
    /// Those that `llc` runs it on by itself, or all if that gives nothing.
    #[default]
    AsByDefault,
    Always,
}

/// How the outliner came to run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OutlinerMode {
    /// With no option, on the functions that are `minsize`, of which there are this many.
    Default { minsize: usize },
    /// With [`ENABLE_OUTLINER`].
    Enabled(WhyEnabled),
    /// The target has none, even then.
    Missing,
}

/// Why the outliner was run with [`ENABLE_OUTLINER`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum WhyEnabled {
    Asked,
    OffForTarget,
    NoMinsize,
    NothingByDefault,
}

/// What the machine outliner did to a module.
#[derive(Debug)]
pub struct OutlinerRun {
    pub command: String,
    pub mode: OutlinerMode,
    /// Those that were outlined come first. Then the one that saves more does.
    pub groups: Vec<MachineGroup>,
    /// Why the groups have only the places that the remarks give, and the missed ones no instructions.
    pub not_located: Option<String>,
}

impl Llc {
    /// Compiles the whole of a module, since the outliner looks at all its functions.
    pub fn machine_outliner(
        &self,
        document: &Document,
        enable: Enable,
        cancel: &Cancel,
    ) -> Result<OutlinerRun, RunError> {
        let plain = self.with_options(document, ["-o", "-"]);
        let enabled = plain.clone().with([ENABLE_OUTLINER]);
        let has_outliner = |command| ModulePasses::of(command, document, cancel).map(|passes| passes.machine_outliner);
        let minsize = document.definitions().filter(|&global| is_outlined_by_default(document, global)).count();
        let why = match enable {
            _ if !has_outliner(&enabled)? => {
                let (command, mode) = (enabled.to_string(), OutlinerMode::Missing);
                return Ok(OutlinerRun { command, mode, groups: Vec::new(), not_located: None });
            }
            Enable::Always => WhyEnabled::Asked,
            _ if !has_outliner(&plain)? => WhyEnabled::OffForTarget,
            _ if minsize == 0 => WhyEnabled::NoMinsize,
            _ => match run(&plain, OutlinerMode::Default { minsize }, document, cancel)? {
                run if run.groups.is_empty() => WhyEnabled::NothingByDefault,
                run => return Ok(run),
            },
        };
        run(&enabled, OutlinerMode::Enabled(why), document, cancel)
    }
}

fn run(
    command: &Invocation,
    mode: OutlinerMode,
    document: &Document,
    cancel: &Cancel,
) -> Result<OutlinerRun, RunError> {
    let module = document.to_bytes();
    let compile =
        || with_remarks(command, &module, cancel).map(|(remarks, assembly)| machine_groups(&remarks, &assembly));
    let (groups, mir) =
        concurrently(compile, || command.clone().with(["-stop-before=machine-outliner"]).output(&module, cancel));
    let mut groups = groups?;
    let not_located = if groups.is_empty() { None } else { locate_in(mir, &mut groups, command, cancel).err() };
    groups.sort_by_key(|group| (!group.is_outlined(), -group.gain()));
    Ok(OutlinerRun {
        command: command.to_string(),
        mode,
        groups,
        not_located: not_located.map(|error| error.to_string()),
    })
}

/// The two runs that [`locate`] asks for.
fn locate_in(
    mir: Result<Vec<u8>, RunError>,
    groups: &mut [MachineGroup],
    command: &Invocation,
    cancel: &Cancel,
) -> Result<(), RunError> {
    let text = String::from_utf8_lossy(&mir?).into_owned();
    let (mir, resume) = (Mir::parse(&text), command.clone().with(["-x", "mir"]));
    let outline =
        resume.clone().with(["-start-before=machine-outliner", "-stop-after=machine-outliner", "-filetype=null"]);
    let (outlined, labelled) = concurrently(
        || with_remarks(&outline, mir.with_numbers_as_lines().as_bytes(), cancel),
        || resume.with(["-start-after=machine-outliner"]).output(mir.with_labels().as_bytes(), cancel),
    );
    locate(groups, &mir, &outlined?.0, &parse_assembly(&String::from_utf8_lossy(&labelled?)));
    Ok(())
}

/// The outliner's remarks, and the assembly.
fn with_remarks(
    command: &Invocation,
    input: &[u8],
    cancel: &Cancel,
) -> Result<(Vec<Remark>, Vec<AsmFunction>), RunError> {
    let file = tempfile::NamedTempFile::new().map_err(|error| command.could_not_run(error))?;
    let options =
        ["-pass-remarks-filter=machine-outliner".as_ref(), "-pass-remarks-output".as_ref(), file.path().as_os_str()];
    let assembly = command.clone().with(options).output(input, cancel)?;
    let yaml = std::fs::read(file.path()).map_err(|error| command.could_not_run(error))?;
    let remarks = remarks::read(&yaml).map_err(|error| RunError::BadRemarks { command: command.to_string(), error })?;
    Ok((remarks.remarks, parse_assembly(&String::from_utf8_lossy(&assembly))))
}
