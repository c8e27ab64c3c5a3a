//! Who can do what in one environment: IAM, sign-in, roles, and the answers that follow from them.

mod decision;
mod groups;
mod iam;
pub(super) mod index;
pub(super) mod other_ways;
mod people;
mod question;
mod role_bindings;
mod scenario;
mod sign_in;
pub(super) mod standing;
mod subset;
mod suppose;
mod survey;
mod verdict;
mod view;

pub use decision::{Decision, Holder, Holding, IamGate, Need, OtherWay};
pub use groups::GroupMembers;
pub use iam::{IamReason, IamSource, MissingPolicy};
pub use people::{Admission, Cohort, Person};
pub use question::{Question, Who};
pub use scenario::Scenario;
pub use sign_in::SignIn;
pub use subset::Subset;
pub use suppose::Opening;
pub use survey::{CohortView, Survey};
pub use verdict::{DagAccess, Tally, Verdict};
pub use view::View;

use super::state::{Declared, Settings};
use crate::catalog::{Catalog, Feature, Rule};
use crate::model::{Ability, ConsoleAction, Dag, DagId, Detour, Environment};

/// An environment, indexed to answer who can do what.
#[derive(Debug)]
pub struct Engine {
    pub(super) environment: Environment,
    pub(super) settings: Settings,
    pub(super) index: index::Index,
    iam: iam::IamIndex,
    bound: role_bindings::BoundRoles,
    records: sign_in::Records,
    pub(super) people: Vec<Person>,
    pub(super) cohorts: Vec<Cohort>,
}

impl Engine {
    pub fn new(environment: Environment) -> Self {
        Self::with_settings(Settings::of(&environment), environment)
    }

    fn with_settings(settings: Settings, environment: Environment) -> Self {
        let mut engine = Self {
            index: index::Index::new(&environment, settings.catalog),
            iam: iam::IamIndex::new(&environment),
            bound: role_bindings::BoundRoles::new(&environment),
            records: sign_in::Records::new(&environment),
            people: Vec::new(),
            cohorts: Vec::new(),
            settings,
            environment,
        };
        (engine.people, engine.cohorts) = engine.gather_people();
        engine
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn catalog(&self) -> &'static Catalog {
        self.settings.catalog
    }

    /// Everything that someone can do. To ask one person many questions, keep this.
    pub fn view(&self, who: &Who) -> View<'_> {
        View::new(self, &self.standing(who))
    }

    pub fn check(&self, who: &Who, question: &Question) -> Verdict {
        self.view(who).answer(question)
    }

    /// DAGs of one class give any one person the same answers.
    pub fn class_of(&self, position: usize) -> Option<u32> {
        self.index.class_of.get(position).copied()
    }

    pub fn declared(&self, dag: &Dag) -> Declared {
        Declared::of(dag, &self.environment, &self.settings)
    }

    /// The abilities and menu entries that this environment has, then the detours.
    pub fn features(&self) -> impl Iterator<Item = Feature> {
        let in_airflow = self.catalog().features.iter().map(|(feature, _)| feature.clone());
        in_airflow.filter(|feature| self.has(feature)).chain(Detour::ALL.map(Feature::Detour))
    }

    /// The classic UI has no users or roles to manage.
    fn has(&self, feature: &Feature) -> bool {
        let is_security = match feature {
            Feature::Ability(ability) => {
                matches!(ability, Ability::ManageUsers | Ability::ManageRoles | Ability::ReadUsers)
            }
            Feature::Menu(menu) => menu.group.as_deref() == Some("Security"),
            Feature::Detour(_) => false,
        };
        self.settings.rbac || !is_security
    }

    fn rule_for(&self, feature: &Feature) -> Option<&'static Rule> {
        self.catalog().feature_rule(feature).filter(|_| self.has(feature))
    }

    /// Every question about one DAG, or with no DAG every other question.
    pub fn questions(&self, dag: Option<&DagId>) -> Vec<Question> {
        let Some(dag) = dag else { return self.features().map(Question::Feature).collect() };
        let in_airflow =
            self.catalog().abilities_on_dags().map(|ability| Question::Dag(ability, dag.clone()));
        let in_console = ConsoleAction::ALL.map(|action| Question::Console(action, dag.clone()));
        in_airflow.chain(in_console).collect()
    }

    /// The inverse of [`Question::id`].
    pub fn question(&self, id: &str, dag: Option<&DagId>) -> Option<Question> {
        self.questions(dag).into_iter().find(|question| question.id().eq_ignore_ascii_case(id))
    }
}
