//! Spreadsheets: they set the roles of those in them, and nothing is guessed.

use super::*;
use rolecall::import::{ColumnChoice, ImportError, Meaning, SheetChoices};

fn choosing(columns: &[(&str, Meaning)]) -> SheetChoices {
    let choice = |&(column, meaning): &(&str, Meaning)| ColumnChoice {
        file: None,
        column: column.into(),
        meaning,
    };
    SheetChoices { columns: columns.iter().map(choice).collect(), tab: None }
}

fn import(sheet: &[u8], sheets: SheetChoices) -> Import {
    read_with(
        &[("people.csv", sheet)],
        Options { base: Some(stored()), sheets, ..Options::default() },
    )
}

/// The people who differ from the stored ones afterwards. Nobody may be gone.
#[track_caller]
fn changes(sheet: &str, columns: &[(&str, Meaning)]) -> Vec<String> {
    let (before, after) = (stored(), clean(import(sheet.as_bytes(), choosing(columns))));
    assert!(before.users.iter().all(|user| after.users.contains(&user.email)));
    people(&after).into_iter().filter(|person| !people(&before).contains(person)).collect()
}

/// The headings that are asked about.
#[track_caller]
fn asked(sheet: &str) -> Vec<String> {
    let import = import(sheet.as_bytes(), SheetChoices::default());
    assert_eq!(import.workspace.unwrap_err(), ImportError::WhichColumns("people.csv".into()));
    import.report.sheets[0].questions().map(|(column, _)| column.heading.clone()).collect()
}

#[test]
fn a_username_column_removes_nobody_and_locks_nobody_out() {
    for sheet in [
        "Username,Email,Roles\nzoe,zoe@example.com,Viewer\n",
        "| Username | Email | Roles |\n|---|---|---|\n| zoe | zoe@example.com | Viewer |\n",
        "username  email            roles\nzoe       zoe@example.com  Viewer\n",
        "First name,Last name,Username,Email,Roles\nZoe,A,zoe,zoe@example.com,Viewer\n",
    ] {
        assert_eq!(changes(sheet, &[]), ["zoe@example.com: Viewer"], "{sheet}");
        assert_eq!(&*pasted(sheet).users.at(0).unwrap().username, "zoe@example.com");
    }
}

#[test]
fn a_job_title_does_not_become_a_role() {
    let both = "Name,Email,Role,Airflow roles\nErin,erin@example.com,Admin,marketing\n";
    assert_eq!(changes(both, &[]), ["erin@example.com: marketing"]);

    let alike = both.replace("Airflow roles", "Roles");
    assert_eq!(asked(&alike), ["Role", "Roles"]);
    for choice in [("Roles", Meaning::Roles), ("role", Meaning::Ignore), ("3", Meaning::Ignore)] {
        assert_eq!(changes(&alike, &[choice]), ["erin@example.com: marketing"]);
    }
    assert_eq!(asked("Email,Role\nerin@example.com,Admin\nzoe@example.com,Engineer\n"), ["Role"]);

    let ticked = "Email,Role,finance\nerin@example.com,Admin,x\n";
    assert_eq!(asked(ticked), ["Role"]);
    assert_eq!(changes(ticked, &[("Role", Meaning::Ignore)]), ["erin@example.com: Viewer finance"]);
}

#[test]
fn one_job_title_among_roles_is_asked_about() {
    let rows = "erin@example.com,Admin\nyan@example.com,User\nzoe@example.com";
    let sheet = format!("Email,Role\n{rows},Engineer\n");
    assert_eq!(asked(&sheet), ["Role"]);
    let alone = read(&[("a.csv", sheet.as_bytes())]);
    assert_eq!(alone.workspace.unwrap_err(), ImportError::WhichColumns("a.csv".into()));
    assert_eq!(asked(&format!("Email,Roles\n{rows},Data Engineer\n")), ["Roles"]);
}

#[test]
fn a_placeholder_does_not_become_a_role() {
    for cell in ["#N/A", "#REF!", "TBD", "?", "Admin?", "Op; tbc"] {
        let said = refusal("a.csv", format!("Email,Roles\nana@example.com,{cell}\n"));
        assert!(said.starts_with("a.csv:2: ") && said.contains("in place of a role"), "{said}");
    }
}

#[test]
fn someone_elses_address_does_not_get_the_roles() {
    for (sheet, heading) in [
        ("Name,Manager,Roles\nZoe,erin@example.com,Admin\n", "Manager"),
        ("Username,Roles,Approver Email\nzoe,Admin,erin@example.com\n", "Approver Email"),
        ("Email,Roles,Manager email\n,Admin,erin@example.com\n", "Manager email"),
    ] {
        assert_eq!(asked(sheet), [heading]);
    }
    let both = "Employee,Roles,Manager email\nzoe@example.com,Admin,erin@example.com\n";
    assert_eq!(asked(both), ["Employee", "Manager email"]);
    for choice in [("Employee", Meaning::Email), ("Manager email", Meaning::Ignore)] {
        assert_eq!(changes(both, &[choice]), ["zoe@example.com: Admin"]);
    }
    assert_eq!(changes(&both.replace("Employee", "Email"), &[]), ["zoe@example.com: Admin"]);
    assert_eq!(changes("Work e-mail,Roles\nzoe@example.com,Op\n", &[]), ["zoe@example.com: Op"]);
}

#[test]
fn ticks_change_only_the_roles_that_head_a_column() {
    let sheet = "Email,Op\nerin@example.com,x\nfemi@example.com,\n";
    assert_eq!(changes(sheet, &[]), ["erin@example.com: Op Viewer"]);
    assert_eq!(changes("Email,Op,VIEWER\nerin@example.com,x,\n", &[]), ["erin@example.com: Op"]);

    let (ticks, list) = (sheet.as_bytes(), &b"Email,Roles\nerin@example.com,finance\n"[..]);
    for (first, second) in [(ticks, list), (list, ticks)] {
        let after = clean(over(&stored(), &[("a.csv", first), ("b.csv", second)]));
        assert!(people(&after).contains(&"erin@example.com: Op finance".to_owned()));
    }
}

#[test]
fn whether_someone_is_active_is_read_or_asked() {
    let sheet = |heading, cell| format!("Email,Roles,{heading}\nerin@example.com,Op,{cell}\n");
    let after = |base: &Environment, sheet: String| clean(over(base, &[("a", sheet.as_bytes())]));
    let is_inactive = |it: &Environment| it.users.get("erin@example.com").unwrap().inactive;
    for (heading, cell) in [("Active", "inactive"), ("Active", "no"), ("Status", "Disabled")] {
        let left = after(&stored(), sheet(heading, cell));
        assert!(is_inactive(&left), "{cell}");
        let other_row = sheet(heading, "") + "ana@example.com,Op,yes\n";
        assert!(is_inactive(&after(&left, other_row)));
        assert!(!is_inactive(&after(&left, sheet(heading, "Active"))));
    }
    assert_eq!(asked(&sheet("Active", "on leave")), ["Active"]);
    assert_eq!(asked(&sheet("Disabled", "yes")), ["Disabled"]);
    let both = sheet("Active", "yes") + "erin@example.com,Viewer,no\n";
    assert!(refusal("a.csv", both).starts_with("a.csv:3: the rows disagree"));
}

#[test]
fn rows_that_may_be_for_elsewhere_or_take_a_role_are_asked_about() {
    let here = "Email,Roles,Environment\nerin@example.com,Op,prod\n";
    assert_eq!(changes(here, &[]), ["erin@example.com: Op"]);
    assert_eq!(asked(&format!("{here}erin@example.com,Admin,staging\n")), ["Environment"]);
    for heading in ["Action", "To do"] {
        let sheet = format!("Email,Role,{heading}\nerin@example.com,Admin,remove\n");
        assert_eq!(asked(&sheet), [heading]);
        assert_eq!(changes(&sheet, &[(heading, Meaning::Ignore)]), ["erin@example.com: Admin"]);
    }
}

#[test]
fn one_odd_tick_is_asked_about() {
    let sheet = "Email,Op,finance\nzoe@example.com,x,x\nerin@example.com,,x (until March)\n";
    assert_eq!(asked(sheet), ["finance"]);
    assert_eq!(
        changes(sheet, &[("finance", Meaning::Ticks)]),
        ["erin@example.com: Viewer finance", "zoe@example.com: Op finance"]
    );
}

#[test]
fn ticks_under_a_heading_that_is_no_role_are_asked_about() {
    let sheet = "No,Email,Op,Contractor\n1,zoe@example.com,x,yes\n";
    assert_eq!(asked(sheet), ["Contractor"]);
    assert_eq!(changes(sheet, &[("Contractor", Meaning::Ignore)]), ["zoe@example.com: Op"]);
}

#[test]
fn a_contact_list_changes_nobodys_roles() {
    let list = "ana@example.com,Ana Silva,+351 555 0101\nerin@example.com,Erin,+351 555 0102\n";
    assert_eq!(asked(list), ["Column 2", "Column 3"]);
    assert_eq!(asked("Email,Team\nana@example.com,finance\n"), ["Team"]);
    let import = import(b"Email,Phone\nana@example.com,555\n", SheetChoices::default());
    assert_eq!(import.workspace.unwrap_err(), ImportError::Nothing);
}

#[test]
fn headings_in_other_words_can_be_explained() {
    let sheet = "Nom;Courriel;Droits\nZoé;zoe@example.com;Op\n";
    assert_eq!(asked(sheet), ["Droits"]);
    assert_eq!(changes(sheet, &[("Droits", Meaning::Roles)]), ["zoe@example.com: Op"]);
    assert_eq!(
        asked("Work email,Manager email,Roles\nzoe@example.com,ana@example.com,Op\n"),
        ["Work email", "Manager email"]
    );
    let mistyped = import(sheet.as_bytes(), choosing(&[("Droit", Meaning::Roles)]));
    assert_eq!(mistyped.workspace.unwrap_err(), ImportError::NoSuchColumn("Droit".into()));
}

#[test]
fn a_note_may_have_several_lines() {
    for note in ["Joined in May\nApproved by ana@example.com, 3 May", "Ticket:\nname: Zoe\n$ 5"] {
        let sheet =
            format!("Email,Roles,Notes\nzoe@example.com,Op,\"{note}\"\nyan@example.com,Op,\n");
        assert_eq!(changes(&sheet, &[]), ["yan@example.com: Op", "zoe@example.com: Op"]);
    }
}

#[test]
fn an_empty_cell_leaves_roles_alone_and_a_dash_takes_them() {
    let sheet = "Email,Roles\nana@example.com,\nerin@example.com,-\n";
    assert_eq!(changes(sheet, &[]), ["erin@example.com:"]);
}

#[test]
fn text_that_is_not_utf_8_gets_a_message_wherever_the_letter_is() {
    for file in ["people.csv", "exports/staff.csv"] {
        let import = read(&[(file, b"Name,Email,Roles\nZo\xeb M\xfcller,zoe@example.com,Op\n")]);
        let problem = &import.report.problems[0];
        assert_eq!((problem.gravity, problem.line), (Gravity::Damaged, Some(2)));
        assert!(problem.why.contains("UTF-8") && !import.report.to_json().contains('\u{fffd}'));
    }
}

/// Each tab is a name and rows, whose cells are parted by `|`.
fn workbook(tabs: &[(&str, &[&str])]) -> Vec<u8> {
    const SCHEMA: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut listed, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (at, (name, rows)) in tabs.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{}" r:id="t{at}"/>"#, at + 1);
        links += &format!(
            r#"<Relationship Id="t{at}" Type="{SCHEMA}/worksheet" Target="worksheets/{at}.xml"/>"#
        );
        let mut data = String::new();
        for (number, row) in (1..).zip(*rows) {
            data += &format!(r#"<row r="{number}">"#);
            for (column, cell) in ('B'..).zip(row.split('|')) {
                data += &match cell {
                    "TRUE" => format!(r#"<c r="{column}{number}" t="b"><v>1</v></c>"#),
                    _ => format!(
                        r#"<c r="{column}{number}" t="inlineStr"><is><t>{cell}</t></is></c>"#
                    ),
                };
            }
            data += "</row>";
        }
        let xml = format!("<worksheet><sheetData>{data}</sheetData></worksheet>");
        files.push((format!("xl/worksheets/{at}.xml"), xml));
    }
    let main = format!(
        r#"<Relationship Id="w" Type="{SCHEMA}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    files.extend([
        ("[Content_Types].xml".into(), "<Types/>".into()),
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{SCHEMA}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
    ]);
    zip(&files.iter().map(|(path, xml)| (&**path, xml.as_bytes())).collect::<Vec<_>>())
}

#[test]
fn a_workbook_is_read_as_its_csv_is() {
    let listed: &[&str] =
        &["Access, March", "", "Name|Email|Roles", "Zoë|zoe@example.com|Op, finance"];
    let ticked: &[&str] = &["Email|Op|Viewer|finance", "zoe@example.com|TRUE||x"];
    for rows in [listed, ticked] {
        let bytes = workbook(&[("Read me", &["Ask the data team"]), ("People", rows)]);
        assert_eq!(people(&clean(read(&[("a.xlsx", &bytes)]))), ["zoe@example.com: Op finance"]);
    }
}

#[test]
fn of_several_tabs_with_people_the_user_picks_one() {
    let bytes = workbook(&[
        ("prod", &["Email|Roles", "zoe@example.com|Viewer"]),
        ("dev", &["Email|Roles", "zoe@example.com|Admin"]),
    ]);
    let files = [("a.xlsx", &*bytes)];
    assert_eq!(read(&files).workspace.unwrap_err(), ImportError::WhichTab("a.xlsx".into()));
    let sheets = SheetChoices { tab: Some("prod".into()), ..SheetChoices::default() };
    let chosen = clean(read_with(&files, Options { sheets, ..Options::default() }));
    assert_eq!(people(&chosen), ["zoe@example.com: Viewer"]);
}
