//! The pairs in `pairs/`. Each file has the earlier module, the line `; AFTER`, and the later module. Its `; EXPECT:` line
//! gives the start of one result. If that is `equivalent`, all must be.

use crate::results;

#[test]
fn each_has_the_result_that_it_expects() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/validate/pairs")).unwrap();
    let paths = Vec::from_iter(folder.map(|entry| entry.unwrap().path()));
    assert!(!paths.is_empty());
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let (before, after) = text.split_once("; AFTER").unwrap();
        let expected = before.lines().find_map(|line| line.strip_prefix("; EXPECT: ")).unwrap();
        let found = results(before, after);
        let count = found.iter().filter(|line| line.split_once(' ').unwrap().1.starts_with(expected)).count();
        assert!(count > 0 && (expected != "equivalent" || count == found.len()), "{}: {found:#?}", path.display());
    }
}
