//! Answers with three values.

use crate::model::DagAbility;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[default]
    Deny,
    Unknown,
    Allow,
}

impl Verdict {
    pub(in crate::engine) fn from_bounds(certain: bool, possible: bool) -> Self {
        match (certain, possible) {
            (true, _) => Self::Allow,
            (_, true) => Self::Unknown,
            _ => Self::Deny,
        }
    }

    pub fn and(self, other: Self) -> Self {
        self.min(other)
    }

    pub fn or(self, other: Self) -> Self {
        self.max(other)
    }

    /// "allowed", "unknown" or "denied".
    pub fn word(self) -> &'static str {
        match self {
            Self::Allow => "allowed",
            Self::Unknown => "unknown",
            Self::Deny => "denied",
        }
    }
}

impl From<bool> for Verdict {
    fn from(allowed: bool) -> Self {
        Self::from_bounds(allowed, false)
    }
}

/// Up to 16 verdicts, by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::engine) struct Verdicts {
    certain: u16,
    possible: u16,
}

impl Verdicts {
    /// One verdict, as number 0.
    pub fn only(verdict: Verdict) -> Self {
        let mut verdicts = Self::default();
        verdicts.raise(0, verdict);
        verdicts
    }

    pub fn get(self, number: u8) -> Verdict {
        Verdict::from_bounds(self.certain >> number & 1 == 1, self.possible >> number & 1 == 1)
    }

    pub fn raise(&mut self, number: u8, verdict: Verdict) {
        self.certain |= u16::from(verdict == Verdict::Allow) << number;
        self.possible |= u16::from(verdict != Verdict::Deny) << number;
    }

    pub fn or(self, other: Self) -> Self {
        Self { certain: self.certain | other.certain, possible: self.possible | other.possible }
    }

    pub fn at_most(self, limit: Verdict) -> Self {
        match limit {
            Verdict::Allow => self,
            Verdict::Unknown => Self { certain: 0, ..self },
            Verdict::Deny => Self::default(),
        }
    }
}

/// What one person can do with one DAG. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DagAccess(pub(in crate::engine) Verdicts);

impl DagAccess {
    pub fn of(self, ability: DagAbility) -> Verdict {
        self.0.get(ability as u8)
    }

    /// The abilities that have this verdict.
    pub fn with(self, verdict: Verdict) -> impl Iterator<Item = DagAbility> {
        DagAbility::ALL.into_iter().filter(move |&ability| self.of(ability) == verdict)
    }

    /// Whether some ability is nearer to allowed here than in `other`.
    pub fn exceeds(self, other: Self) -> bool {
        self.0.or(other.0) != other.0
    }

    /// Whether everything is denied.
    pub fn is_none(self) -> bool {
        self == Self::default()
    }
}

/// How many things have each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub allowed: usize,
    pub unknown: usize,
    pub denied: usize,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict, count: usize) {
        match verdict {
            Verdict::Allow => self.allowed += count,
            Verdict::Unknown => self.unknown += count,
            Verdict::Deny => self.denied += count,
        }
    }

    /// Whether at least one is allowed.
    pub fn any(self) -> Verdict {
        Verdict::from_bounds(self.allowed > 0, self.unknown > 0)
    }

    /// Whether there are some, and each is allowed.
    pub fn every(self) -> Verdict {
        let possible = self.denied == 0 && self.total() > 0;
        Verdict::from_bounds(possible && self.unknown == 0, possible)
    }

    pub fn total(self) -> usize {
        self.allowed + self.unknown + self.denied
    }
}

impl FromIterator<Verdict> for Tally {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        let mut tally = Self::default();
        for verdict in verdicts {
            tally.add(verdict, 1);
        }
        tally
    }
}
