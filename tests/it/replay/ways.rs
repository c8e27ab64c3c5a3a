//! Replays what real Airflow answered on every route that bears on access.

use super::are_the_kept_recordings;
use super::recording::{self, Held};
use crate::build::*;
use rolecall::catalog::{Catalog, Composer, DagTrait, Effect, Way};
use rolecall::check::findings::{self, Severity};
use rolecall::engine::{self, Engine, Question, Survey, Verdict, Who};
use rolecall::model::*;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// A file of `recordings/routes`.
#[derive(Deserialize)]
struct Routes {
    ways: Vec<Route>,
    unrelated: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Route {
    ability: String,
    request: String,
    how: String,
    when: Option<DagTrait>,
    needs: Vec<Vec<String>>,
    button: bool,
}

impl Route {
    /// One route can have several entries, as when `~` stands for the DAG's id.
    fn is(&self, way: &Way) -> bool {
        let sizes = way
            .rule
            .needs
            .iter()
            .map(|clause| clause.terms.len() + usize::from(clause.is_met_by_having_no_dag()));
        *way.rule.request == self.request
            && *way.how == self.how
            && sizes.eq(self.needs.iter().map(Vec::len))
    }
}

/// A line of a file of `recordings/ways`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    seed: u64,
    airflow: Version,
    /// Whether each waits for an asset.
    dags: BTreeMap<DagId, bool>,
    roles: Held,
    users: BTreeMap<Email, BTreeSet<RoleName>>,
    answers: BTreeMap<Email, Answers>,
}

#[derive(Deserialize)]
struct Answers {
    dag: DagId,
    /// For each of [`Routes::ways`]: 1 if it worked, 0 if it was refused, `-` if it was not tried.
    ways: String,
}

fn routes(release: Release) -> Routes {
    let file = recording::kept_folder().join(format!("routes/{release}.json"));
    serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap()
}

fn samples() -> Vec<Sample> {
    recording::read_lines(&recording::folder().join("ways"))
}

impl Sample {
    fn environment(&self) -> Environment {
        let mut environment = engine::fresh(self.airflow.release().unwrap());
        environment.overrides.insert(rolecall::catalog::keys::RBAC.into(), "True".into());
        for role in self.roles.keys() {
            environment.roles.insert(Role::empty(role.clone(), Basis::Known));
        }
        recording::store(&mut environment, &self.roles, true);
        for (id, &waits) in &self.dags {
            let schedule = if waits { Schedule::OnAssets } else { Schedule::NotOnAssets };
            let dag = Dag::new(id.clone(), format!("{id}.py").into(), AccessControl::Absent);
            environment.dags.insert(Dag { schedule, ..dag });
        }
        for (email, roles) in &self.users {
            let user = User::pre_registered(email.clone());
            environment.users.insert(User { roles: roles.clone(), ..user });
        }
        environment
    }

    fn worked(&self, name: &str, ability: &str) -> bool {
        let routes = routes(self.airflow.release().unwrap());
        let digits = self.answers[&email(name)].ways.chars();
        routes
            .ways
            .iter()
            .zip(digits)
            .any(|(route, digit)| route.ability == ability && digit == '1')
    }
}

/// What is wrong with the engine's answer about one route, given whether it worked.
fn disagreement(
    engine: &Engine,
    who: &Who,
    dag: &DagId,
    route: &Route,
    worked: bool,
) -> Option<String> {
    let view = engine.view(who);
    let effect = Effect::named(&route.ability).unwrap();
    let question = match effect {
        Effect::OnDag(ability) => Question::Dag(ability, dag.clone()),
        Effect::Ability(ability) => ability.into(),
        Effect::ShowsId => Question::Dag(DagAbility::List, dag.clone()),
    };
    // No source says which assets a DAG produces, so the most that the engine can say is "perhaps".
    let yes = if route.when == Some(DagTrait::ProducesAssets) {
        Verdict::Unknown
    } else {
        Verdict::Allow
    };
    let theirs = if worked { yes } else { Verdict::Deny };
    let ways = view.ways_to(effect, Some(dag));
    let same = ways.iter().find(|(way, _)| route.is(way));
    let ours = match same {
        Some((_, verdict)) => *verdict,
        None if route.button => view.answer(&question),
        // The catalog leaves out a way that is open to nobody whom its others are not open to.
        None => {
            let best = ways
                .iter()
                .map(|(_, verdict)| *verdict)
                .fold(view.by_any_way(&question), Verdict::or);
            best.and(theirs)
        }
    };
    (ours != theirs).then(|| {
        format!(
            "{who}, {} {dag} by {}: {ours:?}, in Airflow {theirs:?}",
            route.ability, route.request
        )
    })
}

#[test]
fn every_way_agrees() {
    let mut found = Vec::new();
    let mut counts = BTreeMap::<Release, usize>::new();
    let mut outcomes = BTreeMap::<(Release, String), BTreeSet<bool>>::new();
    for sample in samples() {
        let engine = Engine::new(sample.environment());
        let release = engine.environment().release;
        let routes = routes(release);
        for (email, Answers { dag, ways }) in &sample.answers {
            assert_eq!(ways.len(), routes.ways.len());
            for (route, digit) in
                routes.ways.iter().zip(ways.chars()).filter(|(_, digit)| *digit != '-')
            {
                let wrong =
                    disagreement(&engine, &Who::Person(email.clone()), dag, route, digit == '1');
                found.extend(wrong.map(|what| format!("{release} seed {}: {what}", sample.seed)));
                *counts.entry(release).or_default() += 1;
                if route.button || engine.catalog().ways.iter().any(|way| route.is(way)) {
                    outcomes
                        .entry((release, route.ability.clone()))
                        .or_default()
                        .insert(digit == '1');
                }
            }
        }
    }
    assert!(found.is_empty(), "{} disagreements:\n{}", found.len(), found.join("\n"));
    println!("{} requests on other routes agree: {counts:?}", counts.values().sum::<usize>());
    if are_the_kept_recordings() {
        assert_eq!(counts.len(), Release::ALL.len());
        outcomes.retain(|_, seen| seen.len() < 2);
        assert!(outcomes.is_empty(), "these always have the same answer: {outcomes:?}");
    }
}

#[test]
fn the_live_versions_have_every_route_accounted_for() {
    for release in Release::ALL {
        let Routes { ways, unrelated } = routes(release);
        let measured: BTreeSet<_> = ways.iter().map(|way| &way.request).collect();
        let set_aside: BTreeSet<_> = unrelated.values().flatten().collect();
        assert!(measured.is_disjoint(&set_aside), "{release}");
        let is_live = release >= Release::V2_10;
        assert_eq!(Catalog::of(release).has_every_route, is_live);
        assert_eq!(measured.len() + set_aside.len() > 200, is_live, "{release}");
        println!("{release}: {} routes measured, {} set aside", measured.len(), set_aside.len());
    }
}

/// The recorder gave Bo the role that the fix makes, and then ran a role sync.
#[test]
fn the_fix_for_asset_events_closes_that_way_on_real_airflow() {
    let teams: Vec<_> = samples().into_iter().filter(|sample| sample.seed == 0).collect();
    assert!(teams.len() >= 7 || !are_the_kept_recordings());
    for team in teams {
        assert!(team.worked("ana", "trigger") && !team.worked("bo", "trigger"), "{}", team.airflow);

        let mut waiting =
            Dag::new("pay_out".into(), "finance/pay_out.py".into(), AccessControl::Absent);
        waiting.schedule = Schedule::OnAssets;
        let edits = [
            per_folder(true),
            Edit::AddDag { dag: waiting },
            dag("marketing/mail.py", AccessControl::Absent),
            user("ana", &["UserNoDags", "marketing"]),
        ];
        let before = environment(&team.airflow.to_string(), edits);
        let found = |environment: &Environment| {
            let engine = Engine::new(environment.clone());
            let mut all = findings::find(&Survey::new(&engine), environment);
            all.retain(|finding| finding.kind.id == "starts-through-assets");
            all
        };
        let [finding] = &found(&before)[..] else { panic!("{}", team.airflow) };
        assert_eq!(finding.severity, Severity::Warning);
        assert!(finding.message.contains("ana@example.com start finance's pay_out"));

        let fixed = after(&before, finding.fix.clone().unwrap().edits);
        let role = Composer::BASE_ROLE_WITHOUT_EVENTS;
        let recorded = team.environment();
        assert_eq!(
            fixed.roles.get(role).unwrap().permissions,
            recorded.roles.get(role).unwrap().permissions
        );
        assert_eq!(fixed.users.get(&email("ana")).unwrap().roles, team.users[&email("bo")]);
        assert!(found(&fixed).is_empty());
    }
}
