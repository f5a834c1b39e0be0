fn main() {
    // `include_dir!` alone does not notice files that are added or removed.
    println!("cargo::rerun-if-changed=starter");
}
