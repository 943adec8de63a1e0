//! Parses command lines, and words the help and an error.

use clap::{Command, arg, value_parser};

fn main() {
    for round in 0..50 {
        let copy = Command::new("copy").args([arg!(<FROM> ... "What to copy"), arg!(-f --force "Overwrite")]);
        let jobs = arg!(-j --jobs <N> "How many at once").value_parser(value_parser!(u16).range(1..));
        let mut tool = Command::new("tool").version("1.0").arg(jobs).subcommand(copy);
        let found = tool.try_get_matches_from_mut(["tool", "-j4", "copy", "-f", "a", "b"]).unwrap();
        let error = tool.try_get_matches_from_mut(["tool", "--job", "0"]).unwrap_err();
        println!("{round} {:?} {error} {}", found.get_one::<u16>("jobs"), tool.render_long_help());
    }
}
