//! What people type or copy: spreadsheets, and permissions from Airflow's UI.

use super::*;

#[test]
fn a_sheet_gives_the_same_people_however_it_is_laid_out() {
    for sheet in [
        "email,roles\nana@example.com,\"Op,finance\"\nbo@example.com,Viewer\n",
        "email,roles\nana@example.com,Op,finance\nbo@example.com,Viewer,\n",
        "email, roles\nana@example.com, \"Op, finance\"\nbo@example.com, Viewer\n",
        "Airflow access, March\n\nsep=;\nE-Mail;Role\nAna@Example.com;Op, finance\n;\nbo@example.com;viewer\n",
        "Name\tEmail Address\tAirflow roles\tNote\nAna\tAna <ana@example.com>\t\"Op\nfinance\"\t\nBo\tbo@example.com\tViewer\tnew\n",
        "Role,User\nOp,ana@example.com\nViewer,bo@example.com\nfinance,ana@example.com\n",
        ",Email,Role 1,Role 2,\n,ana@example.com,Op,finance,\n,bo@example.com,Viewer,-,\n",
        "email,role,role\nana@example.com,Op,finance\nemail,role,role\nbo@example.com,Viewer\n",
        "Email,Op,Viewer,finance,Team\nana@example.com,x,,TRUE,a\nbo@example.com,,X,FALSE,b\n",
        "| Email | Roles |\n|---|---|\n| ana@example.com | Op, finance |\n| bo@example.com | Viewer |\n",
        "ana@example.com\tOp\tfinance\nbo@example.com\tViewer\n",
        "Added,Email,Roles\n2026-01-05,ana@example.com,Op; finance\n2026-01-06 10:00,bo@example.com,[Viewer]\n",
        "\tFirst Name\tLast Name\tUser Name\tEmail\tIs Active?\tRole\n\tAna\t-\tana@example.com\tana@example.com\tTrue\t[Op, finance]\n\tBo\t-\tbo@example.com\tbo@example.com\tTrue\t[Viewer]\n",
    ] {
        assert_eq!(
            people(&pasted(sheet)),
            ["ana@example.com: Op finance", "bo@example.com: Viewer"],
            "{sheet}"
        );
    }
}

#[test]
fn a_row_without_an_address_is_reported_by_its_line() {
    let import = read(&[("people.csv", b"email,roles\n\nana@example.com,Op\n\nTotal,1\n")]);
    assert_eq!(
        import.report.problems[0].to_string(),
        "people.csv:5: the row has no e-mail address"
    );
    assert_eq!(people(import.workspace.unwrap().current()), ["ana@example.com: Op"]);
}

#[test]
fn an_ambiguous_sheet_is_refused() {
    for (sheet, cause) in [
        (&b"roles,email\nOp,finance,ana@example.com\n"[..], "a.csv:2: the row has more cells"),
        (b"email,roles\nana@example.com,\"Op\nbo@example.com,Admin\n", "a.csv:2: a quotation mark"),
        (
            b"email,team\nana@example.com,finance\n",
            "a.csv: the list of people has no column called Roles",
        ),
        (b"email,roles\nana@example.com,Comptabilit\xe9\n", "a.csv:2: the text is not UTF-8"),
    ] {
        let said = refusal("a.csv", sheet);
        assert!(said.starts_with(cause), "{said}");
    }
}

#[test]
fn airflows_own_list_outranks_a_sheet() {
    let users = sample("exports/2.11.2/users-list-json.txt");
    let sheet = b"email,roles\nERIN@example.com,Admin\nzoe@example.com,Op\n";
    let import = read(&[("z.csv", sheet), ("users.json", users.as_bytes())]);
    assert!(
        import
            .report
            .notes
            .iter()
            .any(|note| note.contains("disagree about the roles of erin@example.com"))
    );
    assert_eq!(
        people(&clean(import))[4..],
        ["erin@example.com: Viewer", "femi@example.com: Public", "zoe@example.com: Op"]
    );
}

#[test]
fn permissions_copied_from_the_ui_are_read() {
    for copied in [
        "finance\t[can read on DAG Runs, menu access on Browse, can edit on DAG:payroll]",
        "Name\tfinance\nPermissions\t[can read on DAG\n  Runs, menu access\non Browse,\ncan edit on DAG:payroll]\n",
        "Name\tPermissions\nPublic\t[]\nShow record\tfinance\t[can read on DAG Runs, menu access on Browse, can edit on DAG:payroll]\n",
        "finance: can read on DAG Runs, menu access on Browse, can edit on DAG:payroll",
        "role: finance\npermissions: [can read on DAG Runs, menu access on Browse, can edit on DAG:payroll]",
        "finance\ncan_read on DAG Runs\nmenu_access on Browse\ncan_edit on DAG:payroll\n",
    ] {
        let environment = pasted(copied);
        let held = environment.roles.get("finance").expect(copied).permissions.iter();
        assert_eq!(
            held.map(ToString::to_string).collect::<Vec<_>>(),
            ["menu_access on Browse", "can_read on DAG Runs"]
        );
        assert_eq!(
            environment.grants_on(&"payroll".into()).of("finance").certain,
            rolecall::model::DagRight::Edit.into()
        );
    }
}

#[test]
fn permissions_need_a_role_to_belong_to() {
    let copied = "[can read on DAG Runs, menu access on Browse]";
    assert!(refusal("Pasted text 1", copied).contains("write its name on a line above"));
    assert!(clean(read(&[("auditors.txt", copied.as_bytes())])).roles.contains("auditors"));
}
