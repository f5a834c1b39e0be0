//! Generators of large benchmark inputs.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A class with `method_count` methods: equal numbers of getters, setters, chained private helpers and
/// forwarding methods.
pub(crate) fn generate_wide_class(method_count: usize) -> String {
    let members = (0..method_count / 4).map(|index| {
        let previous = index.saturating_sub(1);
        format!(
            "    private Part part{index} = new Part();
    public Part getPart{index}() {{ return part{index}; }}
    public void setPart{index}(Part part) {{ part{index} = part; parts.add(part); }}
    private int helper{index}(int depth) {{ return depth == 0 ? getPart{index}().size() : helper{previous}(depth - 1); }}
    public int forward{index}() {{ parts.forEach(part -> part.size()); return helper{index}({index}); }}\n"
        )
    });
    let members: String = members.collect();
    format!(
        "class Part {{ int size() {{ return 1; }} }}
class Wide {{\n    private final java.util.List<Part> parts = new java.util.ArrayList<>();\n{members}}}\n"
    )
}

/// A visitor interface with `overload_count` overloads, and one node class for each.
pub(crate) fn generate_overloads(overload_count: usize) -> String {
    let methods = (0..overload_count).map(|index| format!("    void visit(Node{index} node);\n")).join("");
    let accept = "public void accept(Visitor visitor) { visitor.visit(this); }";
    let nodes = (0..overload_count)
        .map(|index| format!("class Node{index} implements Node {{ {accept} }}\n"))
        .join("");
    format!("interface Node {{ void accept(Visitor visitor); }}\ninterface Visitor {{\n{methods}}}\n{nodes}")
}

/// A chain of `depth` generic classes. Each overrides its superclass's methods and uses the root's members.
pub(crate) fn generate_deep_hierarchy(depth: usize) -> String {
    let levels = (1..depth).map(|index| {
        let parent = index - 1;
        format!(
            "class Level{index}<T> extends Level{parent}<T> {{
    private Level{parent}<T> next{index};
    @Override T step(T value) {{ return next{index} == null ? super.step(root) : next{index}.step(value); }}
    @Override Level{index}<T> create() {{ return new Level{index}<>(); }}
    T own{index}() {{ return create().run(own{parent}()); }}\n}}\n"
        )
    });
    let root = "class Level0<T> {
    T root;
    T step(T value) { return value; }
    Level0<T> create() { return new Level0<>(); }
    final T run(T value) { return create().step(step(value)); }
    T own0() { return root; }\n}\n";
    std::iter::once(root.to_owned()).chain(levels).collect()
}

/// Writes a JAR with `copy_count` (at most 10) copies of Guava's classes, each under a different package
/// prefix. Returns the number of classes.
pub(crate) fn write_relocated_copies(guava: &Path, copy_count: u8, output_path: &Path) -> Result<usize> {
    const PACKAGE: &[u8] = b"com/google/common";
    let mut entries = classfile::archive::open_archive(guava)?.entries;
    entries.retain(|entry| entry.path.as_bytes().starts_with(PACKAGE));
    let mut jar = ZipWriter::new(File::create(output_path)?);
    for (copy_index, entry) in (0..copy_count).cartesian_product(&entries) {
        // A name of the same length leaves the constant pool valid.
        let relocate = |mut bytes: Vec<u8>| {
            let starts: Vec<_> = bytes.windows(PACKAGE.len()).positions(|window| window == PACKAGE).collect();
            starts.into_iter().for_each(|start| bytes[start + PACKAGE.len() - 1] = b'0' + copy_index);
            bytes
        };
        jar.start_file(
            String::from_utf8(relocate(entry.path.clone().into()))?,
            SimpleFileOptions::default(),
        )?;
        jar.write_all(&relocate(entry.read()?))?;
    }
    jar.finish()?;
    Ok(entries.len() * usize::from(copy_count))
}

/// Writes a corpus with `copy_count` copies of each file, and returns the number of files. Each copy ends
/// with a class that has a different field count, because duplicate files are processed only once.
pub(crate) fn write_varied_copies(dpd_att: &Path, copy_count: usize, output_path: &Path) -> Result<usize> {
    let (table, files) = (dpd_att.join("DPD_Att.csv"), dpd_att.join("DPD_Att"));
    let rows: Vec<(String, String, String)> = csv::Reader::from_path(table)?.deserialize().try_collect()?;
    fs::create_dir_all(output_path)?;
    let mut labels = csv::Writer::from_path(output_path.join("labels.csv"))?;
    labels.write_record(["Directory", "File", "DesignPattern"])?;
    for (copy_index, (directory, file, label)) in (0..copy_count).cartesian_product(&rows) {
        let (name, new_directory) = (format!("{file}.java"), format!("{directory}-{copy_index}"));
        let fields = (0..copy_index).map(|index| format!("int spare{index}; ")).join("");
        let text =
            [fs::read(files.join(directory).join(&name))?, format!("\nclass Spare {{ {fields}}}\n").into()];
        fs::create_dir_all(output_path.join(&new_directory))?;
        fs::write(output_path.join(&new_directory).join(name), text.concat())?;
        labels.write_record([&new_directory, file, label])?;
    }
    labels.flush()?;
    Ok(rows.len() * copy_count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generates_valid_sources_of_requested_size() {
        use syntax::Kind::{ClassDeclaration, MethodDeclaration};
        for (text, kind, expected_count) in [
            (generate_wide_class(40), MethodDeclaration, 41),
            (generate_overloads(7), ClassDeclaration, 7),
            (generate_deep_hierarchy(5), ClassDeclaration, 5),
        ] {
            let tree = syntax::parse(text);
            assert_eq!(tree.errors(), []);
            assert_eq!(tree.nodes().filter(|node| node.kind() == kind).count(), expected_count);
        }
    }
}
