#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    motifs_cli::install_signal_handlers();
    motifs_cli::run(std::env::args_os()).into()
}
