//! The `animtune` program.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "studio")]
    let window = Some(animtune::studio::run as animtune::cli::OpenWindow);
    #[cfg(not(feature = "studio"))]
    let window = None;
    animtune::cli::run(window)
}
