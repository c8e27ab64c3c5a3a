//! What came of an access review.

use super::{Digest, Email, RoleName, Text};
use serde::{Deserialize, Serialize};

/// A role that a reviewer has said someone must lose. Later reports say whether they have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RevokedRole {
    pub email: Email,
    pub role: RoleName,
}

/// The words by which a filled-in workbook is read back.
pub struct WorkbookWords;

impl WorkbookWords {
    pub const ABOUT: &str = "About";
    pub const TITLE: &str = "Rolecall access review";
    pub const ADDRESS: [&str; 3] = ["Project", "Location", "Environment"];
    pub const EMAIL: &str = "E-mail";
    /// One role on each line of the cell.
    pub const UNDER_REVIEW: &str = "Roles under review";
    pub const DECISION: &str = "Keep or revoke";
    pub const KEEP: &str = "Keep";
    pub const REVOKE: &str = "Revoke";
}

/// A file that an environment was imported from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceFile {
    pub name: Text,
    /// The start of the SHA-256 of its bytes. For the DAG folder, of its files' digests and paths.
    pub digest: Digest,
}

/// Which files told of an environment is no difference between two, so any two of these are equal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SourceFiles(pub Vec<SourceFile>);

impl PartialEq for SourceFiles {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SourceFiles {}

impl SourceFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A newer file takes the place of one with its name.
    pub fn extend(&mut self, newer: Vec<SourceFile>) {
        self.0.splice(..0, newer);
        self.0.sort_by(|a, b| a.name.cmp(&b.name));
        self.0.dedup_by(|a, b| a.name == b.name);
    }
}
