//! The `irx-tui` command.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    irx_tui::internals::cli::main()
}
