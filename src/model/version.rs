//! Version numbers, and the Airflow releases whose rules were recorded.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// A version of Airflow or Composer. An image alias such as `airflow-2.10` has no patch number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version {
    pub major: u16,
    pub minor: u16,
    pub patch: Option<u16>,
}

impl Version {
    pub const fn new(major: u16, minor: u16, patch: u16) -> Self {
        Self { major, minor, patch: Some(patch) }
    }

    /// A missing patch number stands for the newest, as it does in an image alias.
    pub fn at_least(self, major: u16, minor: u16, patch: u16) -> bool {
        (self.major, self.minor, self.patch.unwrap_or(u16::MAX)) >= (major, minor, patch)
    }

    /// The recorded release of the same minor version. Another minor is never chosen silently.
    pub fn release(self) -> Option<Release> {
        Release::ALL.into_iter().find(|release| {
            let recorded = release.version();
            (recorded.major, recorded.minor) == (self.major, self.minor)
        })
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<u16>, _> = text.trim().split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major, minor]) => Ok(Self { major, minor, patch: None }),
            Ok(&[major, minor, patch]) => Ok(Self::new(major, minor, patch)),
            _ => Err(format!("{text:?} is not a version such as 2.11.1")),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        self.patch.map_or(Ok(()), |patch| write!(f, ".{patch}"))
    }
}

/// A minor version of Airflow that has a catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Release {
    V1_10,
    V2_1,
    V2_6,
    V2_7,
    V2_9,
    V2_10,
    V2_11,
    V3_1,
    V3_2,
    V3_3,
    V3_4,
}

impl Release {
    pub const ALL: [Self; 11] = [
        Self::V1_10,
        Self::V2_1,
        Self::V2_6,
        Self::V2_7,
        Self::V2_9,
        Self::V2_10,
        Self::V2_11,
        Self::V3_1,
        Self::V3_2,
        Self::V3_3,
        Self::V3_4,
    ];

    /// What Composer gives a new environment.
    pub const DEFAULT: Self = Self::V2_11;

    /// The patch release that was recorded.
    pub const fn version(self) -> Version {
        match self {
            Self::V1_10 => Version::new(1, 10, 15),
            Self::V2_1 => Version::new(2, 1, 0),
            Self::V2_6 => Version::new(2, 6, 3),
            Self::V2_7 => Version::new(2, 7, 3),
            Self::V2_9 => Version::new(2, 9, 3),
            Self::V2_10 => Version::new(2, 10, 5),
            Self::V2_11 => Version::new(2, 11, 2),
            Self::V3_1 => Version::new(3, 1, 8),
            Self::V3_2 => Version::new(3, 2, 2),
            Self::V3_3 => Version::new(3, 3, 1),
            Self::V3_4 => Version::new(3, 4, 1),
        }
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse::<Version>()?.release().ok_or_else(|| {
            let known = Self::ALL.map(String::from).join(", ");
            format!("the rules of Airflow {text} were not recorded; these were: {known}")
        })
    }
}

impl TryFrom<String> for Release {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Release> for String {
    fn from(release: Release) -> Self {
        release.to_string()
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Version { patch: None, ..self.version() }.fmt(f)
    }
}
