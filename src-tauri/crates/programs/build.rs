//! On request, keeps all that `tools/package/order` needs to link two of the programs again.

const FOLDER: &str = "CITY_LINKS";

fn main() {
    println!("cargo::rerun-if-env-changed={FOLDER}");
    if let Ok(folder) = std::env::var(FOLDER) {
        for name in ["agents-city", "agents-city-core"] {
            println!("cargo::rustc-link-arg-bin={name}=-Wl,--reproduce={folder}/{name}.tar");
        }
    }
}
