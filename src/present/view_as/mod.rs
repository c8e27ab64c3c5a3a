//! Airflow as one person gets it: who is asked about, their menus and their DAG list.

mod rows;

pub use rows::{Row, RowKind};

use super::route::{Place, Route};
use crate::catalog::{Effect, Feature, Way};
use crate::engine::{DagAccess, Engine, EntryPoint, Question, Scenario, Tally, Verdict, View, Who};
use crate::model::{Ability, ConsoleAction, Dag, DagAbility, Detour, Text, User};
use crate::present::route::Param;
use crate::review::reasons::other_way;
use crate::text::{
    label::Tone,
    query::{Choice, Query},
    words::{count, list, number},
};

/// The address that opens the reasons for one answer on a screen.
pub fn asking(screen: Route, who: &Who, question: &Question) -> Route {
    let dag = question.dag().map_or("", |dag| dag);
    screen.with(Param::Person, who.id()).with(Param::Dag, dag).with(Param::Can, &question.id())
}

pub fn why_route(who: &Who, question: &Question) -> Route {
    asking(Place::ViewAs.route(), who, question)
}

/// Whom an address names. With no name it is the most telling person: one who sees only some DAGs.
pub fn subject(engine: &Engine, name: &str) -> Who {
    if !name.is_empty() {
        return engine.find_person(name).map_or_else(|| Who::from_id(name), |person| person.who());
    }
    let telling = engine.cohorts().iter().find(|cohort| {
        let listed = engine.cohort_view(cohort).tally(DagAbility::List);
        listed.allowed > 0 && listed.denied > 0
    });
    let person = telling.and_then(|cohort| engine.members(cohort).next());
    person.or(engine.people().first()).map_or(Who::NEWCOMER, |person| person.who())
}

/// Whether a search finds someone, by address, name or role.
pub fn matches(engine: &Engine, who: &Who, query: &Query) -> bool {
    if query.is_empty() {
        return true;
    }
    let name = engine.sign_in(who).user().and_then(User::full_name).unwrap_or_default();
    query.matches(&[&who.to_string(), &name, &super::matrix::role_names(engine, who)])
}

pub fn subjects(engine: &Engine) -> Vec<Choice> {
    let newcomer = |who: Who| Choice { label: who.to_string(), ..Choice::new(who.id(), "") };
    engine.newcomers().map(newcomer).chain(super::choices::people(engine)).collect()
}

fn scenario_words(scenario: Scenario, has_record: bool) -> (&'static str, &'static str) {
    match (scenario, has_record) {
        (Scenario::FirstSignIn(EntryPoint::Ui), true) => {
            ("ui", "Deleted, then back through the UI")
        }
        (Scenario::FirstSignIn(EntryPoint::Ui), false) => ("ui", "First sign-in through the UI"),
        (Scenario::FirstSignIn(EntryPoint::Rest), true) => {
            ("api", "Deleted, then back through the REST API")
        }
        (Scenario::FirstSignIn(EntryPoint::Rest), false) => {
            ("api", "First sign-in through the REST API")
        }
        (Scenario::PreRegistered, _) => ("pre-registered", "Pre-registered by address"),
        (Scenario::Collision, _) => ("collision", "Pre-registered under another username"),
        (Scenario::Inactive, _) => ("inactive", "Made inactive"),
        (Scenario::MissingRole, _) => ("missing-role", "New, with the registration role misspelt"),
        (Scenario::OnlyPublic, _) => ("public", "Left with only Public"),
    }
}

pub fn scenarios(engine: &Engine, who: &Who) -> Vec<Choice> {
    let has_record = engine.sign_in(who).user().is_some();
    let words = engine.scenarios(who).into_iter().map(|each| scenario_words(each, has_record));
    let choice = |(id, label): (&str, &str)| Choice { label: label.into(), ..Choice::new(id, "") };
    [("", "Sign-in as it stands")].into_iter().chain(words).map(choice).collect()
}

pub fn scenario(engine: &Engine, who: &Who, id: &str) -> Option<Scenario> {
    engine.scenarios(who).into_iter().find(|each| scenario_words(*each, true).0 == id)
}

/// Something to know before reading the DAG list, with the question that explains it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alert {
    pub tone: Tone,
    pub text: String,
    pub question: Question,
}

pub fn alerts(engine: &Engine, who: &Who) -> Vec<Alert> {
    let view = engine.view(who);
    let open_ui = Question::from(Ability::OpenUi);
    let shut_out = match view.answer(&open_ui) {
        Verdict::Allow => None,
        Verdict::Unknown => Some((Tone::Warn, "Whether they can open Airflow cannot be known.")),
        Verdict::Deny => Some((Tone::Warn, "They cannot open Airflow.")),
    };
    let shut_out =
        shut_out.map(|(tone, text)| Alert { tone, text: text.into(), question: open_ui });
    let is_open = |detour: &Detour| view.answer(&Question::from(*detour)) == Verdict::Allow;
    let detours: Vec<_> = Detour::ALL.into_iter().filter(is_open).collect();
    let around = detours.first().map(|&first| Alert {
        tone: Tone::Warn,
        text: format!(
            "IAM lets them go around Airflow's roles: they can {}.",
            list(detours.iter().map(|detour| detour.verb()), "and")
        ),
        question: first.into(),
    });
    let other_ways =
        open_ways(engine, &view).into_iter().filter(|open| open.verdict == Verdict::Allow);
    let mut named = Vec::new();
    let mut alerts: Vec<_> = shut_out.into_iter().chain(around).collect();
    for open in other_ways {
        // One way to each ability is enough here: Why lists them all.
        if !named.contains(&open.way.effect) {
            named.push(open.way.effect);
            alerts.extend(open.alert(engine));
        }
    }
    alerts
}

/// A request that gives someone more than the button for its ability does.
pub struct OpenWay<'e> {
    pub way: &'static Way,
    pub verdict: Verdict,
    /// The positions of the DAGs that it opens, in groups. Empty if it is not about DAGs.
    pub dags: Vec<&'e [u32]>,
}

impl OpenWay<'_> {
    pub fn dag_count(&self) -> usize {
        self.dags.iter().map(|group| group.len()).sum()
    }

    /// The marks beside the other abilities say it for those.
    fn alert(&self, engine: &Engine) -> Option<Alert> {
        let Effect::OnDag(ability) = self.way.effect else { return None };
        let first = self.dags.iter().filter_map(|group| group.first()).min()?;
        let dag = &engine.environment().dags.at(*first as usize)?.id;
        let object = match self.dag_count() {
            1 => dag.to_string(),
            many => count(many, "DAG"),
        };
        let deed = other_way(&format!("{} {object}", ability.verb()), self.way, self.verdict);
        let text = format!("{deed}.");
        Some(Alert { tone: Tone::Warn, text, question: Question::Dag(ability, dag.clone()) })
    }
}

pub fn open_ways<'e>(engine: &Engine, view: &View<'e>) -> Vec<OpenWay<'e>> {
    let mut open = Vec::new();
    for way in &engine.catalog().ways {
        if let Effect::Ability(ability) = way.effect {
            let found = view.other_ways(&ability.into()).into_iter();
            let this = found.filter(|(each, _)| std::ptr::eq(*each, way));
            open.extend(this.map(|(way, verdict)| OpenWay { way, verdict, dags: Vec::new() }));
            continue;
        }
        for verdict in [Verdict::Allow, Verdict::Unknown] {
            let dags: Vec<_> = view.dags_opened_by(way, verdict).collect();
            if !dags.is_empty() {
                open.push(OpenWay { way, verdict, dags });
            }
        }
    }
    open
}

/// What the best other way comes to, where that is more than the button does.
pub fn by_another_way(view: &View<'_>, question: &Question) -> Option<Verdict> {
    view.other_ways(question).first().map(|(_, verdict)| *verdict)
}

/// The words for [`by_another_way`].
pub fn another_way_words(verdict: Verdict) -> &'static str {
    if verdict == Verdict::Allow { "allowed by another way" } else { "perhaps by another way" }
}

/// One answer, and a word or two for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub label: String,
    pub question: Question,
    pub verdict: Verdict,
    /// See [`by_another_way`].
    pub other_way: Option<Verdict>,
}

impl Item {
    fn new(view: &View<'_>, label: &str, feature: Feature) -> Self {
        let verdict = view.feature(&feature);
        let question = Question::Feature(feature);
        Self { label: label.into(), other_way: by_another_way(view, &question), question, verdict }
    }
}

/// A place in the menu bar: a group with its entries, or one entry by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuGroup {
    pub name: Option<Text>,
    pub entries: Vec<Item>,
}

impl MenuGroup {
    pub fn tally(&self) -> Tally {
        self.entries.iter().map(|entry| entry.verdict).collect()
    }
}

pub fn menu_bar(engine: &Engine, who: &Who) -> Vec<MenuGroup> {
    let view = engine.view(who);
    let mut bar = Vec::<MenuGroup>::new();
    for feature in engine.features() {
        let Feature::Menu(menu) = feature.clone() else { continue };
        let entry = Item::new(&view, &menu.label, feature);
        match bar.iter_mut().find(|group| group.name.is_some() && group.name == menu.group) {
            Some(group) => group.entries.push(entry),
            None => bar.push(MenuGroup { name: menu.group, entries: vec![entry] }),
        }
    }
    bar
}

/// What they can do in Airflow apart from DAGs, and the ways around Airflow.
pub fn other_abilities(engine: &Engine, who: &Who) -> (Vec<Item>, Vec<Item>) {
    let view = engine.view(who);
    let features = engine.features().filter(|feature| !matches!(feature, Feature::Menu(_)));
    features
        .map(|feature| Item::new(&view, &feature.label(), feature))
        .partition(|item| matches!(item.question, Question::Feature(Feature::Ability(_))))
}

/// Where a DAG list is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Airflow,
    Console,
}

/// Which DAGs a list has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Showing {
    /// Those on which anything is allowed or unknown, or open by another way, even if the DAG
    /// list itself hides them.
    Theirs,
    Hidden,
    All,
}

impl Surface {
    pub fn headings(self, engine: &Engine) -> Vec<&'static str> {
        match self {
            Self::Airflow => engine.catalog().abilities_on_dags().map(DagAbility::label).collect(),
            Self::Console => ConsoleAction::ALL.map(ConsoleAction::label).into(),
        }
    }

    /// One for each heading.
    pub fn questions(self, engine: &Engine, dag: &Dag) -> Vec<Question> {
        match self {
            Self::Airflow => engine
                .catalog()
                .abilities_on_dags()
                .map(|each| Question::Dag(each, dag.id.clone()))
                .collect(),
            Self::Console => {
                ConsoleAction::ALL.map(|each| Question::Console(each, dag.id.clone())).into()
            }
        }
    }

    fn listed(self, view: &View<'_>, access: DagAccess) -> Verdict {
        match self {
            Self::Airflow => access.of(DagAbility::List),
            Self::Console => view.console(ConsoleAction::List, access),
        }
    }

    fn reaches(self, view: &View<'_>, access: DagAccess) -> bool {
        let may = |action: &ConsoleAction| view.console(*action, access) != Verdict::Deny;
        match self {
            Self::Airflow => !access.is_none(),
            Self::Console => ConsoleAction::ALL.iter().any(may),
        }
    }

    /// The positions of the DAGs to list, in order.
    pub fn dags(self, engine: &Engine, who: &Who, showing: Showing, query: &Query) -> Vec<u32> {
        let view = engine.view(who);
        let mut positions = view.dags(|access| match showing {
            Showing::Theirs => self.reaches(&view, access),
            Showing::Hidden => self.listed(&view, access) == Verdict::Deny,
            Showing::All => true,
        });
        if (self, showing) == (Self::Airflow, Showing::Theirs) {
            for open in
                open_ways(engine, &view).iter().filter(|open| open.verdict == Verdict::Allow)
            {
                positions.extend(open.dags.iter().copied().flatten());
            }
            positions.sort_unstable();
            positions.dedup();
        }
        let matches = |dag: &Dag| query.matches(&[&dag.id, dag.file.as_deref().unwrap_or("")]);
        positions.retain(|&at| engine.environment().dags.at(at as usize).is_some_and(matches));
        positions
    }

    /// Such as "Sees 8 of 40 DAGs; 32 are hidden".
    pub fn summary(self, engine: &Engine, who: &Who) -> String {
        let view = engine.view(who);
        let with = |verdict| view.dags(|access| self.listed(&view, access) == verdict).len();
        let (seen, unknown) = (with(Verdict::Allow), with(Verdict::Unknown));
        let all = engine.environment().dags.len();
        let rest = [(all - seen - unknown, "hidden"), (unknown, "unknown")];
        let rest = rest.iter().filter(|(many, _)| *many > 0);
        let rest = rest.map(|(many, what)| format!(" · {} {what}", number(*many)));
        format!("Sees {} of {}{}", number(seen), count(all, "DAG"), rest.collect::<String>())
    }
}
