use super::*;

#[test]
fn a_mistake_has_its_line_and_a_suggestion() {
    let cases = [
        ("teams:", "temas:", 2, "did you mean \"teams\"?"),
        ("members: [group:risk", "member: [group:risk", 6, "did you mean \"members\"?"),
        ("  finance:", "  finanse:", 3, "did you mean \"finance\"?"),
        ("  finance:", "  Finance:", 3, "did you mean \"finance\"?"),
        ("  finance:", "  dags/finance:", 3, "did you mean \"finance\"?"),
        ("  finance:", "  legal:", 3, "planned: true"),
        ("  finance:", "  Viewer:", 3, "a role of its own"),
        ("  risk:", "  finance:", 5, "duplicate"),
        ("role: Viewer", "role: Veiwer", 8, "did you mean \"Viewer\"?"),
        ("role: Viewer, ", "", 8, "either `role` or `without`"),
        ("until:", "untill:", 8, "did you mean \"until\"?"),
        ("2027-03-31", "31/03/2027", 8, "is not a date"),
        ("group:risk@", "risk@", 6, "did you mean \"group:risk@example.com\"?"),
        ("group:risk@", "gruop:risk@", 6, "did you mean \"group:risk@example.com\"?"),
        ("zoe@example.com", "zoe", 4, "name@example.com"),
        ("zoe@example.com", "domain:example.com", 4, "neither a person nor a group"),
        ("[group:admins@example.com]", "[]", 1, "no Admin"),
        ("  risk:\n    members:", "  risk:", 5, "`members:`"),
        ("  risk:", "\trisk:", 5, "the YAML is broken"),
        ("exceptions:", "base_role: UserNoDag\nexceptions:", 7, "did you mean \"UserNoDags\"?"),
        ("exceptions:", "roles: {a: {like: a}}\nexceptions:", 7, "circle"),
        ("exceptions:", "roles: {Op: {like: User}}\nexceptions:", 7, "built in"),
        (
            "exceptions:",
            "roles: {a: {with: can_read on Pool}}\nexceptions:",
            7,
            "\"can_read on Pools\"?",
        ),
        (
            "exceptions:",
            "roles: {a: {like: Op, without: can_read on Website}}\nexceptions:",
            7,
            "back",
        ),
    ];
    let environment = all_op("2.11.2");
    for (old, new, line, words) in cases {
        let mistakes =
            attempt(&POLICY.replace(old, new), &environment, "2027-01-04").expect_err(new);
        let told: Vec<_> = mistakes.iter().map(|it| (it.line, it.to_string())).collect();
        assert!(
            matches!(&told[..], [(at, text)] if *at == Some(line) && text.contains(words)),
            "{new}: {told:?}"
        );
    }
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    let typed = "\u{feff}---\r\n# Who belongs where\r\nadmins: Group:admins@example.com\r\nteams:\r\n  finance:\r\n    members:\r\n    - group: finance@example.com\r\n    - user:zoe@example.com\r\n\r\n  risk: {members: 'group:risk@example.com'}\r\nexceptions:\r\n- who: [sam@example.com]\r\n  role: Viewer\r\n  until: \"2027-03-31\"\r\n  reason: On call\r\n";
    assert_eq!(PolicyFile::read(typed).unwrap().policy, PolicyFile::read(POLICY).unwrap().policy);
    assert!(PolicyFile::is_meant(typed) && !PolicyFile::is_meant("teams: [a@b]\nowner: c\n"));
    for text in ["", "# nothing\n", "[1, 2]", &"[".repeat(100_000), "admins: []\n---\nadmins: []\n"]
    {
        assert!(PolicyFile::read(text).is_err(), "{text:.20}");
    }
}
