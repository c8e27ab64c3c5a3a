use super::*;
use crate::random;
use fastrand::Rng;
use rolecall::change::policy::{DriftKind, first_policy, isolating, to_yaml};
use rolecall::workspace::Workspace;

const ODD_NAMES: [&str; 8] =
    ["007", "null", "a: b", "#x, [y]", "経理", "it's \"so\"", "finance-readers", "~"];

/// With groups that resemble roles, and the odd records that real exports have.
fn untidy(rng: &mut Rng) -> Environment {
    let start = random::environment(rng);
    let mut environment = random::workspace(rng, start, 6).draft().environment.clone();
    let name = rng.choice(ODD_NAMES).unwrap();
    if !environment.roles.contains(name) {
        let like = environment.roles.get("Viewer").unwrap().clone();
        environment.roles.insert(Role { name: name.into(), ..like });
    }
    let names: Vec<_> = environment.roles.iter().map(|role| role.name.clone()).collect();
    for number in 0..3 {
        let roles: Vec<_> =
            (0..rng.u8(1..4)).map(|_| rng.choice(&names).unwrap().clone()).collect();
        let members: Vec<_> = (0..rng.u8(1..12)).map(|it| format!("m{number}.{it}")).collect();
        for member in &members {
            let roles = roles.iter().filter(|_| rng.u8(..12) > 0).cloned().collect();
            let email =
                if rng.u8(..10) == 0 { email(member).to_uppercase().into() } else { email(member) };
            if rng.u8(..12) > 0 {
                environment.users.insert(User { roles, ..User::pre_registered(email) });
            }
        }
        let mut members: Vec<_> = members.iter().map(String::as_str).collect();
        members.extend(
            rng.choice(["group:g0", "group:unlisted", "person0", "person1", "g1"])
                .filter(|_| rng.bool()),
        );
        set_group(&mut environment, &format!("g{number}"), &members);
    }
    for email in ["admin", "g0@example.com", "group:x", "PERSON0@example.com"] {
        if rng.u8(..4) == 0 {
            let roles = [rng.choice(&names).unwrap().clone()].into();
            environment.users.insert(User { roles, ..User::pre_registered(email.into()) });
        }
    }
    environment
}

#[test]
fn the_first_policy_of_any_environment_changes_nothing() {
    let (mut with_groups, mut with_teams) = (0, 0);
    for seed in 0..200 {
        let environment = untidy(&mut Rng::with_seed(seed));
        let policy = first_policy(&Engine::new(environment.clone()));
        let text = to_yaml(&policy);
        assert_eq!(
            PolicyFile::read(&text).map(|it| it.policy),
            Ok(policy.clone()),
            "seed {seed}:\n{text}"
        );
        let found = attempt(&text, &environment, "2027-01-04");
        let mut drift = found.unwrap_or_else(|it| panic!("seed {seed}: {it:?}\n{text}")).drift;
        // Only a role binding brings in a group that was not read.
        drift.retain(|it| it.kind != DriftKind::Unknown || environment.role_bindings.is_empty());
        assert_eq!(drift, [], "seed {seed}:\n{text}");
        with_groups += usize::from(text.contains("[group:g"));
        with_teams += usize::from(!policy.teams.is_empty());
    }
    assert!(with_groups > 50 && with_teams > 50, "{with_groups} {with_teams}");
}

#[test]
fn any_policy_that_compiles_is_reached_by_one_plan() {
    let mut reached = 0;
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let environment = untidy(&mut rng);
        let engine = Engine::new(environment.clone());
        let mut policy = isolating(&first_policy(&engine), &engine);
        policy.admins = Some(vec!["group:g2@example.com".into()]);
        for team in policy.teams.values_mut() {
            let list = if rng.bool() { &mut team.members } else { &mut team.readers };
            *list = Some(vec![format!("group:g{}@example.com", rng.u8(..3)).into()]);
        }
        let text = to_yaml(&policy);
        let Ok(found) = attempt(&text, &environment, "2027-01-04") else { continue };
        let edited = Workspace::new(environment).edit(found.edits());
        let edited = edited.unwrap_or_else(|it| panic!("seed {seed}: {it}\n{text}"));
        assert_eq!(
            compiled(&text, &edited.draft().environment).edits(),
            [],
            "seed {seed}:\n{text}"
        );
        reached += 1;
    }
    assert!(reached > 40, "{reached}");
}

#[test]
fn groups_stand_for_holders_and_exceptions_for_the_rest() {
    let mut start = all_op("2.11.2");
    set_group(&mut start, "payroll", &["cy", "p1", "p2", "p3"]);
    let mut isolated = applied(POLICY, &start);
    set_group(&mut isolated, "finance", &["ben", "absent", "group:payroll"]);
    assert_eq!(
        to_yaml(&first_policy(&Engine::new(isolated))),
        "\
admins: [group:admins@example.com]
teams:
  finance:
    members: [group:finance@example.com]
  risk:
    members: [group:risk@example.com]
exceptions:
  - {who: sam@example.com, role: Viewer, reason: Held at import}
  - {who: zoe@example.com, role: finance, reason: Held at import}
  - {who: absent@example.com, without: finance, reason: Not held at import}
"
    );
}

#[test]
fn a_long_chain_of_groups_is_named_only_near_its_end() {
    let mut environment = all_op("2.11");
    for number in 0..500 {
        set_group(&mut environment, &format!("g{number}"), &[&format!("group:g{}", number + 1)]);
    }
    set_group(&mut environment, "g500", &["ana", "ben", "cy", "dee", "sam", "zoe"]);
    let text = to_yaml(&first_policy(&Engine::new(environment.clone())));
    assert!(text.contains("group:g469@example.com"), "{text}");
    assert_eq!(attempt(&text, &environment, "2027-01-04").unwrap().drift, []);
}
