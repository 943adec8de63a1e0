//! The functions that compilers and linkers know by their names.

use std::sync::LazyLock;

use super::names::Names;

/// What a function's name says about it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum KnownName {
    /// It returns twice, whether or not it is marked so.
    ReturnsTwice,
    /// A builtin that the optimiser makes calls of, out of loops and stores, and expands where a length is constant.
    Idiom,
    /// A builtin of `<math.h>`, which some constants turn into a few instructions.
    Math,
    /// Another function of the C or C++ library that calls nothing back.
    Builtin,
    /// A later stage resolves each call by its constant arguments.
    Resolved,
    /// Instrumentation calls it, and spares its body by its name.
    Hook,
    /// It belongs to the implementation, which may treat it in any way.
    Reserved,
    /// It is the program's own.
    Ordinary,
}

const IDIOMS: &str = "bcmp calloc memcmp memcpy memmove memset strlen wcslen";

/// The functions of `<math.h>`, which also come with the suffixes `f` and `l`.
const MATH: &str = "acos asin atan atan2 cbrt ceil copysign cos cosh exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin
    fmod frexp hypot ldexp llrint llround log log10 log1p log2 lrint lround modf nearbyint pow remainder rint round
    roundeven scalbn sin sincos sinh sqrt tan tanh trunc";

#[rustfmt::skip]
const TABLE: &[(&str, KnownName)] = &[
    ("getcontext qsetjmp rfork savectx setjmp setjmp3 setjmp_syscall setjmpex sigsetjmp swapcontext vfork
      intrinsic_setjmp intrinsic_setjmpex builtin_setjmp", KnownName::ReturnsTwice),
    (IDIOMS, KnownName::Idiom),
    (MATH, KnownName::Math),
    ("abort abs aligned_alloc alloca atof atoi atol bcopy bzero close fclose fflush ffs fgets fopen fprintf fputc fputs
      fread free fseek fwrite isascii isdigit labs llabs longjmp malloc mcount memccpy memchr mempcpy memrchr munmap
      posix_memalign printf putc putchar puts read realloc siglongjmp snprintf sprintf stpcpy stpncpy strcasecmp strcat
      strchr strcmp strcoll strcpy strcspn strdup strerror strncasecmp strncat strncmp strncpy strndup strnlen strpbrk
      strrchr strspn strstr strtod strtol strtoll strtoul strtoull toascii tolower toupper vfprintf vprintf vsnprintf
      write _Zda* _Zdl* _Zna* _Znw*", KnownName::Builtin),
    ("__builtin_* __enzyme_* __nvvm_reflect* __spirv_* emscripten_asm_const*", KnownName::Resolved),
    ("__asan_* __cyg_profile_* __hwasan_* __msan_* __sanitizer_* __tsan_*", KnownName::Hook),
    // The mangled names of C++ and Rust.
    ("_R* _Z*", KnownName::Ordinary),
    ("_* \\01* dlopen dlsym emscripten_* llvm.* objc_*", KnownName::Reserved),
];

static NAMES: LazyLock<Names<KnownName>> = LazyLock::new(|| Names::new(TABLE.iter().copied()));

impl KnownName {
    /// What is known of the function with this name.
    pub fn of(name: &str) -> Self {
        // C libraries add underscores, and `\01` keeps a back end from adding one.
        let bare = name.trim_start_matches("\\01").trim_start_matches('_');
        let math = || NAMES.exact(name.strip_suffix(['f', 'l'])?).filter(|&known| known == Self::Math);
        match NAMES.exact(bare) {
            Some(Self::ReturnsTwice) => Self::ReturnsTwice,
            _ => NAMES.get(name).or_else(math).unwrap_or(Self::Ordinary),
        }
    }

    /// Whether it is a function of the library that calls nothing back.
    pub fn is_builtin(self) -> bool {
        matches!(self, Self::Idiom | Self::Math | Self::Builtin)
    }
}

/// The names of all [idioms](KnownName::Idiom).
pub fn idioms() -> impl Iterator<Item = &'static str> {
    IDIOMS.split_whitespace()
}
