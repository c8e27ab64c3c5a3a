//! Digests of what an unknown value may depend on.

use super::Sources;
use crate::model::Digest;
use sha2::{Digest as _, Sha256};

/// The first 128 bits of SHA-256, in hex. CRLF counts as LF.
pub fn digest(bytes: &[u8]) -> Digest {
    let mut hasher = Sha256::new();
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(text) => {
                hasher.update(text);
                hasher.update(b"\n");
            }
            None => hasher.update(line),
        }
    }
    let hex: String = hasher.finalize().iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    hex.as_str().into()
}

pub fn of_all(sources: Sources) -> Digest {
    let files = sources.dags.iter().chain(sources.plugins);
    let mut lines = Vec::from_iter(files.map(|(path, bytes)| format!("{path} {}", digest(bytes))));
    lines.sort();
    digest(lines.join("\n").as_bytes())
}
