use crate::build::*;
use rolecall::model::{Edit, User};
use rolecall::present::audit::{Resolved, resolve};

const ANA: &str = "104857600000000000001";
const STRANGER: &str = "104857600000000000002";

fn resolved(text: &str) -> Resolved {
    let username = format!("accounts.google.com:{ANA}").into();
    let user = User { username, ..User::pre_registered(email("ana")) };
    resolve(&environment("2.11.1", [Edit::AddUser { user }]), text)
}

#[test]
fn rows_keep_their_shape_and_unknown_ids_are_marked() {
    let rows = format!(
        "Id,Owner\r\n7,\"accounts.google.com:{ANA}\"\r\n8,accounts.google.com:{STRANGER}\r\n9,airflow\r\n"
    );
    let expected = format!(
        "Id,Owner\r\n7,\"ana@example.com\"\r\n8,accounts.google.com:{STRANGER} (unknown)\r\n9,airflow\r\n"
    );
    assert_eq!(resolved(&rows).text, expected);
    assert!(resolved(&rows).summary().starts_with("1 of 2 ids resolved."));
    assert_eq!(resolved(&expected).text, expected);
}

#[test]
fn an_id_is_known_in_each_spelling() {
    let found = resolved(&format!(
        "{ANA}\n日本Accounts.Google.com:{ANA} ?owner=accounts.google.com%3A{ANA}"
    ));
    assert_eq!(found.text, "ana@example.com\n日本ana@example.com ?owner=ana@example.com");
    assert_eq!((found.ids.len(), found.ids[0].mentions), (1, 3));
}

#[test]
fn other_numbers_are_left_alone() {
    let text = format!("2027-01-03 1798941011000000000 run_{ANA}0 a{ANA} accounts.google.com:");
    assert_eq!((resolved(&text).text, resolved(&text).ids), (text, vec![]));
}

#[test]
fn ids_that_a_spreadsheet_rounded_are_named_as_the_cause() {
    assert!(resolved("1.04858E+20").summary().contains("A spreadsheet has rounded"));
}
