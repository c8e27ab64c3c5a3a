//! Plans lead to their drafts, and are safe to stop in.

use crate::build::{self, *};
use crate::{plan_simulator, random};
use fastrand::Rng;
use rolecall::catalog::keys;
use rolecall::change::settings::{register_as, switch};
use rolecall::engine::{Draft, Engine, Question, Refusal, Settings, Verdict, Who};
use rolecall::export::{NoPlan, Plan, Step, Warning};
use rolecall::model::*;
use rolecall::workspace::Workspace;
use std::collections::BTreeSet;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("PLAN_SEEDS").map_or(60, |count| count.parse().unwrap())
}

/// Random edits, less those that a later one has stalled.
pub fn random_draft(rng: &mut Rng, current: Environment, attempts: usize) -> Workspace {
    let edits = random::workspace(rng, current.clone(), attempts).draft().edits.clone();
    Workspace::new(current).edit(edits).unwrap()
}

/// The environment before the first step, and after each.
fn states(plan: &Plan, current: &Environment, draft: &Environment) -> Vec<Environment> {
    let mut states = vec![current.clone()];
    for step in &plan.steps {
        let mut next = states.last().unwrap().clone();
        plan_simulator::run(step, &mut next, draft);
        states.push(next);
    }
    states
}

fn titles(plan: &Plan) -> Vec<String> {
    plan.steps.iter().map(Step::title).collect()
}

/// Every question, put to everyone on either side, one at a time.
struct Questions(Vec<Who>, Vec<Question>);

impl Questions {
    fn of(sides: [&Environment; 2]) -> Self {
        let (mut people, mut questions) = (BTreeSet::new(), Vec::new());
        for engine in sides.map(|side| Engine::new(side.clone())) {
            people.extend(
                engine.people().iter().map(|person| person.who()).chain(engine.newcomers()),
            );
            let dags = engine.environment().dags.iter().map(|dag| Some(&dag.id));
            let asked = dags.chain([None]).flat_map(|dag| engine.questions(dag));
            let new: Vec<_> = asked
                .filter(|it| !matches!(it, Question::Console(..)) && !questions.contains(it))
                .collect();
            questions.extend(new);
        }
        Self(people.into_iter().collect(), questions)
    }

    fn answers(&self, environment: &Environment) -> Vec<Verdict> {
        let engine = Engine::new(environment.clone());
        let views = self.0.iter().map(|who| engine.view(who));
        views.flat_map(|view| self.1.iter().map(move |question| view.answer(question))).collect()
    }

    fn name(&self, at: usize) -> String {
        format!("{} {}", self.0[at / self.1.len()], self.1[at % self.1.len()].verb())
    }
}

/// The first ability that is held only midway, and the first that is missing only midway.
fn faults(plan: &Plan, states: &[Environment]) -> [Option<String>; 2] {
    let (first, last) = (&states[0], states.last().unwrap());
    let questions = Questions::of([first, last]);
    let (before, after) = (questions.answers(first), questions.answers(last));
    let mut found = [None, None];
    for (number, (step, state)) in plan.steps.iter().zip(&states[1..]).enumerate() {
        if matches!(step, Step::DeleteUser { is_replaced: true, .. }) {
            continue;
        }
        for (at, midway) in questions.answers(state).into_iter().enumerate() {
            let wrong = [midway > before[at].or(after[at]), midway < before[at].and(after[at])];
            for (found, _) in found.iter_mut().zip(wrong).filter(|(_, wrong)| *wrong) {
                found.get_or_insert_with(|| {
                    format!("after step {}: {}", number + 1, questions.name(at))
                });
            }
        }
    }
    found
}

fn assert_same(reached: &Environment, draft: &Environment, context: &str) {
    let roles: Vec<_> = reached.roles.differences(&draft.roles).collect();
    let grants: Vec<_> = reached.grants.differences(&draft.grants).collect();
    assert!(reached == draft, "{context}\nroles: {roles:?}\ngrants: {grants:?}");
}

/// Checks the plan, and returns it.
fn checked(workspace: &Workspace, context: &str) -> Plan {
    let plan = Plan::of(workspace).unwrap();
    let draft = &workspace.draft().environment;
    let context = format!("{context} on {}: {:#?}", draft.airflow, titles(&plan));
    let states = states(&plan, workspace.current(), draft);
    assert_same(states.last().unwrap(), draft, &context);
    let [above, _] = faults(&plan, &states);
    let warned = plan.warnings.iter().any(|warning| matches!(warning, Warning::OverGrants(_)));
    assert!(above.is_none() || warned, "{context} over-grants {above:?}");
    plan
}

fn smooth(current: &Environment, edits: impl IntoIterator<Item = Edit>) -> Plan {
    let workspace = Workspace::new(current.clone()).edit(edits).unwrap();
    let plan = checked(&workspace, "the plan");
    let states = states(&plan, current, &workspace.draft().environment);
    assert_eq!(faults(&plan, &states), [None, None], "{:#?}", titles(&plan));
    plan
}

fn member(name: &str, role: &str, held: bool) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held }
}

#[test]
fn random_plans_give_their_drafts_and_never_over_grant() {
    let mut warned = Vec::new();
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let release = Release::ALL[seed as usize % Release::ALL.len()];
        let current = random::known_environment(&mut rng, release);
        let plan = checked(&random_draft(&mut rng, current, 12), &format!("seed {seed}"));
        let has = |kind: fn(&Warning) -> bool| plan.warnings.iter().any(kind);
        warned.extend(has(|it| matches!(it, Warning::OverGrants(_))).then_some((seed, release)));
    }
    assert_eq!(warned, []);
}

#[test]
fn so_do_plans_for_environments_that_are_partly_unknown() {
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let current = random::environment(&mut rng);
        checked(&random_draft(&mut rng, current, 12), &format!("seed {seed}"));
    }
}

#[test]
fn a_rollback_restores_everyones_access_or_says_what_it_does_not() {
    let mut short = Vec::new();
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let release = Release::ALL[seed as usize % Release::ALL.len()];
        let current = random::known_environment(&mut rng, release);
        let draft = random_draft(&mut rng, current.clone(), 8).draft().environment.clone();
        let plan =
            Plan::rollback(&Engine::new(current.clone()), &Engine::new(draft.clone())).unwrap();
        let restored = states(&plan, &draft, &current).pop().unwrap();
        let questions = Questions::of([&current, &draft]);
        if questions.answers(&restored) != questions.answers(&current) {
            assert_ne!(plan.left_behind, Some(Vec::new()), "seed {seed}");
            short.push((seed, release, plan.left_behind));
        }
    }
    assert!(short.is_empty(), "{short:#?}");
}

fn teams(version: &str) -> Environment {
    let base = environment(
        version,
        [
            per_folder(true),
            dag("finance/payroll.py", AccessControl::Absent),
            dag("marketing/campaigns.py", AccessControl::Absent),
        ],
    );
    let people = [
        user("root", &["Admin"]),
        user("ana", &["UserNoDags", "finance"]),
        user("bruno", &["UserNoDags", "marketing"]),
    ];
    after(&base, people)
}

#[test]
fn a_small_change_is_one_plain_command() {
    let plan = smooth(&teams("2.11.1"), [member("ana", "marketing", true)]);
    assert_eq!(titles(&plan), ["Give ana@example.com the role marketing"]);
}

#[test]
fn people_get_the_new_folders_role_before_their_dag_moves_there() {
    let edits = [move_file("finance/payroll.py", "hr/payroll.py"), member("ana", "hr", true)];
    assert_eq!(
        titles(&smooth(&teams("2.11.1"), edits)),
        [
            "Create the role hr",
            "Sync the roles",
            "Give ana@example.com the role hr",
            "Move dags/finance/payroll.py to dags/hr/payroll.py",
            "Wait until Airflow has taken that in",
        ]
    );
}

#[test]
fn a_move_to_the_top_level_revokes_the_folders_grant_for_certain() {
    let plan = smooth(&teams("2.11.1"), [move_file("finance/payroll.py", "payroll.py")]);
    assert_eq!(titles(&plan)[1], "Take can_edit and can_read on DAG:payroll from finance");
}

#[test]
fn isolating_teams_moves_files_first_and_never_locks_anyone_out() {
    let current = environment(
        "2.11.1",
        [
            dag("old/payroll.py", AccessControl::Absent),
            role("old"),
            user("ana", &["Op"]),
            user("bruno", &["old"]),
        ],
    );
    let mut edits = register_as(&Settings::of(&current), "UserNoDags");
    edits.extend([per_folder(true), move_file("old/payroll.py", "finance/payroll.py")]);
    edits.extend(
        [("Op", false), ("UserNoDags", true), ("finance", true)]
            .map(|(role, held)| member("ana", role, held)),
    );
    let plan = smooth(&current, edits);
    let keys: Vec<_> = plan.overrides().into_iter().map(|change| change.key).collect();
    assert_eq!(
        keys,
        [keys::REST_REGISTRATION, keys::PER_FOLDER, keys::WEBSERVER_REGISTRATION].map(Text::from)
    );
    assert_eq!(plan.warnings, [Warning::MovesFiles]);
}

#[test]
fn roles_that_allow_too_much_together_are_swapped_at_one_stroke() {
    let current = environment(
        "2.11.1",
        [
            dag("payroll.py", AccessControl::Absent),
            role("pausers"),
            role("runners"),
            grant("pausers", "can_edit on DAGs"),
            grant("runners", "can_create on DAG Runs"),
            user("ana", &["pausers"]),
        ],
    );
    let plan = smooth(&current, [member("ana", "pausers", false), member("ana", "runners", true)]);
    assert_eq!(titles(&plan), ["Change the roles of ana@example.com"]);
}

#[test]
fn five_hundred_people_take_at_most_ten_commands() {
    let names: Vec<_> = (0..500).map(|number| format!("person{number}")).collect();
    let mut setup =
        vec![dag("finance/payroll.py", AccessControl::Absent), user("root", &["Admin"])];
    setup.extend(names[..450].iter().map(|name| user(name, &["Op"])));
    let current = environment("2.11.1", setup);
    let mut edits = vec![per_folder(true)];
    edits.extend(names[..450].iter().map(|name| member(name, "Op", false)));
    edits.extend(
        names[..400]
            .iter()
            .flat_map(|it| ["UserNoDags", "finance"].map(|role| member(it, role, true))),
    );
    edits.extend(names[450..].iter().map(|name| user(name, &["UserNoDags"])));
    let plan = checked(&Workspace::new(current).edit(edits).unwrap(), "the plan");
    assert!(plan.airflow_commands() <= 10, "{:#?}", titles(&plan));
    assert_eq!(plan.warnings, []);
}

#[test]
fn taking_the_last_admin_is_warned_of() {
    let current = teams("3.3.1");
    assert_eq!(smooth(&current, [member("root", "Admin", false)]).warnings, [Warning::NoAdmin]);
    let handed_over =
        smooth(&current, [member("root", "Admin", false), member("ana", "Admin", true)]);
    assert_eq!(handed_over.warnings, []);
    assert_eq!(titles(&handed_over)[0], "Give ana@example.com the role Admin");
}

#[test]
fn a_grant_that_the_drafts_own_parse_makes_cannot_be_revoked_by_hand() {
    let edits = [
        move_file("finance/payroll.py", "marketing/payroll.py"),
        revoke("marketing", "can_edit on DAG:payroll"),
    ];
    let refusal = Workspace::new(teams("2.11.1")).edit(edits).unwrap_err();
    assert!(matches!(refusal, Refusal::ComesBack { .. }));
}

#[test]
fn a_preview_has_no_plan() {
    let upgrade = Edit::Version { airflow: Release::V3_3.version(), release: Release::V3_3 };
    let workspace = Workspace::new(build::environment("2.11.1", [])).edit([upgrade]).unwrap();
    assert_eq!(Plan::of(&workspace).unwrap_err(), NoPlan::Preview);
}

#[test]
fn a_draft_with_an_edit_that_cannot_be_made_has_no_plan() {
    let current = teams("2.11.1");
    let draft = Draft::new(&current, &[member("ana", "finance", false), member("ana", "hr", true)]);
    let [before, after] = [current, draft.environment.clone()].map(Engine::new);
    assert_eq!(Plan::new(&before, &after, &draft).unwrap_err(), NoPlan::Stalled(1));
}

#[test]
fn on_airflow_1_roles_come_on_and_have_an_admin_before_any_step_in_the_security_menu() {
    let current = environment("1.10.15", [dag("a.py", AccessControl::Absent)]);
    let mut edits = vec![switch(keys::RBAC, true), per_folder(true), role("team")];
    edits.extend([
        move_file("a.py", "team/a.py"),
        user("root", &["Admin"]),
        user("ana", &["team"]),
    ]);
    edits.push(setting(keys::WEBSERVER_REGISTRATION, "Viewer"));
    let plan = checked(&Workspace::new(current.clone()).edit(edits).unwrap(), "the plan");
    assert_eq!(
        titles(&plan)[..3],
        [
            "Update the overrides: set [webserver]rbac to True and set [webserver]rbac_user_registration_role to Viewer",
            "Pre-register root@example.com as Admin",
            "Create the role team"
        ]
    );
    assert!(!plan.warnings.contains(&Warning::NoSecurityMenu));
    assert_eq!(smooth(&current, [role("team")]).warnings, [Warning::NoSecurityMenu]);
}

#[test]
fn leaving_a_group_comes_last_and_the_rollback_puts_them_back() {
    let admins = binding("roles/composer.admin", "group:admins@example.com");
    let mut current = after(&teams("2.11.1"), [Edit::IamBinding { binding: admins, held: true }]);
    let ana = MemberId::person(&email("ana"));
    let groups = &mut std::sync::Arc::make_mut(&mut current.iam).groups;
    groups.insert("admins@example.com".into(), [ana.clone()].into());
    let edits = [
        Edit::GroupMember { group: "admins@example.com".into(), member: ana, held: false },
        member("ana", "finance", false),
    ];
    let plan = smooth(&current, edits.clone());
    assert_eq!(titles(&plan)[1], "Take user:ana@example.com out of the group admins@example.com");
    assert_eq!(plan.warnings, [Warning::GroupWide]);
    let [changed, current] = [after(&current, edits), current].map(Engine::new);
    let back = titles(&Plan::rollback(&current, &changed).unwrap());
    assert_eq!(back[1], "Add user:ana@example.com to the group admins@example.com");
}

#[test]
fn role_bindings_change_in_one_update_once_their_roles_exist() {
    let mut current = teams("3.3.1");
    let bound = |role: &str, name| RoleBinding {
        role: role.into(),
        members: vec![MemberId::person(&email(name))],
    };
    current.role_bindings = vec![bound("Admin", "root"), bound("finance", "ana")];
    let bind = |role: &str, held| Edit::RoleBinding {
        role: role.into(),
        member: MemberId::person(&email("ana")),
        held,
    };
    let plan = smooth(&current, [role("hr"), bind("hr", true), bind("finance", false)]);
    assert_eq!(
        titles(&plan),
        ["Create the role hr", "Sync the roles", "Make 2 changes to the role bindings"]
    );
    assert_eq!(plan.warnings, [Warning::UntriedRoleBindings]);
}

#[test]
fn a_plan_says_before_and_after_which_expectations_it_leaves_unmet() {
    let admins = binding("roles/composer.admin", "group:unlisted@example.com");
    let mut current = after(&teams("2.11.1"), [Edit::IamBinding { binding: admins, held: true }]);
    std::sync::Arc::make_mut(&mut current.iam).project_known = true;
    let who = vec![Audience::Person(email("ana"))];
    let gone =
        Expectation { who, claim: Claim::Cannot, ability: "run_commands".into(), dags: None };
    let workspace = Workspace::new(current).edit([member("ana", "finance", false)]).unwrap();
    let script = Plan::of(&workspace.expecting(gone)).unwrap().script();
    let (steps, ending) = script.split_once("Done. Import").unwrap();
    for part in [steps, ending] {
        assert!(
            part.contains("does not achieve all that you expect. \"ana@example.com"),
            "{script}"
        );
        assert!(part.contains("\" is unknown."), "{script}");
    }
}

#[test]
fn on_airflow_3_the_new_registration_key_alone_is_warned_of() {
    let current = environment("3.3.1", []);
    let alone = smooth(&current, [setting(keys::API_REGISTRATION, "Viewer")]);
    assert_eq!(alone.warnings, [Warning::OneRegistrationKey]);
    assert_eq!(smooth(&current, register_as(&Settings::of(&current), "Viewer")).warnings, []);
}

#[test]
fn ten_thousand_roles_are_deleted_in_one_plan() {
    let names: Vec<_> = (0..10_000).map(|number| format!("r{number}")).collect();
    let setup = names.iter().flat_map(|name| [role(name), user(name, &[name])]);
    let deletions = names.iter().map(|name| Edit::DeleteRole { role: name.as_str().into() });
    let workspace = Workspace::new(environment("2.11.1", setup)).edit(deletions).unwrap();
    let plan = Plan::of(&workspace).unwrap();
    assert_eq!(plan.script().matches("airflow roles delete").count(), names.len());
    assert!(plan.duration().starts_with("It takes about 297 hours."), "{}", plan.duration());
}
