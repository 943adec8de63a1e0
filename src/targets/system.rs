//! Operating systems, by the later parts of a target triple.

/// What a program runs on.
#[derive(Clone, Copy, Debug)]
pub struct System {
    /// Whether a C library is sure to be there.
    pub has_c_library: bool,
    /// Whether a function that is only ever called may be bound at its first call, and so be missing until then.
    pub binds_lazily: bool,
    /// Whether calls follow Microsoft's ABI, which has fewer registers for arguments, and no `preserve_mostcc`.
    pub has_microsoft_abi: bool,
}

const UNIX: System = System { has_c_library: true, binds_lazily: true, has_microsoft_abi: false };

const STATIC: System = System { binds_lazily: false, ..UNIX };

/// By the starts of a triple's later parts. The first row that fits counts.
#[rustfmt::skip]
const SYSTEMS: &[(&[&str], System)] = &[
    (&["aix", "darwin", "dragonfly", "emscripten", "freebsd", "fuchsia", "haiku", "hurd", "illumos", "ios", "linux",
       "macos", "netbsd", "openbsd", "solaris", "tvos", "watchos", "xros"], UNIX),
    (&["cygwin", "mingw", "win32", "windows"], System { has_microsoft_abi: true, ..UNIX }),
    (&["uefi"], System { has_c_library: false, binds_lazily: false, has_microsoft_abi: true }),
    (&["wasi"], STATIC),
    (&["elf", "none"], System { has_c_library: false, ..STATIC }),
];

impl System {
    /// The system of a triple. A module without one is taken for a whole program on the machine at hand.
    pub fn of(triple: &str) -> Self {
        let is_named = |name: &&str| triple.split('-').skip(1).any(|part| part.starts_with(name));
        let listed = SYSTEMS.iter().find(|(names, _)| names.iter().any(is_named)).map(|&(_, system)| system);
        listed.unwrap_or(if triple.is_empty() { STATIC } else { Self { has_c_library: false, ..UNIX } })
    }
}
