//! Who holds the abilities that can take over an environment, or reach every team's secrets.

use crate::catalog::Feature;
use crate::engine::{Engine, Question, Verdict, View, Who};
use crate::model::{Ability, DagAbility, Detour};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privilege {
    ManageAccess,
    BypassRoles,
    ReadConnections,
    RunEveryDag,
}

#[derive(Clone, Debug)]
pub struct Holders {
    pub privilege: Privilege,
    pub certain: Vec<Who>,
    pub unknown: Vec<Who>,
    /// Whether someone new has it.
    pub newcomers: Verdict,
}

impl Privilege {
    /// The gravest first.
    pub const ALL: [Self; 4] =
        [Self::ManageAccess, Self::BypassRoles, Self::ReadConnections, Self::RunEveryDag];

    /// The words after "can".
    pub fn verb(self) -> &'static str {
        match self {
            Self::ManageAccess => "manage users or roles",
            Self::BypassRoles => "go around Airflow's roles",
            Self::ReadConnections => "read connections",
            Self::RunEveryDag => "trigger every DAG",
        }
    }

    /// Those of which one is enough. There are none for what is about every DAG.
    fn features(self) -> &'static [Feature] {
        match self {
            Self::ManageAccess => {
                &[Feature::Ability(Ability::ManageUsers), Feature::Ability(Ability::ManageRoles)]
            }
            Self::BypassRoles => &[
                Feature::Detour(Detour::RunCommands),
                Feature::Detour(Detour::UpdateEnvironment),
                Feature::Detour(Detour::WriteBucket),
            ],
            Self::ReadConnections => &[Feature::Ability(Ability::ReadConnections)],
            Self::RunEveryDag => &[],
        }
    }

    /// Someone who holds every folder's role can trigger every DAG too.
    pub fn of(self, view: &View<'_>) -> Verdict {
        let lasting = self.lasting(view);
        if self != Self::RunEveryDag {
            return lasting;
        }
        lasting.or(view.tally(DagAbility::Trigger).every())
    }

    /// Whether they have it whatever DAGs are added.
    pub fn lasting(self, view: &View<'_>) -> Verdict {
        let questions = self.features().iter().cloned().map(Question::Feature);
        let by_feature = questions.map(|question| view.by_any_way(&question)).max();
        by_feature.unwrap_or_else(|| view.on_other_dags().of(DagAbility::Trigger))
    }

    pub fn holders(self, engine: &Engine) -> Holders {
        let answers = engine.ask_everyone(|view| self.of(view));
        let with = |wanted| {
            answers
                .iter()
                .filter(|(_, verdict)| *verdict == wanted)
                .map(|(person, _)| person.who())
                .collect()
        };
        let newcomers = engine.newcomers().map(|who| self.of(&engine.view(&who))).max();
        Holders {
            privilege: self,
            certain: with(Verdict::Allow),
            unknown: with(Verdict::Unknown),
            newcomers: newcomers.unwrap_or_default(),
        }
    }
}
