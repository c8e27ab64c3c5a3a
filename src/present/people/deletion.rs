//! What to know before deleting people's records.

use crate::catalog::Feature;
use crate::change::people::record;
use crate::engine::{Engine, EntryPoint, Verdict, Who};
use crate::model::{Ability, DagAbility, Email};
use crate::text::words::{name_or_count, some_of};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deletion {
    pub title: String,
    /// Those who have a record, which will be deleted.
    pub people: Vec<Email>,
    /// Says who has none.
    pub skipped: Option<String>,
    pub warning: String,
}

impl Deletion {
    pub fn new(engine: &Engine, chosen: Vec<Email>) -> Self {
        let (people, others): (Vec<_>, Vec<_>) =
            chosen.into_iter().partition(|email| record(engine, email).is_some());
        let skipped = (!others.is_empty())
            .then(|| format!("There is no record to delete for {}.", some_of(others.iter(), 3)));
        let warning = format!(
            "Deleting a record keeps nobody out: whoever passes IAM comes back as {}. To keep someone out, deactivate them or take their IAM access away.",
            returning_role(engine)
        );
        Self {
            title: format!("Delete {}", name_or_count(&people, "person")),
            people,
            skipped,
            warning,
        }
    }
}

/// They can choose where to sign in first, so the role that opens more is the one to name.
fn returning_role(engine: &Engine) -> String {
    let role = |entry| &engine.settings().registration(entry).role;
    let (in_ui, by_rest) = (role(EntryPoint::Ui), role(EntryPoint::Rest));
    if Power::of(engine, EntryPoint::Rest) > Power::of(engine, EntryPoint::Ui) {
        format!("{by_rest} if they call the REST API first, and otherwise as {in_ui}")
    } else {
        in_ui.to_string()
    }
}

/// What someone new may be able to do, the gravest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Power {
    manages_users: Verdict,
    abilities_on_every_dag: usize,
    dags: usize,
    features: usize,
}

impl Power {
    fn of(engine: &Engine, entry: EntryPoint) -> Self {
        let view = engine.view(&Who::Newcomer(entry));
        let on_every_dag = DagAbility::ALL.map(|ability| view.on_other_dags().of(ability));
        Self {
            manages_users: view.feature(&Feature::Ability(Ability::ManageUsers)),
            abilities_on_every_dag: on_every_dag.iter().filter(|it| **it != Verdict::Deny).count(),
            dags: view.tally(DagAbility::List).allowed,
            features: engine.features().filter(|each| view.feature(each) != Verdict::Deny).count(),
        }
    }
}
