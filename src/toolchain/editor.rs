//! Opening the user's editor.

use std::ffi::OsString;
use std::path::Path;

use super::process::{Invocation, RunError};

/// Opens `path` at `line` in `$VISUAL` or `$EDITOR`, and waits for it. The editor takes over the terminal.
pub fn edit(path: &Path, line: usize) -> Result<(), RunError> {
    let setting = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.trim().is_empty());
    // No absolute path looks like an option.
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let editor = invocation(setting.as_deref().unwrap_or(if cfg!(windows) { "notepad" } else { "vi" }), &path, line);
    match editor.command().status().map_err(|error| editor.could_not_run(error))? {
        status if status.success() => Ok(()),
        status => Err(RunError::Failed { command: editor.to_string(), status, messages: String::new() }),
    }
}

/// The setting is a program's path, or a command with arguments. Editors differ in how they take a line.
fn invocation(setting: &str, path: &Path, line: usize) -> Invocation {
    let words = shlex::split(setting).filter(|words| !words.is_empty() && !Path::new(setting).is_file());
    let words = words.unwrap_or_else(|| vec![setting.to_owned()]);
    let editor = Invocation::new(&words[0]).with(&words[1..]);
    let mut path_and_line = OsString::from(path);
    path_and_line.push(format!(":{line}"));
    match Path::new(&words[0]).file_stem().and_then(|name| name.to_str()).unwrap_or_default() {
        "code" | "code-insiders" | "codium" | "cursor" => editor.with(["--goto".into(), path_and_line]),
        "hx" | "helix" | "subl" | "zed" => editor.with([path_and_line]),
        "notepad" => editor.with([path]),
        _ => editor.with([format!("+{line}")]).with([path]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        let command = |setting| invocation(setting, Path::new("/a b/$(x).ll"), 7).to_string();
        assert_eq!(command("vim"), "vim +7 '/a b/$(x).ll'");
        assert_eq!(command("code --wait"), "code --wait --goto '/a b/$(x).ll:7'");
        assert_eq!(command("'/my tools/hx'"), "'/my tools/hx' '/a b/$(x).ll:7'");
    }
}
