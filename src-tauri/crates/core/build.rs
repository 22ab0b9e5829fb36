fn main() {
    // `include_dir!` does not tell Cargo about the files that it embeds.
    println!("cargo:rerun-if-changed=../../../templates");
}
