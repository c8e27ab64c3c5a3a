//! What a picker or a field takes typed text for.

use super::{engine, example};
use crate::build::*;
use rolecall::change;
use rolecall::engine::Engine;
use rolecall::model::*;
use rolecall::present::{dags, settings};
use rolecall::text::query::Shortlist;

#[test]
fn typed_text_is_taken_only_for_the_choice_that_it_names() {
    let taken = |files: &[&str], text| {
        let edits = files.iter().map(|file| dag(file, AccessControl::Absent));
        let choices = dags::destinations(&Engine::new(environment("2.11.2", edits)));
        let list = Shortlist::new(&choices, text, true);
        list.is_certain.then(|| list.choices[0].value.clone())
    };
    let both = ["corp_finance/a.py", "finance/b.py", "finance/tax/c.py"];
    for text in ["finance", "dags/finance", " Finance\u{200b}"] {
        assert_eq!(taken(&both, text).as_deref(), Some("dags/finance"));
    }
    assert_eq!(taken(&both, "fin"), None);
    assert_eq!(taken(&both, "tax"), None);
    assert_eq!(taken(&both[..1], "finance"), None);
    assert_eq!(taken(&both, "sales").as_deref(), Some("sales"));
}

#[test]
fn folders_and_buckets_are_taken_as_people_copy_them() {
    for typed in ["finance/tax", " /finance/tax/ ", "dags/finance/tax", "gs://b/dags/finance/tax/"]
    {
        assert_eq!(change::dags::below_dags(typed), "finance/tax");
    }
    let Fact::Address(address) =
        settings::address_fact([" p ", "l", "n", "gs://b/dags"].map(String::from))
    else {
        panic!()
    };
    assert_eq!((&*address.project, &*address.bucket), ("p", "b"));
}

#[test]
fn an_expectation_can_be_about_a_group() {
    use rolecall::present::expectations::Form;
    let engine = engine(&example());
    let picked = Shortlist::new(&Form::audiences(&engine), "data-team@example.com", false);
    let form = Form { who: vec![picked.choices[0].value.clone()], ..Form::default() };
    assert_eq!(
        form.expectation(&engine).unwrap().who,
        [Audience::Group("data-team@example.com".into())]
    );
}

#[test]
fn a_new_dags_folder_is_spelt_as_the_one_that_exists() {
    let spelt = |typed| change::dags::as_spelt(example().current(), typed);
    assert_eq!(
        ["Finance", "dags/FINANCE/New", "Sales", ""].map(spelt),
        ["finance", "finance/New", "Sales", ""]
    );
}
