//! One way in which an environment is out of step with its policy.

use crate::model::{DagId, Edit, Email, RoleName};
use crate::text::label::{Label, Tone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drift {
    pub kind: DriftKind,
    /// One sentence.
    pub message: String,
    /// The teams that it concerns.
    pub teams: Vec<RoleName>,
    pub person: Option<Email>,
    /// The DAG whose source must change.
    pub dag: Option<DagId>,
    /// Where the policy says otherwise, as in [`Mistake::place`](crate::model::Mistake).
    pub place: Vec<String>,
    /// What ends it. They may need a role that another drift's edits create.
    pub edits: Vec<Edit>,
}

/// An export has no history, so the kind of a person's drift goes by what they gain and lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DriftKind {
    Joiner,
    Mover,
    Leaver,
    Expired,
    ByHand,
    Setup,
    Unknown,
}

impl Drift {
    pub(super) fn new(kind: DriftKind, place: &[&str], message: String, edits: Vec<Edit>) -> Self {
        let teams = match place {
            ["teams", team, ..] => vec![RoleName::from(*team)],
            _ => Vec::new(),
        };
        let place = place.iter().map(|&key| key.to_owned()).collect();
        Self { kind, message, teams, person: None, dag: None, place, edits }
    }
}

impl DriftKind {
    pub fn id(self) -> &'static str {
        match self {
            Self::Joiner => "joiner",
            Self::Mover => "mover",
            Self::Leaver => "leaver",
            Self::Expired => "expired",
            Self::ByHand => "by-hand",
            Self::Setup => "setup",
            Self::Unknown => "unknown",
        }
    }

    /// For counting.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Expired => "expired exception",
            Self::ByHand => "hand-made change",
            Self::Setup => "setup step",
            Self::Joiner | Self::Mover | Self::Leaver | Self::Unknown => self.id(),
        }
    }

    pub fn label(self) -> Label {
        let (tone, text, help) = match self {
            Self::Joiner => (Tone::Accent, "Joiner", "Lacks a role that the policy gives."),
            Self::Mover => (Tone::Warn, "Mover", "Belongs to another team than before."),
            Self::Leaver => (Tone::Bad, "Leaver", "Has left, and still holds a role."),
            Self::Expired => (Tone::Bad, "Expired", "An exception has ended."),
            Self::ByHand => (Tone::Warn, "By hand", "It was set outside the policy."),
            Self::Setup => (Tone::Neutral, "To set up", "A role, setting or grant is missing."),
            Self::Unknown => (Tone::Warn, "Unknown", "What would settle it was not imported."),
        };
        Label::new(tone, text, help)
    }
}
