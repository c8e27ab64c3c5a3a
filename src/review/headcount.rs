//! The review in two numbers.

use crate::engine::Diff;
use crate::text::words::number;
use std::fmt;

/// How many people gain something and how many lose something. Newcomers count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Headcount {
    pub gaining: usize,
    pub losing: usize,
}

impl Headcount {
    pub fn of(diff: &Diff) -> Self {
        let count = |is_gain: bool| {
            let groups = diff.groups.iter().filter(|group| group.has(is_gain));
            let everyone = groups.flat_map(|group| &group.people);
            let (people, newcomers): (Vec<_>, Vec<_>) =
                everyone.partition(|who| who.email().is_some());
            people.len() + newcomers.len().min(1)
        };
        Self { gaining: count(true), losing: count(false) }
    }
}

/// Such as "3 gain, 1 loses".
impl fmt::Display for Headcount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clause = |people: usize, verb: &str| {
            format!("{} {verb}{}", number(people), if people == 1 { "s" } else { "" })
        };
        match (self.gaining, self.losing) {
            (0, 0) => f.write_str("no change of access"),
            (gaining, losing) => {
                write!(f, "{}, {}", clause(gaining, "gain"), clause(losing, "lose"))
            }
        }
    }
}
