use super::*;
use crate::command::rolecall;
use rolecall::{import, present::import::ImportPreview, workspace::Workspace};
use std::fs;

#[test]
fn the_commands_take_a_policy() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let save = |it: &Environment| write("prod.json", &Workspace::new(it.clone()).to_json());
    let run = |line: &str| rolecall(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let with_policy =
        |line: &str| run(&format!("{line} prod.json --policy policy.yaml --today 2027-01-04"));
    let mut environment = all_op("2.11.2");
    save(&environment);

    write("policy.yaml", &run("policy prod.json").ok());
    assert_eq!(with_policy("plan").ok(), run("plan prod.json").ok());
    assert!(
        run("policy prod.json --isolate")
            .ok()
            .contains("  risk:\n    members: [group:risk@example.com]\n")
    );

    write("policy.yaml", POLICY);
    assert!(
        with_policy("explain --user cy@example.com --can view --dag var")
            .ok()
            .starts_with("denied")
    );
    assert_eq!(
        with_policy("access --user cy@example.com --format json").json()["users"][0]["roles"][1],
        "finance"
    );
    assert!(with_policy("diff").ok().contains("var"));
    assert!(with_policy("plan").ok().contains("UserNoDags"));
    assert_eq!(with_policy("check").code, 1);

    environment = applied(POLICY, &environment);
    save(&environment);
    assert!(with_policy("check").ok().contains("In step with the policy"));
    let late = run("check prod.json --policy policy.yaml --today 2027-04-01");
    assert_eq!(late.code, 1);
    assert!(
        late.out.starts_with("policy.yaml:8: error: sam@example.com holds Viewer"),
        "{}",
        late.out
    );

    Arc::make_mut(&mut environment.iam).groups.remove("risk@example.com");
    save(&environment);
    let unread = with_policy("check --format json");
    let report: serde_json::Value = serde_json::from_str(&unread.out).unwrap();
    assert_eq!((unread.code, &report["drift"][0]["kind"]), (1, &"unknown".into()));
    assert!(with_policy("plan").err.contains("unknown: The members of group:risk@example.com"));

    let stored =
        Workspace::new(environment).with_policy(Some(PolicyFile::read(POLICY).unwrap().policy));
    write("stored.json", &stored.to_json());
    assert!(run("check stored.json").out.contains("[unknown]"));

    write("policy.yaml", &POLICY.replace("Viewer", "Veiwer"));
    for command in ["check", "plan", "access"] {
        let refused = with_policy(command);
        assert_eq!((refused.code, &*refused.out), (2, ""));
        assert!(refused.err.contains("policy.yaml:8: there is no role"), "{}", refused.err);
    }
    assert!(run("policy-schema").json()["properties"]["teams"].is_object());
}

#[test]
fn a_policy_file_is_a_source() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let run = |line: &str| rolecall(folder.path(), &line.split(' ').collect::<Vec<_>>());
    let open = Workspace::new(all_op("2.11.2"));
    write("prod.json", &open.to_json());
    write("policy.yaml", POLICY);
    let policy = PolicyFile::read(POLICY).unwrap().policy;

    run("import prod.json policy.yaml -o both.json").ok();
    let saved = Workspace::from_json(&fs::read_to_string(folder.path().join("both.json")).unwrap())
        .unwrap();
    assert_eq!((saved.policy().map(|it| &**it), saved.current()), (Some(&policy), open.current()));
    assert!(run("check prod.json policy.yaml").out.contains("[joiner]"));

    let mut files = import::Files::default();
    files.add("policy.yaml", POLICY.into());
    let options =
        import::Options { base: Some(Environment::clone(open.current())), ..Default::default() };
    let dropped = import::read(files, options, &mut |_, _| {});
    let preview = ImportPreview::new(&open, &dropped.workspace.unwrap(), &dropped.report).workspace;
    assert_eq!(
        (preview.policy().map(|it| &**it), preview.current()),
        (Some(&policy), open.current())
    );

    write("other.yaml", &POLICY.replace("sam", "sue"));
    assert!(run("check prod.json policy.yaml other.yaml").out.contains("neither is used"));
    write("policy.yaml", &POLICY.replace("teams", "temas"));
    let refused = run("check prod.json policy.yaml");
    assert!(
        refused.code == 2 && refused.err.contains("did you mean \"teams\"?"),
        "{}",
        refused.err
    );
}
