//! Lists of addresses, as people paste them into a form.

use super::{engine, example};
use rolecall::change;
use rolecall::model::*;
use rolecall::text::pasted;

#[test]
fn addresses_are_taken_from_lists_and_mail_headers() {
    let text = "\"Silva, Ana\" <ana@example.com>; Ben <mailto:ben@example.com>\r\n\r\nchie@example.com,\t'dan@example.com'";
    assert_eq!(
        pasted::addresses(text).unwrap(),
        ["ana", "ben", "chie", "dan"].map(|name| format!("{name}@example.com"))
    );
}

#[test]
fn a_pasted_list_loses_what_is_no_part_of_an_address() {
    for text in [
        "jo@example.com. \u{200b}al@exam\u{200b}ple.com\u{feff}",
        "Name\tE-mail\r\nJoanna Díaz\tjo@example.com\tSales\r\n李明\tal@example.com\r\n",
        "Jo Díaz,jo@example.com\n\"Al Li\",\"al@example.com\"",
        "To: jo@example.com and al@example.com!",
        "- jo@example.com (Jo)\n2. “al@example.com”",
        "jo@example.com Al Li <al@example.com>",
        "Díaz, Jo <jo@example.com>; Li, Al <al@example.com>",
        "jo@example.com\tal@example.com",
        "Name\tEmail\tManager\nJo\tjo@example.com\tben@example.com\nAl\tal@example.com\t",
        "Manager,E-mail\nben@example.com,jo@example.com\nben@example.com,al@example.com",
    ] {
        assert_eq!(
            pasted::addresses(text).unwrap(),
            ["jo@example.com", "al@example.com"],
            "{text}"
        );
    }
}

#[test]
fn a_mistyped_address_in_a_list_is_refused_and_not_skipped() {
    let engine = engine(&example());
    for text in ["jo, al@example.com", "jo.example.com\tal@example.com", "al@example.com\nJo\tjo"] {
        let added = change::people::pre_register(&engine, text, &["ml".into()].into(), false);
        assert!(matches!(added, Err(change::ChangeError::Name(_))), "{text}");
    }
}

#[test]
fn a_groups_members_and_a_bindings_member_are_read_like_any_list() {
    let environment = example().draft().environment.clone();
    let text = "Jo\tjo@example.com.\ngroup:ops@example.com\ndomain:example.com";
    let members = ["user:jo@example.com", "group:ops@example.com", "domain:example.com"];
    assert_eq!(
        change::iam::group_fact(&engine(&example()), "g@example.com", text, true).unwrap(),
        Fact::Group {
            group: "g@example.com".into(),
            members: Some(members.map(Into::into).into())
        }
    );
    let bound =
        change::iam::add_binding(&environment, "Jo <jo@example.com>", "roles/x", Scope::Project);
    assert_eq!(bound.unwrap().label, "Granted roles/x to user:jo@example.com");
}

#[test]
fn a_row_with_two_columns_of_addresses_is_refused() {
    for text in [
        "Zoe\tzoe@example.com\tben@example.com",
        "Zoe,zoe@example.com,ben@example.com",
        "zoe@example.com\tben@example.com\nal@example.com\tben@example.com",
        "Email,Manager's email\nzoe@example.com,ben@example.com",
    ] {
        assert!(pasted::addresses(text).is_err(), "{text}");
    }
}

#[test]
fn a_new_address_in_a_group_is_not_taken_for_a_person_unasked() {
    let listed = |text| change::iam::group_fact(&engine(&example()), "g@example.com", text, false);
    assert!(listed("ana@example.com, user:new@example.com, group:sre@example.com").is_ok());
    assert_eq!(
        listed("ana@example.com, sre@example.com"),
        Err(change::ChangeError::PersonOrGroup(vec!["sre@example.com".into()]))
    );
}
