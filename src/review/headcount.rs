//! The review in a few numbers.

use crate::catalog::Feature;
use crate::engine::{Diff, Engine, GainByAnotherWay, Group, Verdict, Who};
use crate::model::DagAbility;
use crate::text::words::{count, number};
use std::{collections::BTreeSet, fmt};

/// The main counts have only named people who are certain to gain or lose more than a menu entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Headcount {
    pub gains: Reached,
    pub losses: Reached,
    /// People for whom nothing changes but menu entries.
    pub menus_only: usize,
}

/// Whom the gains reach, or the losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reached {
    pub certain: usize,
    /// Further people, whose answer is unknown before or after.
    pub perhaps: usize,
    pub newcomers: Verdict,
}

/// Whether going from one verdict to the other is a gain, or with `false` a loss.
pub fn moves(before: Verdict, after: Verdict, is_gain: bool) -> Verdict {
    if before == after || (after > before) != is_gain {
        Verdict::Deny
    } else if before == Verdict::Unknown || after == Verdict::Unknown {
        Verdict::Unknown
    } else {
        Verdict::Allow
    }
}

/// Whether a group gains anything but menu entries, or with `false` loses it.
pub(super) fn is_reached(group: &Group, is_gain: bool) -> Verdict {
    is_reached_in(group, is_gain, &DagAbility::ALL, &|_| true)
}

/// The same, counting only some abilities on DAGs and some features.
fn is_reached_in(
    group: &Group,
    is_gain: bool,
    abilities: &[DagAbility],
    counts: &dyn Fn(&Feature) -> bool,
) -> Verdict {
    let mut reached = Verdict::Deny;
    let features =
        group.features.iter().filter(|change| !matches!(change.feature, Feature::Menu(_)));
    for change in features.filter(|change| counts(&change.feature)) {
        reached = reached.or(moves(change.before, change.after, is_gain));
    }
    for change in group.dags.iter() {
        if reached == Verdict::Allow {
            break;
        }
        for &ability in abilities {
            reached =
                reached.or(moves(change.before.of(ability), change.after.of(ability), is_gain));
        }
    }
    reached
}

impl Headcount {
    pub fn of(diff: &Diff) -> Self {
        Self::with_gains(diff, &|group| is_reached(group, true))
    }

    /// For an upgrade: an ability that the version before it lacks counts as no gain.
    pub fn of_what_it_has(diff: &Diff, before: &Engine) -> Self {
        let abilities: Vec<_> = before.catalog().abilities_on_dags().collect();
        let has = |feature: &Feature| {
            matches!(feature, Feature::Detour(_))
                || before.catalog().feature_rule(feature).is_some()
        };
        let counted = Self::with_gains(diff, &|group| is_reached_in(group, true, &abilities, &has));
        Self { gains: counted.gains, ..Self::of(diff) }
    }

    /// Such as "3 gain, 1 loses". Before it says that nobody gains, it looks at the other ways.
    pub fn in_brief(diff: &Diff, before: &Engine, after: &Engine) -> String {
        let headcount = Self::of(diff);
        if !headcount.gains.is_weaker_than(Verdict::Allow) {
            return headcount.to_string();
        }
        let gains = GainByAnotherWay::between(before, after);
        let reached = |verdict| {
            let gains = gains.iter().filter(|gain| gain.verdict == verdict);
            gains.flat_map(|gain| &gain.people).collect::<BTreeSet<_>>()
        };
        let named =
            |people: &BTreeSet<&Who>| people.iter().filter(|who| who.email().is_some()).count();
        let (certain, perhaps) = (reached(Verdict::Allow), reached(Verdict::Unknown));
        let gains = if !certain.is_empty() {
            Reached { certain: named(&certain), perhaps: 0, newcomers: Verdict::Allow }
        } else if !perhaps.is_empty() && headcount.gains.is_weaker_than(Verdict::Unknown) {
            Reached { certain: 0, perhaps: named(&perhaps), newcomers: Verdict::Unknown }
        } else {
            return headcount.to_string();
        };
        format!("{} by another way, {}", gains.clause("gain"), headcount.losses.clause("lose"))
    }

    fn with_gains(diff: &Diff, gains: &dyn Fn(&Group) -> Verdict) -> Self {
        let mut headcount = Self::default();
        for group in &diff.groups {
            let named = group.people.iter().filter(|who| who.email().is_some()).count();
            let (gains, loses) = (gains(group), is_reached(group, false));
            for (reached, verdict) in
                [(&mut headcount.gains, gains), (&mut headcount.losses, loses)]
            {
                match verdict {
                    Verdict::Allow => reached.certain += named,
                    Verdict::Unknown => reached.perhaps += named,
                    Verdict::Deny => {}
                }
                if named < group.people.len() {
                    reached.newcomers = reached.newcomers.or(verdict);
                }
            }
            if gains.or(loses) == Verdict::Deny {
                headcount.menus_only += named;
            }
        }
        headcount
    }

    /// Such as "3 people gain access, and 1 person loses some."
    pub fn headline(self) -> String {
        let gains = match self.gains.certain {
            0 if self.gains.perhaps > 0 => "Nobody is known to gain access".to_owned(),
            0 if self.gains.newcomers != Verdict::Deny => "Nobody listed gains access".to_owned(),
            0 => "Nobody gains access".to_owned(),
            1 => "1 person gains access".to_owned(),
            many => format!("{} gain access", count(many, "person")),
        };
        let losses = match self.losses.certain {
            0 if self.losses.perhaps > 0 => "nobody is known to lose any".to_owned(),
            0 if self.losses.newcomers != Verdict::Deny => "nobody listed loses any".to_owned(),
            0 => "nobody loses any".to_owned(),
            1 => "1 person loses some".to_owned(),
            many => format!("{} lose some", count(many, "person")),
        };
        format!("{gains}, and {losses}.")
    }

    /// What the headline leaves out, a sentence each.
    pub fn besides(self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (reached, verb) in [(self.gains, "gain"), (self.losses, "lose")] {
            if reached.perhaps > 0 {
                let more = if reached.certain > 0 { " more" } else { "" };
                let people = if reached.perhaps == 1 { "person" } else { "people" };
                sentences
                    .push(format!("{}{more} {people} may {verb} access.", number(reached.perhaps)));
            }
            match reached.newcomers {
                Verdict::Allow => sentences.push(format!("Someone new {verb}s access.")),
                Verdict::Unknown => sentences.push(format!("Someone new may {verb} access.")),
                Verdict::Deny => {}
            }
        }
        if self.menus_only > 0 {
            sentences.push(format!(
                "For {} only menu entries change.",
                count(self.menus_only, "person")
            ));
        }
        sentences
    }
}

impl Reached {
    /// Whether a gain by another way, with this verdict, says more than these counts do.
    pub(super) fn is_weaker_than(self, gain: Verdict) -> bool {
        match gain {
            Verdict::Allow => self.certain == 0,
            _ => self == Self::default(),
        }
    }

    fn clause(self, verb: &str) -> String {
        match self {
            Reached { certain: 0, perhaps: perhaps @ 1.., .. } => {
                format!("{} may {verb}", number(perhaps))
            }
            Reached { certain: 0, newcomers: Verdict::Allow, .. } => format!("newcomers {verb}"),
            Reached { certain: 0, newcomers: Verdict::Unknown, .. } => {
                format!("newcomers may {verb}")
            }
            Reached { certain: 1, .. } => format!("1 {verb}s"),
            Reached { certain, .. } => format!("{} {verb}", number(certain)),
        }
    }
}

/// Such as "3 gain, 1 loses".
impl fmt::Display for Headcount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.gains != Reached::default() || self.losses != Reached::default() {
            write!(f, "{}, {}", self.gains.clause("gain"), self.losses.clause("lose"))
        } else if self.menus_only > 0 {
            f.write_str("only menus change")
        } else {
            f.write_str("no change of access")
        }
    }
}
