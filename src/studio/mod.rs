pub fn run(_: crate::cli::WindowArgs) -> Result<(), crate::cli::WindowError> {
    Ok(())
}
