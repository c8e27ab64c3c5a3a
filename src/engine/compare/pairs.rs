//! The people of two environments, in groups that need only one comparison each.

use crate::engine::access::{Engine, Who, standing::Standing};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, collections::BTreeSet};

/// People with their cohort on each side. Someone whom a side does not list has none there.
pub(super) struct Pair {
    pub people: Vec<Who>,
    pub cohorts: (Option<usize>, Option<usize>),
}

impl Pair {
    pub fn standings<'e>(
        &self,
        [before, after]: [&'e Engine; 2],
    ) -> Option<[Cow<'e, Standing>; 2]> {
        let someone = self.people.first()?;
        Some([
            before.standing_in(self.cohorts.0, someone),
            after.standing_in(self.cohorts.1, someone),
        ])
    }
}

pub(super) fn pairs([before, after]: [&Engine; 2]) -> Vec<Pair> {
    let alone = |who, cohorts| Pair { people: vec![who], cohorts };
    let newcomers: BTreeSet<Who> = before.newcomers().chain(after.newcomers()).collect();
    let mut pairs: Vec<_> = newcomers.into_iter().map(|who| alone(who, (None, None))).collect();
    let mut numbers = FxHashMap::default();
    let mut later = after.people.iter().peekable();
    for old in &before.people {
        while let Some(new) = later.next_if(|new| new.email < old.email) {
            pairs.push(alone(new.who(), (None, Some(new.cohort))));
        }
        let cohorts =
            (Some(old.cohort), later.next_if(|new| new.email == old.email).map(|new| new.cohort));
        let number = if cohorts.1.is_some() {
            *numbers.entry(cohorts).or_insert(pairs.len())
        } else {
            pairs.len()
        };
        match pairs.get_mut(number) {
            Some(pair) => pair.people.push(old.who()),
            None => pairs.push(alone(old.who(), cohorts)),
        }
    }
    pairs.extend(later.map(|new| alone(new.who(), (None, Some(new.cohort)))));
    pairs
}
