//! Everyone who can do one thing, by whatever means, each with the reason.

use super::reasons::{iam_reason, origin_story, way_condition};
use crate::catalog::{Feature, Rule, Way};
use crate::engine::{Engine, Holding, Question, SignIn, Tally, Verdict, View, Who};
use crate::model::{Ability, ConsoleAction, DagAbility, DagId, Detour, RoleName};
use crate::text::words::{count, list, number};
use std::cmp::Reverse;

/// Whoever has one of these can give themselves any role, or do without one.
const TAKEOVERS: [Feature; 5] = [
    Feature::Ability(Ability::ManageUsers),
    Feature::Ability(Ability::ManageRoles),
    Feature::Detour(Detour::RunCommands),
    Feature::Detour(Detour::UpdateEnvironment),
    Feature::Detour(Detour::WriteBucket),
];

const NO_USERS: &str = "Airflow's users were not imported, so everyone is taken for a newcomer. \
    Those who have signed in may hold other roles: this list may lack people, and name too many.";

#[derive(Clone, Debug)]
pub struct WhoCan {
    /// With [`Self::on_any_dag`], its DAG is a placeholder.
    pub question: Question,
    /// The certain ones first, then the more direct means, then newcomers, then by address.
    pub entries: Vec<Entry>,
    /// Why the list may not be complete.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub who: Who,
    pub verdict: Verdict,
    pub means: Means,
    /// The question that this entry answers. Asked about any DAG, it names one on which they can.
    pub question: Question,
    /// Asked about any DAG: on how many their own roles let them.
    pub dags: Option<Tally>,
}

#[derive(Clone, Debug)]
pub enum Means {
    Button,
    OtherWay(&'static Way),
    /// Their roles do not allow it, but these lead around the roles.
    Around(Vec<Feature>),
}

impl Means {
    pub fn id(&self) -> &'static str {
        match self {
            Self::Button => "direct",
            Self::OtherWay(_) => "other_way",
            Self::Around(_) => "around_roles",
        }
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Button => "Directly",
            Self::OtherWay(_) => "By another way",
            Self::Around(_) => "Around the roles",
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Button => 0,
            Self::OtherWay(_) => 1,
            Self::Around(_) => 2,
        }
    }
}

impl WhoCan {
    pub fn new(engine: &Engine, question: &Question) -> Self {
        Self::gather(engine, question.clone(), |_| (question.clone(), None))
    }

    /// Those who can on at least one DAG.
    pub fn on_any_dag(engine: &Engine, ability: DagAbility) -> Self {
        let dags = &engine.environment().dags;
        let placeholder = Question::Dag(ability, "at least one DAG".into());
        Self::gather(engine, placeholder.clone(), |view| {
            let mut best = [Verdict::Allow, Verdict::Unknown]
                .into_iter()
                .flat_map(|verdict| view.dags_by_any_way(ability, verdict));
            let dag = dags.at(best.next().unwrap_or(0));
            let question = dag.map(|dag| Question::Dag(ability, dag.id.clone()));
            (question.unwrap_or(placeholder.clone()), Some(view.tally_by_any_way(ability)))
        })
    }

    /// For an ability's id. One about DAGs is asked of any DAG, unless one is given.
    pub fn of(engine: &Engine, ability: &str, dag: Option<&DagId>) -> Option<Self> {
        if let Some(question) = engine.question(ability, dag) {
            return Some(Self::new(engine, &question));
        }
        match (dag, engine.question(ability, Some(&"".into()))?) {
            (None, Question::Dag(ability, _)) => Some(Self::on_any_dag(engine, ability)),
            _ => None,
        }
    }

    fn gather(
        engine: &Engine,
        question: Question,
        ask: impl Fn(&View<'_>) -> (Question, Option<Tally>),
    ) -> Self {
        // What is unknown for a stranger is unknown for everyone, and is said once.
        let stranger = engine.view(&Who::NEWCOMER);
        let around = ways_around(&question);
        let is_open_to_doubt = |feature: &&Feature| {
            matches!(feature, Feature::Detour(_)) && stranger.feature(feature) == Verdict::Unknown
        };
        let doubted: Vec<&Feature> = around.iter().filter(is_open_to_doubt).collect();
        let judge = |view: &View<'_>| {
            let (question, dags) = ask(view);
            let mut best = (view.answer(&question), Means::Button);
            if let Some(&(way, verdict)) = view.other_ways(&question).first() {
                best = (verdict, Means::OtherWay(way));
            }
            for verdict in [Verdict::Allow, Verdict::Unknown] {
                let counts = |feature: &&Feature| {
                    view.feature(feature) == verdict
                        && (verdict == Verdict::Allow || !doubted.contains(feature))
                };
                let open: Vec<Feature> = around.iter().filter(counts).cloned().collect();
                if verdict > best.0 && !open.is_empty() {
                    best = (verdict, Means::Around(open));
                }
            }
            let (verdict, means) = best;
            Entry { who: Who::NEWCOMER, verdict, means, question, dags }
        };
        let newcomers = engine.newcomers().map(|who| (judge(&engine.view(&who)), who));
        let people =
            engine.ask_everyone(judge).into_iter().map(|(person, entry)| (entry, person.who()));
        let mut entries: Vec<Entry> = newcomers
            .chain(people)
            .filter(|(entry, _)| entry.verdict != Verdict::Deny)
            .map(|(entry, who)| Entry { who, ..entry })
            .collect();
        entries.sort_by_key(|entry| (Reverse(entry.verdict), entry.means.rank()));
        let mut notes = Vec::new();
        let environment = engine.environment();
        let records_count = engine.settings().rbac && environment.role_bindings.is_empty();
        let is_about_roles = !matches!(question, Question::Feature(Feature::Detour(_)));
        if records_count && is_about_roles && environment.users.is_empty() {
            notes.push(NO_USERS.to_owned());
        }
        if !doubted.is_empty() {
            notes.push(format!(
                "Anyone else may be able to {}, which leads around Airflow's roles. An IAM policy or a group's members are missing.",
                list(doubted.iter().map(|feature| feature.verb()), "or")
            ));
        }
        Self { question, entries, notes }
    }

    /// "6 people can read connections, as can someone new. 2 more may be able to."
    pub fn summary(&self) -> String {
        let people = self.entries.iter().filter(|entry| entry.who.email().is_some());
        let tally: Tally = people.map(|entry| entry.verdict).collect();
        let newcomers = self.entries.iter().filter(|entry| entry.who.email().is_none());
        let newcomer = newcomers.map(|entry| entry.verdict).max().unwrap_or_default();
        let verb = self.question.verb();
        let mut text = match (tally.allowed, newcomer) {
            (0, Verdict::Allow) => format!("Someone new can {verb}."),
            (0, _) if self.entries.is_empty() && self.notes.is_empty() => {
                format!("Nobody can {verb}.")
            }
            (0, _) => format!("Nobody can for certain {verb}."),
            (many, Verdict::Allow) => {
                format!("{} can {verb}, as can someone new.", count(many, "person"))
            }
            (many, _) => format!("{} can {verb}.", count(many, "person")),
        };
        let mut perhaps = Vec::new();
        if tally.unknown > 0 {
            perhaps.push(count(tally.unknown, "person"));
        }
        if newcomer == Verdict::Unknown {
            perhaps.push("someone new".to_owned());
        }
        if !perhaps.is_empty() {
            text += &format!(" It is unknown for {}.", list(perhaps, "and"));
        }
        text
    }
}

fn ways_around(question: &Question) -> Vec<Feature> {
    let mut around = TAKEOVERS.to_vec();
    match question {
        // IAM alone decides these, and no Airflow role changes that.
        Question::Feature(Feature::Detour(_)) => around.clear(),
        Question::Feature(asked) => around.retain(|feature| feature != asked),
        Question::Dag(DagAbility::Code, _) | Question::Console(ConsoleAction::Code, _) => {
            around.push(Feature::Detour(Detour::ReadBucket));
        }
        Question::Dag(..) | Question::Console(..) => {}
    }
    around
}

impl Entry {
    /// The question whose Why explains this entry.
    pub fn explained_by(&self) -> Question {
        match &self.means {
            Means::Around(features) if let Some(first) = features.first() => {
                Question::Feature(first.clone())
            }
            _ => self.question.clone(),
        }
    }

    /// "9 of 40", or "9 to 11 of 40". Empty unless their own roles let them on any DAG.
    pub fn share(&self) -> String {
        let Some(dags) = self.dags.filter(|dags| dags.denied < dags.total()) else {
            return String::new();
        };
        let (least, all) = (number(dags.allowed), number(dags.total()));
        match dags.unknown {
            0 => format!("{least} of {all}"),
            more => format!("{least} to {} of {all}", number(dags.allowed + more)),
        }
    }

    /// A sentence or two. It costs more than the entry did, so ask only for those that are shown.
    pub fn reason(&self, engine: &Engine) -> String {
        match (&self.means, &self.question) {
            (Means::Around(features), _) => {
                let modal = if self.verdict == Verdict::Allow { "can" } else { "may be able to" };
                let deeds = list(features.iter().map(Feature::verb), "and");
                format!("They {modal} {deeds}. {}", self.ground(engine, &self.explained_by()))
            }
            (Means::Button, question) => self.ground(engine, question),
            (Means::OtherWay(way), question) => {
                let modal = if self.verdict == Verdict::Allow { "can" } else { "may be able to" };
                let roles = self.roles_behind(engine, &way.rule, question.dag());
                let dag = question.dag().and_then(|dag| engine.environment().dags.get(dag));
                let condition = dag.and_then(|dag| way_condition(way, dag)).unwrap_or_default();
                format!("They {modal}, {}. {roles} {condition}", way.how).trim_end().to_owned()
            }
        }
    }

    /// What lets them use the button for a question.
    fn ground(&self, engine: &Engine, question: &Question) -> String {
        let from_iam = |permission| {
            engine.iam_reasons(&self.who, permission).first().map(iam_reason).unwrap_or_default()
        };
        let rule = match question {
            Question::Feature(Feature::Detour(detour)) => return from_iam(detour.permission()),
            _ if !engine.settings().rbac => return "Airflow's roles are switched off.".to_owned(),
            Question::Feature(feature) => engine.catalog().feature_rule(feature),
            Question::Dag(ability, _) => engine.catalog().dag_rule(*ability),
            Question::Console(action, _) => engine.catalog().dag_rule(action.needs().1),
        };
        let roles = rule.map(|rule| self.roles_behind(engine, rule, question.dag()));
        let mut text = roles.unwrap_or_default();
        if self.verdict == Verdict::Unknown && engine.view(&self.who).gate() == Verdict::Unknown {
            text += " Whether they get past IAM and sign-in is not known.";
        }
        text
    }

    fn roles_behind(&self, engine: &Engine, rule: &Rule, dag: Option<&DagId>) -> String {
        let mut roles: Vec<(&RoleName, String)> = Vec::new();
        for need in engine.needs(&self.who, rule, dag) {
            let best = need.verdict();
            let holders = || need.holders.iter().filter(|holder| holder.verdict == best);
            let is_named = |role: &RoleName| roles.iter().any(|(named, _)| *named == role);
            if holders().any(|holder| is_named(holder.role)) {
                continue;
            }
            let Some(holder) = holders().next() else { continue };
            let perhaps = if best == Verdict::Allow { "" } else { "perhaps " };
            let detail = match &holder.holding {
                Holding::OnDag { dag, origin, .. } => {
                    format!(" ({dag}: {})", origin_story(engine, dag, *origin))
                }
                Holding::Unknown => " (not exported)".to_owned(),
                Holding::Global(_) | Holding::Name => String::new(),
            };
            roles.push((holder.role, format!("{perhaps}{}{detail}", holder.role)));
        }
        if roles.is_empty() {
            return "It needs no role.".to_owned();
        }
        let roles = list(roles.iter().map(|(_, words)| words), "and");
        match engine.sign_in(&self.who) {
            SignIn::Registers(_) => format!("Through {roles}, which their first sign-in gives."),
            _ => format!("Through {roles}."),
        }
    }
}
