//! Lets a program on macOS find the shared library wherever it is put, and not where it was built.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libanimtune.dylib");
    }
}
