//! `irx-tui [FILE [AFTER]]`: the explorer.

use std::path::PathBuf;

use super::files::Usage;
use crate::toolchain;
use crate::tui::{self, Config, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "Explorer")]
pub struct Args {
    /// The module or the log of passes to explore, or - for standard input [default: a built-in demo]
    file: Option<PathBuf>,
    /// A later version of the module, to compare it with. This is then the one that is built and edited. A file
    /// that ends in .yaml, or a folder, is taken for --remarks
    after: Option<PathBuf>,
    /// Show the optimization remarks in this YAML file, or in this folder; may be repeated [default: NAME.opt.yaml
    /// beside FILE]
    #[arg(long, value_name = "PATH", requires = "file")]
    remarks: Vec<PathBuf>,
    /// Open this function
    #[arg(long, short, value_name = "NAME")]
    function: Option<String>,
    /// Mark these blocks of the function
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    mark: Vec<String>,
    /// Open at a source line (ring.c:60), a line of the IR, or @function:block
    #[arg(long, value_name = "PLACE", conflicts_with = "function")]
    at: Option<String>,
    /// Run this shell command to make FILE: at the start, on the reload key, and when a watched path changes
    #[arg(long, value_name = "COMMAND", requires = "file")]
    build: Option<String>,
    /// Build again when this file or folder changes; may be repeated
    #[arg(long, value_name = "PATH", requires = "build")]
    watch: Vec<PathBuf>,
    /// Do not reload when FILE changes
    #[arg(long, conflicts_with = "watch")]
    no_watch: bool,
    /// Keep what is forced or excluded in this file [default: the nearest irx.toml]
    #[arg(long, value_name = "TOML")]
    choices: Option<PathBuf>,
    /// dark, light, high-contrast, terminal, or a .tmTheme file
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    /// Draw with ASCII characters only
    #[arg(long)]
    ascii: bool,
    /// Read the settings from this file [default: ~/.config/irx-tui/config.toml]
    #[arg(long, value_name = "TOML")]
    config: Option<PathBuf>,
}

impl Args {
    /// Whether two files are named.
    pub fn is_pair(&self) -> bool {
        self.after.is_some()
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Args {
        file,
        mut after,
        mut remarks,
        function,
        mark: marks,
        at,
        build,
        watch,
        no_watch,
        choices,
        theme,
        ascii,
        config,
    } = args;
    if [&file, &after].iter().all(|path| path.as_deref().is_some_and(toolchain::is_standard_stream)) {
        anyhow::bail!(Usage("only one of the two modules can come from standard input".into()));
    }
    remarks.extend(after.take_if(|path| toolchain::names_remarks(path)));
    let (before, file) = if after.is_some() { (file, after) } else { (None, file) };
    let mut config = Config::load(config.as_deref())?;
    if let Some(theme) = theme {
        config.set_theme(&theme)?;
    }
    if ascii {
        config.use_ascii();
    }
    file.iter().for_each(|file| toolchain::fit_pages_to(file));
    tui::run(Options { file, before, remarks, function, marks, at, build, watch, no_watch, choices }, config)
}
