use super::*;
use rolecall::change::policy::DriftKind::{self, *};
use rolecall::check::expectations::{Outcome, check, check_all};
use rolecall::engine::{Survey, Verdict};

fn kinds(compiled: &Compiled) -> Vec<(DriftKind, &str)> {
    let drift = compiled.drift.iter();
    drift
        .map(|it| (it.kind, it.person.as_deref().unwrap_or("@").split('@').next().unwrap()))
        .collect()
}

fn failed(text: &str, environment: &Environment) -> Vec<Outcome> {
    let expectations = compiled(text, environment).expectations;
    assert!(expectations.len() > 2);
    let outcomes = check_all(&Survey::new(&Engine::new(environment.clone())), &expectations);
    outcomes.into_iter().filter(|it| *it != Outcome::Holds).collect()
}

fn give(name: &str, role: &str) -> Edit {
    Edit::Membership { email: email(name), role: role.into(), held: true }
}

#[test]
fn a_policy_isolates_teams_and_keeps_its_own_expectations() {
    for version in ["2.6.3", "2.11.2", "3.3.1"] {
        let isolated = applied(POLICY, &all_op(version));
        assert_eq!(roles(&isolated, "ana"), ["Admin"]);
        assert_eq!(roles(&isolated, "cy"), ["UserNoDags", "finance"]);
        assert_eq!(roles(&isolated, "sam"), ["Viewer"]);
        assert_eq!(can(&isolated, "cy", DagAbility::Trigger, "payroll"), Verdict::Allow);
        assert_eq!(can(&isolated, "cy", DagAbility::List, "var"), Verdict::Deny);
        assert_eq!(can(&isolated, "stranger", DagAbility::List, "var"), Verdict::Deny);
        assert_eq!(failed(POLICY, &isolated), []);

        let value = map(&[("risk", &["can_read"])]);
        let leaky = after(&isolated, [Edit::AccessControl { dag: "payroll".into(), value }]);
        assert_eq!(failed(POLICY, &leaky).len(), 1);
        assert_eq!(
            failed(&POLICY.replace("  risk:", "    shared_with: risk\n  risk:"), &leaky),
            []
        );
    }
}

#[test]
fn each_kind_of_drift_is_told_apart() {
    let others = [role("own"), give("zoe", "own"), give("zoe", "Op"), user("new", &["UserNoDags"])];
    let mut later = after(&applied(POLICY, &all_op("2.11.2")), others);
    set_group(&mut later, "finance", &["Eve", "group:payroll"]);
    set_group(&mut later, "risk", &["ben"]);
    assert_eq!(kinds(&attempt(POLICY, &later, "2027-03-31").unwrap()).len(), 4);
    let found = attempt(POLICY, &later, "2027-04-01").unwrap();
    let expected =
        [(Mover, "ben"), (Leaver, "dee"), (Joiner, "eve"), (Expired, "sam"), (ByHand, "zoe")];
    assert_eq!(kinds(&found), expected);
    let sizes: Vec<_> = found.by_team().values().map(Vec::len).collect();
    assert_eq!(sizes, [2, 2, 2]);

    let mended = after(&later, found.edits());
    assert_eq!(roles(&mended, "ben"), ["UserNoDags", "risk"]);
    assert_eq!(roles(&mended, "eve"), ["UserNoDags", "finance"]);
    assert_eq!(roles(&mended, "zoe"), ["UserNoDags", "finance", "own"]);
    assert!(roles(&mended, "dee").is_empty() && roles(&mended, "sam").is_empty());
}

#[test]
fn a_group_that_was_not_read_removes_nobody_who_may_be_in_it() {
    let unread = |environment: &Environment| {
        let mut environment = environment.clone();
        Arc::make_mut(&mut environment.iam).groups.remove("payroll@example.com");
        environment
    };
    assert_eq!(roles(&applied(POLICY, &unread(&all_op("2.11.2"))), "cy"), ["Op"]);

    let mut isolated = unread(&applied(POLICY, &all_op("2.11.2")));
    assert_eq!(kinds(&compiled(POLICY, &isolated)), [(Unknown, "")]);
    set_group(&mut isolated, "risk", &[]);
    let found = attempt(POLICY, &isolated, "2028-01-01").unwrap();
    assert_eq!(kinds(&found), [(Unknown, ""), (Leaver, "dee"), (Expired, "sam")]);
}

#[test]
fn readers_get_what_lasts_in_their_version() {
    let text = POLICY.replace("  risk:", "    readers: [group:risk@example.com]\n  risk:");
    for (version, is_read) in
        [("2.11.2", true), ("3.3.1", true), ("2.11.2", false), ("3.3.1", false)]
    {
        let mut start = all_op(version);
        start.dags.update(|_| !is_read, |dag| dag.access_control = AccessControl::NotRead);
        let shared = applied(&text, &start);
        assert_eq!(
            shared.dags.get("payroll").unwrap().access_control.entries().len(),
            usize::from(is_read)
        );
        if version == "3.3.1" && !is_read {
            assert_eq!(kinds(&compiled(&text, &shared)), [(Unknown, "")]);
            continue;
        }
        assert_eq!(can(&shared, "dee", DagAbility::View, "payroll"), Verdict::Allow);
        if is_read {
            assert_eq!(failed(&text, &shared), []);
            let grown = after(&shared, [dag("finance/tax.py", AccessControl::Absent)]);
            assert_eq!(compiled(&text, &grown).drift[0].dag, Some("tax".into()));
            assert_eq!(roles(&applied(POLICY, &shared), "dee"), ["UserNoDags", "risk"]);
        }
    }
}

#[test]
fn a_custom_role_is_a_difference_from_another() {
    let text = format!(
        "{POLICY}roles:
  careful: {{like: User, without: [can_delete on DAGs], members: ben@example.com}}
  a_plumber: {{like: careful, with: [all on Connections]}}
"
    );
    let defined = applied(&text, &all_op("2.11.2"));
    assert_eq!(can(&defined, "ben", DagAbility::Trigger, "var"), Verdict::Allow);
    assert_eq!(can(&defined, "ben", DagAbility::Delete, "var"), Verdict::Deny);
    let plumber = &defined.roles.get("a_plumber").unwrap().permissions;
    assert!(plumber.contains(&Permission::new("can_edit", "Connections")));
    assert!(!plumber.contains(&Permission::new("can_delete", "DAGs")));

    let widened = after(&defined, [grant("careful", "can_delete on DAGs")]);
    assert_eq!(compiled(&text, &widened).edits(), [revoke("careful", "can_delete on DAGs")]);
}

#[test]
fn values_differ_by_environment() {
    let text = format!(
        "{POLICY}environments:
  dev: {{newcomers: Viewer}}
  prod:
    teams: {{finance: {{members: []}}}}
    exceptions: [{{who: dee@example.com, without: risk}}]
"
    );
    let named = |name: &str| {
        let mut environment = all_op("2.11.2");
        environment.address.name = name.into();
        environment
    };
    let (dev, prod) = (applied(&text, &named("dev")), applied(&text, &named("prod")));
    assert_eq!(can(&dev, "stranger", DagAbility::View, "var"), Verdict::Allow);
    assert_eq!(can(&prod, "stranger", DagAbility::View, "var"), Verdict::Deny);
    assert_eq!(roles(&dev, "ben"), ["UserNoDags", "finance"]);
    assert!(roles(&prod, "ben").is_empty() && roles(&prod, "dee").is_empty());
    assert_eq!(attempt(&text, &named("staging"), "2027-01-04").unwrap_err()[0].line, Some(9));
}

#[test]
fn with_role_bindings_the_policy_changes_those() {
    let mut bound = all_op("2.11.2");
    bound.role_bindings =
        vec![RoleBinding { role: "Op".into(), members: vec!["user:Ana@example.com".into()] }];
    let text = format!("{POLICY}  - {{who: cy@example.com, without: finance}}\n");
    let changed = applied(&text, &bound);
    let members = |role: &str| -> Vec<&str> {
        let bindings = changed.role_bindings.iter().filter(|it| *it.role == *role);
        let mut members: Vec<_> = bindings.flat_map(|it| &it.members).map(|it| &**it).collect();
        members.sort();
        members
    };
    assert_eq!(members("risk"), ["group:risk@example.com"]);
    assert_eq!(members("finance"), ["user:ben@example.com", "user:zoe@example.com"]);
    assert!(members("Op").is_empty());
    assert_eq!(changed.users, bound.users);
    assert_eq!(can(&changed, "dee", DagAbility::Trigger, "var"), Verdict::Allow);
}

#[test]
fn expectations_take_groups() {
    let mut isolated = applied(POLICY, &all_op("2.11.2"));
    let verdict = |environment: &Environment, claim, dag: &str| {
        let mut who = vec![Audience::Group("finance@example.com".into())];
        if claim == Claim::Only {
            who.extend([Audience::Role("Admin".into()), Audience::Person(email("zoe"))]);
        }
        let dags = Some(DagScope::Dag(dag.into()));
        let expectation = Expectation { who, claim, ability: "trigger".into(), dags };
        check(&Survey::new(&Engine::new(environment.clone())), &expectation).word()
    };
    let cases = [
        (Claim::Can, "payroll"),
        (Claim::Cannot, "var"),
        (Claim::Only, "payroll"),
        (Claim::Can, "var"),
    ];
    let all =
        |environment: &Environment| cases.map(|(claim, dag)| verdict(environment, claim, dag));
    assert_eq!(all(&isolated), ["holds", "holds", "holds", "broken"]);
    Arc::make_mut(&mut isolated.iam).groups.remove("payroll@example.com");
    assert_eq!(all(&isolated), ["unknown", "unknown", "unknown", "broken"]);
}
