//! One type per kind of name. Imports keep names as they find them; edits `validate` new ones.

use serde::{Deserialize, Serialize};
use std::{
    borrow::{Borrow, Cow},
    fmt,
    ops::Deref,
    sync::Arc,
};

/// Text that is cheap to clone.
pub type Text = Arc<str>;

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Text);

        impl Deref for $name {
            type Target = str;
            fn deref(&self) -> &str {
                &self.0
            }
        }
        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                self
            }
        }
        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }
        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text.into())
            }
        }
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self)
            }
        }
    )*};
}

names! {
    /// An Airflow role. Case matters.
    RoleName;
    /// A DAG's id.
    DagId;
    /// A DAG file's path below `dags/`, such as `finance/close.py` or `team.zip/close.py`.
    DagFile;
    /// The e-mail column of a user. It need not hold an address.
    Email;
    /// An IAM role, such as `roles/composer.user`.
    IamRole;
    /// A member as IAM spells it, such as `group:finance@example.com`.
    MemberId;
    /// Stands for the content of some files, and changes when any of them does.
    Digest;
}

/// A name that Airflow or Google Cloud cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name:?} cannot be {kind}: {why}")]
pub struct InvalidName {
    name: String,
    kind: &'static str,
    why: String,
}

fn validate(
    name: &str,
    kind: &'static str,
    most: usize,
    fault: Option<&str>,
) -> Result<(), InvalidName> {
    let why = if name.trim().is_empty() {
        "it is empty".to_owned()
    } else if name.chars().any(char::is_control) {
        "it has a control character".to_owned()
    } else if name.trim() != name {
        "it starts or ends with a space".to_owned()
    } else if name.chars().count() > most {
        format!("it is over {most} characters long")
    } else if let Some(fault) = fault {
        fault.to_owned()
    } else {
        return Ok(());
    };
    Err(InvalidName { name: name.to_owned(), kind, why })
}

impl RoleName {
    /// The width of Airflow's column.
    pub const MAX_CHARS: usize = 64;

    pub fn validate(&self) -> Result<(), InvalidName> {
        validate(self, "a role's name", Self::MAX_CHARS, None)
    }
}

impl DagId {
    pub fn validate(&self) -> Result<(), InvalidName> {
        let odd = !self.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c));
        validate(
            self,
            "a DAG id",
            250,
            odd.then_some("use letters, digits, dashes, dots and underscores"),
        )
    }
}

impl Email {
    pub fn validate(&self) -> Result<(), InvalidName> {
        let fits = self.is_address() || self.is_workforce_identity();
        validate(self, "an e-mail address", 256, (!fits).then_some("write it as name@example.com"))
    }

    pub fn is_address(&self) -> bool {
        is_address(self)
    }

    pub fn is_workforce_identity(&self) -> bool {
        self.starts_with("principal://")
    }
}

pub(super) fn is_address(text: &str) -> bool {
    let plain = |part: &str| {
        !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || "@,;:<>".contains(c))
    };
    text.split_once('@').is_some_and(|(name, domain)| plain(name) && plain(domain))
}

impl IamRole {
    pub fn validate(&self) -> Result<(), InvalidName> {
        let fits = !self.contains(' ') && (self.starts_with("roles/") || self.is_custom());
        validate(
            self,
            "an IAM role",
            256,
            (!fits).then_some("write it as roles/composer.user or projects/P/roles/NAME"),
        )
    }

    pub fn is_custom(&self) -> bool {
        (self.starts_with("projects/") || self.starts_with("organizations/"))
            && self.contains("/roles/")
    }
}

impl MemberId {
    pub fn validate(&self) -> Result<(), InvalidName> {
        use super::Member;
        let fits = match self.member() {
            Member::Person(id) => is_address(id) || self.starts_with("principal://"),
            Member::Group(id) => is_address(id) || self.starts_with("principalSet://"),
            Member::Domain(domain) => domain.contains('.') && !domain.contains(['@', ' ']),
            Member::Unrecognised | Member::Deleted => false,
            Member::Everyone | Member::HoldersOf(_) => true,
        };
        validate(
            self,
            "an IAM member",
            512,
            (!fits).then_some(
                "write it as user:name@example.com, group:…, serviceAccount:… or domain:…",
            ),
        )
    }
}

impl DagFile {
    pub fn validate(&self) -> Result<(), InvalidName> {
        let fault = if self.split('/').any(|part| matches!(part, "" | "." | "..")) {
            Some("give a path below dags/, such as finance/close.py")
        } else if !(self.ends_with(".py") || self.ends_with(".zip")) {
            Some("it must end in .py or .zip")
        } else {
            None
        };
        validate(self, "a DAG file", 1000, fault)
    }

    /// The first path segment, which names the per-folder role. For a DAG in `team.zip` it is `team.zip`.
    pub fn folder(&self) -> Option<&str> {
        self.split_once('/').map(|(folder, _)| folder)
    }

    /// The object in the bucket: the file itself, or the zip that holds it.
    pub fn object(&self) -> &str {
        self.find(".zip/").and_then(|at| self.get(..at + ".zip".len())).unwrap_or(self)
    }

    /// The folders above [`Self::object`]; empty at the top level.
    pub fn directory(&self) -> &str {
        self.object().rsplit_once('/').map_or("", |(directory, _)| directory)
    }

    /// This file once [`Self::object`] has moved to `object`.
    pub fn with_object(&self, object: &str) -> Self {
        self.replacen(self.object(), object, 1).into()
    }

    /// Where [`Self::object`] lands in `directory`; an empty one is the top level.
    pub fn object_in(&self, directory: &str) -> Self {
        let name = self.object().rsplit('/').next().unwrap_or(self);
        match directory.trim_matches('/') {
            "" => name.into(),
            directory => format!("{directory}/{name}").into(),
        }
    }
}

/// IAM and sign-in both ignore the case of an address.
pub fn fold_case(address: &str) -> Cow<'_, str> {
    if address.bytes().any(|byte| byte.is_ascii_uppercase()) {
        address.to_ascii_lowercase().into()
    } else {
        address.into()
    }
}
