fn main() {
    // `include_dir!` cannot tell Cargo about a file that is added to a folder.
    println!("cargo::rerun-if-changed=../../../templates/domains");
    println!("cargo::rerun-if-changed=../../../templates/roles");
}
