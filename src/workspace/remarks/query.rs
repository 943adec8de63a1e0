//! The words by which remarks are filtered.

use super::list::ListedRemark;

/// What the user has typed. A remark must pass each of its words.
pub(super) struct Query(Vec<Term>);

struct Term {
    part: RemarkPart,
    /// In lower case. Any one of them may match.
    alternatives: Vec<String>,
    is_excluded: bool,
}

#[derive(Clone, Copy)]
enum RemarkPart {
    Kind,
    Pass,
    Function,
    Any,
}

const PREFIXES: [(&str, RemarkPart); 3] =
    [("kind:", RemarkPart::Kind), ("pass:", RemarkPart::Pass), ("fn:", RemarkPart::Function)];

impl Query {
    /// Reads words such as `kind:missed`, `pass:gvn,licm`, `fn:push`, `ring.c:60` and `-unavailable`.
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase().split_whitespace().filter_map(Term::new).collect())
    }

    pub fn admits(&self, listed: &ListedRemark) -> bool {
        self.0.iter().all(|term| term.matches(listed) != term.is_excluded)
    }
}

impl Term {
    /// A word that is still being typed, such as `-` or `pass:`, gives none.
    fn new(word: &str) -> Option<Self> {
        let (is_excluded, word) = word.strip_prefix('-').map_or((false, word), |rest| (true, rest));
        let prefixed = PREFIXES.into_iter().find_map(|(prefix, part)| Some((part, word.strip_prefix(prefix)?)));
        let (part, text) = prefixed.unwrap_or((RemarkPart::Any, word));
        let alternatives: Vec<_> = text.split(',').filter(|it| !it.is_empty()).map(String::from).collect();
        (!alternatives.is_empty()).then_some(Self { part, alternatives, is_excluded })
    }

    fn matches(&self, listed: &ListedRemark) -> bool {
        let starts = |name: &str, start: &str| name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
        self.alternatives.iter().any(|wanted| match self.part {
            RemarkPart::Kind => starts(listed.remark.kind.into(), wanted),
            RemarkPart::Pass => starts(&listed.remark.pass, wanted),
            RemarkPart::Function => listed.function.to_lowercase().contains(wanted),
            RemarkPart::Any => listed.searched.contains(wanted),
        })
    }
}
