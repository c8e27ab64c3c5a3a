use crate::build::*;
use crate::findings::{altered, engine, teams};
use crate::random;
use rolecall::check::expectations::{self, Outcome};
use rolecall::engine::{Engine, Question, Survey, Verdict, Who};
use rolecall::model::{Cause, Dependency, *};
use rolecall::present::expectations::Form;
use rolecall::workspace::Workspace;

fn expect(who: &[Audience], claim: Claim, ability: &str, dags: Option<DagScope>) -> Expectation {
    Expectation { who: who.to_vec(), claim, ability: ability.into(), dags }
}

fn check(workspace: &Workspace, expectation: &Expectation) -> Outcome {
    expectations::check(&Survey::new(&engine(workspace)), expectation)
}

fn members(role: &str) -> Audience {
    Audience::Role(role.into())
}

fn finance() -> Option<DagScope> {
    Some(DagScope::Folder("finance".into()))
}

#[test]
fn statements_hold_until_an_edit_breaks_them_with_a_counter_example() {
    let give =
        |role: &str, name, held| Edit::Membership { email: email(name), role: role.into(), held };
    for (expectation, sentence, edit, story) in [
        (
            expect(&[members("finance")], Claim::Can, "trigger", finance()),
            "Members of finance can trigger every DAG in finance",
            give("UserNoDags", "ana", false),
            "ana@example.com cannot trigger payroll.",
        ),
        (
            expect(&[members("finance"), members("Admin")], Claim::Only, "view", finance()),
            "Only finance and Admin can view any DAG in finance",
            give("Viewer", "ben", true),
            "ben@example.com can view payroll.",
        ),
        (
            expect(&[Audience::SomeoneNew], Claim::Cannot, "view", Some(DagScope::All)),
            "Someone new cannot view any DAG",
            setting("api-composer_auth_user_registration_role", "finance"),
            "Someone new (REST API first) can view payroll.",
        ),
    ] {
        let workspace = teams(
            "2.11.1",
            [
                grant("finance", "can_read on DAG Runs"),
                grant("finance", "can_read on Task Instances"),
            ],
        );
        assert_eq!(expectations::sentence(&engine(&workspace), &expectation), sentence);
        assert_eq!(check(&workspace, &expectation), Outcome::Holds);
        assert_eq!(check(&workspace.edit([edit]).unwrap(), &expectation).story().unwrap(), story);
    }
}

#[test]
fn unknown_does_not_pass() {
    let computed = AccessControl::computed(7, Cause::DependsOn(Dependency::Variable));
    let workspace = teams("2.11.1", [dag("finance/close.py", computed)]);
    let outcome =
        check(&workspace, &expect(&[members("marketing")], Claim::Cannot, "view", finance()));
    assert_eq!(outcome.word(), "unknown");
    assert_eq!(outcome.location(&engine(&workspace)).unwrap().line, Some(7));

    let note =
        UnnamedDag::new("finance/factory.py".into(), 3, Cause::DependsOn(Dependency::Variable));
    let unnamed = altered(&teams("2.11.1", []), |environment| environment.unnamed_dags.push(note));
    let about = |dags| {
        check(&unnamed, &expect(&[Audience::SomeoneNew], Claim::Cannot, "view", dags)).word()
    };
    assert_eq!(
        [about(finance()), about(Some(DagScope::Folder("marketing".into())))],
        ["unknown", "holds"]
    );
}

#[test]
fn a_statement_about_nothing_does_not_pass() {
    let workspace = teams("2.11.1", []);
    for expectation in [
        expect(&[members("finanse")], Claim::Cannot, "view", finance()),
        expect(&[members("Viewer")], Claim::Can, "view", finance()),
        expect(&[Audience::Everyone], Claim::Cannot, "view", Some(DagScope::Folder("gone".into()))),
        expect(&[Audience::Everyone], Claim::Cannot, "view", Some(DagScope::Dag("gone".into()))),
        expect(&[Audience::Everyone], Claim::Cannot, "fly", finance()),
        expect(&[], Claim::Cannot, "view", finance()),
    ] {
        assert!(matches!(check(&workspace, &expectation), Outcome::Void(_)), "{expectation:?}");
    }
}

#[test]
fn any_certain_answer_holds_once_pinned() {
    let workspace = teams("2.11.1", []);
    let engine = engine(&workspace);
    for who in engine.newcomers().chain([who("ana"), who("root")]) {
        for question in [engine.questions(None), engine.questions(Some(&"payroll".into()))].concat()
        {
            let verdict = engine.check(&who, &question);
            let outcome = check(&workspace, &expectations::pinned(&who, &question, verdict));
            let has_no_other_way = engine.view(&who).by_any_way(&question) == verdict;
            assert_eq!(
                outcome == Outcome::Holds,
                verdict != Verdict::Unknown && has_no_other_way,
                "{who} {question:?}"
            );
        }
    }
}

#[test]
fn the_form_makes_what_its_choices_say() {
    let engine = engine(&teams("2.11.1", []));
    let who = ["Members of finance", "ben@example.com"].map(String::from).to_vec();
    assert!(
        who.iter().all(|name| Form::audiences(&engine).iter().any(|choice| choice.value == *name))
    );
    let form =
        Form { who, claim: "Only they can".into(), dags: "dags/finance".into(), ..Form::default() };
    let who = [members("finance"), Audience::Person(email("ben"))];
    assert_eq!(form.expectation(&engine), Ok(expect(&who, Claim::Only, "view", finance())));
    let form = Form { ability: "read_connections".into(), ..form };
    assert_eq!(form.expectation(&engine), Ok(expect(&who, Claim::Only, "read_connections", None)));
    assert!(Form::default().expectation(&engine).is_err());
}

/// A ban counts every way to the effect, and a promise only the button.
fn answer(engine: &Engine, expectation: &Expectation, who: &Who, question: &Question) -> Verdict {
    match expectation.claim {
        Claim::Can => engine.check(who, question),
        Claim::Cannot | Claim::Only => engine.view(who).by_any_way(question),
    }
}

/// Those whom it covers and who get a verdict on some DAG, by asking each person about each DAG.
fn one_by_one(
    engine: &Engine,
    expectation: &Expectation,
    ability: DagAbility,
    verdict: Verdict,
) -> Vec<Who> {
    let in_scope = |dag: &&Dag| match expectation.dags.as_ref().unwrap() {
        DagScope::All => true,
        DagScope::Folder(folder) => dag.folder() == Some(folder),
        DagScope::Dag(id) => dag.id == *id,
    };
    let mut people: Vec<Who> =
        engine.people().iter().map(|person| person.who()).chain(engine.newcomers()).collect();
    people.retain(|who| {
        engine.environment().dags.iter().filter(in_scope).any(|dag| {
            let roles = engine.roles_of(who);
            let holds = |role: Option<&str>| {
                roles
                    .iter()
                    .find(|(own, _)| Some(&***own) == role)
                    .map_or(Verdict::Deny, |(_, held)| *held)
            };
            let belongs = expectation.who.iter().map(|audience| match audience {
                Audience::Everyone => Verdict::Allow,
                Audience::Role(role) => holds(Some(role)),
                Audience::OwnTeam => holds(dag.folder()),
                Audience::Person(email) => (who.email() == Some(email)).into(),
                _ => who.email().is_none().into(),
            });
            let belongs = belongs.max().unwrap();
            let answer = answer(engine, expectation, who, &Question::Dag(ability, dag.id.clone()));
            let is_covered = match expectation.claim {
                Claim::Can | Claim::Cannot => belongs != Verdict::Deny,
                Claim::Only => belongs != Verdict::Allow,
            };
            is_covered && answer == verdict
        })
    });
    people
}

#[test]
fn the_quick_check_agrees_with_asking_everyone_about_everything() {
    let mut seen = [0, 0];
    for seed in 0..150 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut environment = random::environment(rng);
        let schedules =
            [Schedule::OnAssets, Schedule::NotOnAssets, Schedule::NotOnAssets, Schedule::NotRead];
        for id in Vec::from_iter(environment.dags.iter().map(|dag| dag.id.clone())) {
            environment.dags.get_mut(&id).unwrap().schedule = rng.choice(schedules).unwrap();
        }
        let engine = Engine::new(environment);
        let (survey, environment) = (Survey::new(&engine), engine.environment());
        let (mut all, mut outcomes) = (Vec::new(), Vec::new());
        for _ in 0..20 {
            let audience = |rng: &mut fastrand::Rng| match rng.u8(..8) {
                0 => Audience::Everyone,
                1 => Audience::SomeoneNew,
                2 | 3 => Audience::OwnTeam,
                4 => Audience::Person(random::pick(rng, engine.people()).unwrap().email.clone()),
                _ => Audience::Role(
                    random::pick(rng, environment.roles.iter()).unwrap().name.clone(),
                ),
            };
            let who: Vec<_> = (0..rng.u8(1..3)).map(|_| audience(rng)).collect();
            let dag = DagScope::Dag(random::pick(rng, environment.dags.iter()).unwrap().id.clone());
            let dags = rng.choice([Some(DagScope::All), finance(), Some(dag)]).unwrap();
            let claim = rng.choice([Claim::Can, Claim::Cannot, Claim::Only]).unwrap();
            let ability = random::pick(rng, &engine.catalog().dag_abilities).unwrap().0;
            let expectation = expect(&who, claim, ability.id(), dags);
            let outcome = expectations::check(&survey, &expectation);
            if let Outcome::Fails(example) = &outcome {
                assert_eq!(
                    answer(&engine, &expectation, &example.who, &example.question),
                    example.verdict
                );
                let failed = one_by_one(&engine, &expectation, ability, example.verdict);
                assert_eq!(
                    (&example.who, example.others + 1),
                    (&failed[0], failed.len()),
                    "seed {seed}: {expectation:?}"
                );
            }
            if !matches!(outcome, Outcome::Void(_)) {
                let wrong = [Verdict::from(claim != Claim::Can), Verdict::Unknown];
                let holds = wrong
                    .iter()
                    .all(|&it| one_by_one(&engine, &expectation, ability, it).is_empty());
                assert_eq!(outcome == Outcome::Holds, holds, "seed {seed}: {expectation:?}");
                seen[usize::from(holds)] += 1;
            }
            all.push(expectation);
            outcomes.push(outcome);
        }
        assert_eq!(expectations::check_all(&survey, &all), outcomes, "seed {seed}");
    }
    assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
}
