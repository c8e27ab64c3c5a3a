//! The access review: the report, the workbook, and the workbook's way back.

use crate::command::{Run, rolecall};
use crate::overview::company;
use calamine::{Reader, Xlsx};
use rolecall::model::{Edit, User};
use rolecall::workspace::Workspace;
use std::{fs, io::Cursor};

type Sheets = Vec<(String, Vec<Vec<String>>)>;

struct Review(tempfile::TempDir);

impl Review {
    fn of(workspace: &Workspace) -> Self {
        let review = Self(tempfile::tempdir().unwrap());
        review.save(workspace);
        review.run(&["report", "w.json", "-o", "out"]).ok();
        review
    }

    fn save(&self, workspace: &Workspace) {
        fs::write(self.0.path().join("w.json"), workspace.to_json()).unwrap();
    }

    fn run(&self, arguments: &[&str]) -> Run {
        rolecall(self.0.path(), arguments)
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn sheets(&self) -> Sheets {
        let bytes = fs::read(self.0.path().join("out/access-review.xlsx")).unwrap();
        let mut book = Xlsx::new(Cursor::new(bytes)).unwrap();
        for name in book.sheet_names() {
            assert!(book.worksheet_formula(&name).unwrap().is_empty());
        }
        let texts = |row: &[calamine::Data]| row.iter().map(ToString::to_string).collect();
        book.worksheets()
            .into_iter()
            .map(|(name, range)| (name, range.rows().map(texts).collect()))
            .collect()
    }

    /// Writes these decisions into the first rows of finance's sheet. Gives that sheet's addresses.
    fn fill_in(&self, decisions: &[&str]) -> Vec<String> {
        let mut sheets = self.sheets();
        let (_, rows) = sheets.iter_mut().find(|(name, _)| name == "finance").unwrap();
        rows[1..]
            .iter_mut()
            .zip(decisions)
            .for_each(|(row, decision)| row[7] = decision.to_string());
        let people = rows[1..].iter().map(|row| row[0].clone()).collect();
        let mut book = rust_xlsxwriter::Workbook::new();
        for (name, rows) in sheets {
            book.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
        }
        book.save(self.0.path().join("filled.xlsx")).unwrap();
        people
    }
}

#[test]
fn everyone_is_on_a_teams_sheet() {
    let sheets = Review::of(&company()).sheets();
    let rows = |name: &str| sheets.iter().find(|(own, _)| own == name).unwrap().1.len() - 1;
    // Those who have left are in no group any more.
    assert_eq!((rows("finance"), rows("audit"), rows("Everyone else")), (41, 12, 9));
    assert_eq!(sheets[1..].iter().map(|(_, rows)| rows.len() - 1).sum::<usize>(), 301);
}

#[test]
fn revocations_are_drafted_and_the_next_report_says_which_were_carried_out() {
    let review = Review::of(&company());
    let people = review.fill_in(&["Revoke", "keep", " REVOKE "]);
    review.run(&["import", "w.json", "filled.xlsx", "-o", "w.json"]).ok();
    let once = review.text("w.json");
    review.run(&["import", "w.json", "filled.xlsx", "-o", "w.json"]).ok();
    assert_eq!(review.text("w.json"), once);
    let drafted = Workspace::from_json(&once).unwrap();
    let roles = |at: usize| {
        Vec::from_iter(
            drafted
                .draft()
                .environment
                .users
                .get(&people[at])
                .unwrap()
                .roles
                .iter()
                .map(|role| role.to_string()),
        )
    };
    assert_eq!([0, 1, 2, 3].map(roles), [["Public"], ["Op"], ["Public"], ["Op"]]);

    fs::write(review.0.path().join("earlier.json"), &once).unwrap();
    let is_second =
        |edit: &Edit| matches!(edit, Edit::Membership { email, .. } if **email == *people[2]);
    review.save(&drafted.revert(is_second).applied());
    review.run(&["report", "w.json", "--since", "earlier.json", "-o", "next"]).ok();
    let page = review.text("next/access-review.html").replace("</td>\n<td>", " ");
    for said in [
        "1 of 2 carried out",
        &format!("{} Op Carried out", people[0]),
        &format!("{} Op Still held", people[2]),
        &format!("<li>{} can no longer", people[0]),
    ] {
        assert!(page.contains(said), "{said}");
    }
}

#[test]
fn a_decision_is_never_guessed() {
    let review = Review::of(&company());
    review.fill_in(&["Revoke", "maybe?"]);
    let run = review.run(&["plan", "w.json", "filled.xlsx"]);
    assert!(
        run.code == 2 && run.err.contains("sheet finance: row 3 says \"maybe?\""),
        "{}",
        run.err
    );

    review.fill_in(&["Revoke"]);
    fs::write(
        review.0.path().join("other.json"),
        review.text("w.json").replace("company-prod", "company-dev"),
    )
    .unwrap();
    assert!(review.run(&["plan", "other.json", "filled.xlsx"]).err.contains("two environments"));

    fs::write(review.0.path().join("sheet.csv"), review.sheets()[1].1[0].join(",")).unwrap();
    assert!(review.run(&["plan", "w.json", "sheet.csv"]).err.contains("the whole workbook"));
}

#[test]
fn a_workbook_that_was_filled_in_is_not_written_over() {
    let review = Review::of(&company());
    review.run(&["report", "w.json", "-o", "out"]).ok();
    review.fill_in(&["Keep"]);
    fs::rename(review.0.path().join("filled.xlsx"), review.0.path().join("out/access-review.xlsx"))
        .unwrap();
    assert_eq!(review.run(&["report", "w.json", "-o", "out"]).code, 2);
}

#[test]
fn names_stay_text() {
    let (role, name) = ("<script>alert(1)</script>", "=HYPERLINK(\"x\")");
    let user = User {
        first_name: name.into(),
        last_name: "Doe".into(),
        roles: ["Admin".into(), role.into()].into(),
        ..User::pre_registered("eve@example.com".into())
    };
    let edits = [Edit::CreateRole { role: role.into() }, Edit::AddUser { user }];
    let review = Review::of(
        &Workspace::new(rolecall::engine::fresh(rolecall::model::Release::V2_11))
            .edit(edits)
            .unwrap()
            .applied(),
    );
    let page = review.text("out/access-review.html");
    assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("<script"));
    assert_eq!(review.sheets()[1].1[1][1], format!("{name} Doe"));
}

#[test]
fn the_report_has_a_digest_of_each_source() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("people.csv"), "email,roles\nana@example.com,Op\n").unwrap();
    rolecall(folder.path(), &["import", "people.csv", "-o", "w.json"]).ok();
    rolecall(folder.path(), &["report", "w.json", "-o", "."]).ok();
    let page = fs::read_to_string(folder.path().join("access-review.html")).unwrap();
    // As `sha256sum` gives it.
    assert!(
        page.contains("<td>people.csv</td>\n<td>e700b22e6377f962f6c3411f72e90cba</td>"),
        "{page}"
    );
}

#[test]
fn someone_who_has_gone_since_does_not_hold_up_the_rest() {
    let review = Review::of(&company());
    let people = review.fill_in(&["Revoke", "Revoke"]);
    let mut current = (**company().current()).clone();
    current.users.remove(&people[0]);
    let iam = std::sync::Arc::make_mut(&mut current.iam);
    iam.groups
        .values_mut()
        .for_each(|members| members.retain(|member| !member.ends_with(&people[0])));
    review.save(&Workspace::new(current));
    let plan = review.run(&["plan", "w.json", "filled.xlsx"]).ok();
    assert!(plan.contains(&people[1]) && !plan.contains(&people[0]));
}

#[test]
fn a_revocation_changes_role_bindings_and_says_what_a_group_still_gives() {
    let mut current = (**company().current()).clone();
    let people = Review::of(&company()).fill_in(&[]);
    let members = [format!("user:{}", people[0]), "group:finance@example.com".to_owned()];
    current.role_bindings = vec![rolecall::model::RoleBinding {
        role: "Op".into(),
        members: members.map(Into::into).into(),
    }];
    let review = Review::of(&Workspace::new(current));
    review.fill_in(&["Revoke"]);
    let run = review.run(&["plan", "w.json", "filled.xlsx"]);
    assert!(run.err.contains(&format!("revoked Op from {}", people[0])), "{}", run.err);
    assert!(run.ok().contains(&format!("user:{}", people[0])));
}
