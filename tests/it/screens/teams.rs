//! The edits that the Teams screen makes to a policy.

use super::{engine, example};
use crate::build::*;
use rolecall::change;
use rolecall::model::*;

#[test]
fn the_teams_screen_edits_a_list_where_this_environment_gets_it_from() {
    use change::teams::{Roster, add_members};
    let engine = engine(&example());
    let text = "admins: [omar@example.com]\nteams:\n  ml: {members: [ana@example.com]}\nenvironments:\n  example:\n    admins: [ana@example.com]\n";
    let mut policy = rolecall::import::policy::PolicyFile::read(text).unwrap().policy;
    let members = Roster::Members("ml".into());
    for roster in [&Roster::Admins, &members] {
        add_members(&mut policy, &engine, roster, "Ana <ana@example.com>, data-team@example.com")
            .unwrap();
    }
    let both = ["user:ana@example.com", "group:data-team@example.com"].map(MemberId::from);
    assert_eq!(Roster::Admins.of(&policy).unwrap(), ["user:omar@example.com".into()]);
    assert_eq!(Roster::Admins.of(&policy.environments["example"]).unwrap(), both);
    assert_eq!(members.of(&policy).unwrap(), both);
    assert!(add_members(&mut policy, &engine, &members, "domain:example.com").is_err());
}

#[test]
fn changing_the_policy_takes_back_only_what_was_drafted_from_it() {
    use change::{policy, teams};
    let own = example().edit([role("mine")]).unwrap();
    let (engine, roster) = (engine(&own), teams::Roster::Members("finance".into()));
    let first = policy::first_policy(&engine);
    let mut mistyped = first.clone();
    teams::add_members(&mut mistyped, &engine, &roster, "typo@example.com").unwrap();
    let today = "2027-01-04".parse().unwrap();
    let proposal = policy::compile(&mistyped, &engine, today).unwrap().proposal();
    let drafted = teams::with_policy(&own, mistyped).edit(proposal.edits).unwrap();
    let drafted = drafted.attributed_to(&proposal.label, &own);
    assert!(drafted.draft().environment.users.contains("typo@example.com"));
    assert_eq!(teams::with_policy(&drafted, first).edits(), [role("mine")]);
}
