use tauri_build::Attributes;

fn main() -> tauri_build::Result<()> {
    // There are none. Unless told where they would be, Tauri watches their missing folder, and
    // Cargo then compiles the shell again at every build.
    tauri_build::try_build(Attributes::new().capabilities_path_pattern("capabilities/*"))
}
