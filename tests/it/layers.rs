//! Imports point one way. `docs/architecture.md` has the same order as a picture.

use regex_lite::Regex;
use std::fs;
use walkdir::WalkDir;

/// Each may import only those before it.
const LAYERS: [&str; 12] = [
    "text",
    "model",
    "catalog",
    "engine",
    "workspace",
    "python",
    "import",
    "review",
    "change",
    "check",
    "export",
    "present",
];
const ENGINE: [&str; 3] = ["state", "access", "compare"];

/// Every name that follows `prefix` in the code below `folder`, with its file.
fn named(folder: &str, prefix: &str) -> Vec<(String, String)> {
    let path = Regex::new(&format!(r"\b{prefix}(\{{|\w+)")).unwrap();
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).into_iter().map(Result::unwrap) {
        if entry.path().extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(entry.path()).unwrap();
            for line in source.lines().filter(|line| !line.trim_start().starts_with("//")) {
                for name in path.captures_iter(line) {
                    found.push((name[1].to_owned(), entry.path().display().to_string()));
                }
            }
        }
    }
    found
}

/// A name that is no layer fails too, so that `use crate::{…}` hides nothing.
fn assert_order(root: &str, prefix: &str, layers: &[&str]) {
    let mut wrong = Vec::new();
    for (place, layer) in layers.iter().enumerate() {
        for (name, file) in named(&format!("{root}/{layer}"), prefix) {
            if !layers[..=place].contains(&&*name) {
                wrong.push(format!("{file} imports {prefix}{name}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_layer_imports_only_those_below_it() {
    assert_order("src", "crate::", &LAYERS);
    assert_order("src/engine", "crate::engine::", &ENGINE);
}

#[test]
fn every_folder_is_a_layer() {
    let entries = fs::read_dir("src").unwrap().map(|entry| entry.unwrap().file_name());
    let mut others: Vec<_> = entries.filter(|name| LAYERS.iter().all(|it| name != it)).collect();
    others.sort();
    assert_eq!(others, ["bin", "lib.rs"]);
}
