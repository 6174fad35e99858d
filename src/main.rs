//! The `animtune` program.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "studio")]
    let window = Some(open_window as animtune::cli::OpenWindow);
    #[cfg(not(feature = "studio"))]
    let window = None;
    animtune::cli::run(window)
}

#[cfg(feature = "studio")]
fn open_window(args: animtune::cli::WindowArgs) -> Result<(), animtune::cli::WindowError> {
    #[cfg(windows)]
    close_own_console();
    animtune::studio::run(args)
}

/// The commands need a console program, and Windows gives one that is started by a double click a console of its own.
/// A terminal's console has its shell on it too, and is kept.
#[cfg(all(windows, feature = "studio"))]
fn close_own_console() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut processes = [0_u32; 2];
    // SAFETY: the list is as long as the count says, and neither call has another condition.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
}
