//! Who can do something to one DAG, or to the DAGs of a folder.

use crate::engine::{Engine, Tally, Verdict, Who};
use crate::model::DagAbility;
use crate::present::{
    people::range,
    route::{Param, Place, Route},
};
use crate::text::words::number;

/// The answers about some DAGs, for one ability in full and for the others as numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WhoCanOnDags {
    dags: Vec<usize>,
    pub ability: DagAbility,
    /// For each ability, how many people can: `5`, or `5 to 7`.
    pub counts: Vec<(DagAbility, String)>,
    /// Everyone who can or may, on any of the DAGs. Newcomers come first.
    pub holders: Vec<Holder>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub who: Who,
    tally: Tally,
}

impl WhoCanOnDags {
    /// `dags` are positions in the environment's table.
    pub fn new(engine: &Engine, dags: Vec<usize>, ability: DagAbility) -> Self {
        let subset = engine.subset(&dags);
        let abilities = engine.catalog().abilities_on_dags();
        let mut people: Vec<_> = abilities.map(|ability| (ability, Tally::default())).collect();
        let mut by_cohort = Vec::new();
        for cohort in engine.cohorts() {
            let view = engine.cohort_view(cohort);
            for (ability, count) in &mut people {
                count.add(best(view.tally_in(&subset, *ability)), cohort.members.len());
            }
            by_cohort.push(view.tally_in(&subset, ability));
        }
        let newcomers = engine
            .newcomers()
            .map(|who| Holder { tally: engine.view(&who).tally_in(&subset, ability), who });
        let known = engine.people().iter().filter_map(|person| {
            Some(Holder { who: person.who(), tally: *by_cohort.get(person.cohort)? })
        });
        Self {
            dags,
            ability,
            counts: people.iter().map(|&(ability, count)| (ability, range(count))).collect(),
            holders: newcomers
                .chain(known)
                .filter(|holder| holder.verdict() != Verdict::Deny)
                .collect(),
        }
    }

    /// Where it is explained, for the first of the DAGs on which they can.
    pub fn why(&self, engine: &Engine, holder: &Holder) -> Route {
        let view = engine.view(&holder.who);
        let first = self.dags.iter().find(|&&at| view.at(at).of(self.ability) == holder.verdict());
        let dag = first.and_then(|&at| engine.environment().dags.at(at));
        Place::ViewAs
            .with(Param::Person, holder.who.id())
            .with(Param::Dag, dag.map_or("", |dag| &dag.id))
            .with(Param::Can, self.ability.id())
    }
}

impl Holder {
    pub fn verdict(&self) -> Verdict {
        best(self.tally)
    }

    /// Such as `2 of 9`; empty when the answer is the same for every DAG.
    pub fn share(&self) -> String {
        let (Tally { allowed, unknown, .. }, all) = (self.tally, self.tally.total());
        if allowed == all || unknown == all {
            return String::new();
        }
        format!("{} of {}", range(self.tally), number(all))
    }
}

fn best(tally: Tally) -> Verdict {
    match tally {
        Tally { allowed: 0, unknown: 0, .. } => Verdict::Deny,
        Tally { allowed: 0, .. } => Verdict::Unknown,
        _ => Verdict::Allow,
    }
}
