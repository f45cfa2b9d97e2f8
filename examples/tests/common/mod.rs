use std::path::PathBuf;

pub fn program(name: &str) -> PathBuf {
    let path = std::env::current_exe()
        .unwrap()
        .with_file_name("../examples")
        .join(name)
        .with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        path.exists(),
        "build the programs first: cargo build --examples"
    );
    path
}
