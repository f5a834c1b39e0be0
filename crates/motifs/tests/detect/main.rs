mod archives;
mod encodings;
mod findings;
mod invariance;
mod limits;
mod skipped;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};

use motifs::Silent;
use motifs::detect::{Findings, Options, Pattern, detect};
use tempfile::TempDir;

/// Returns the source of a Singleton, the simplest pattern to detect.
fn format_singleton(package: &str, name: &str) -> String {
    format!(
        "package {package};\n\
         public class {name} {{\n\
             private static {name} only;\n\
             private int count;\n\
             private {name}() {{}}\n\
             public static {name} get() {{\n\
                 if (only == null) only = new {name}();\n\
                 return only;\n\
             }}\n\
             public int next() {{ return count++; }}\n\
         }}\n"
    )
}

/// Returns the anchor of each Singleton instance, in order.
fn list_singletons(findings: &Findings) -> Vec<&str> {
    let instances = findings.instances.iter().filter(|instance| instance.pattern == Pattern::Singleton);
    instances.map(|instance| instance.anchor.as_str()).collect()
}

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.0.path().join(relative_path)
    }

    fn write_file(&self, relative_path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    fn search_path(&self, relative_path: &str, options: &Options) -> anyhow::Result<Findings> {
        detect(&[self.resolve_path(relative_path)], options, &Silent)
    }

    fn search_root(&self) -> Findings {
        self.search_path("", &Options::default()).unwrap()
    }

    fn search_for_error(&self, relative_path: &str, options: &Options) -> String {
        format!("{:#}", self.search_path(relative_path, options).unwrap_err())
    }
}
