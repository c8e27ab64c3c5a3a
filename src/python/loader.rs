//! How each release of Airflow finds DAGs.

use super::IgnoreSyntax;
use crate::model::Release;
use encoding_rs::UTF_8;

#[derive(Clone, Copy)]
pub struct Loader {
    pub ignore_syntax: IgnoreSyntax,
    /// Whether `dag_ignore_file_syntax` exists.
    pub has_syntax_option: bool,
    pub regexp_subject: RegexpSubject,
    /// Whether every glob sees a folder with a closing slash, or only those that end in one.
    pub globs_see_slash: bool,
    /// Whether a glob that ends in a slash is kept from matching files.
    pub slash_means_folder: bool,
    /// Safe mode wants `airflow` and one of these.
    pub safe_words: &'static [&'static str],
    pub safe_words_ignore_case: bool,
    pub safe_mode_in_zips: bool,
    pub adoption: Adoption,
}

/// What a DAG does with the `access_control` that it is given. Later changes miss a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adoption {
    Keeps,
    Copies,
    /// It copies lists and sets into the nested form, and keeps the dicts of that form.
    Nests,
    /// It also copies the `DAGs` actions of those dicts.
    NestsAndCopies,
}

/// The path in which a regular expression is searched for.
#[derive(Clone, Copy)]
pub enum RegexpSubject {
    Absolute,
    /// Relative, with `./` before names at the top level.
    Dotted,
    Relative,
}

const AIRFLOW_1: Loader = Loader {
    ignore_syntax: IgnoreSyntax::Regexp,
    has_syntax_option: false,
    regexp_subject: RegexpSubject::Absolute,
    globs_see_slash: false,
    slash_means_folder: false,
    safe_words: &["DAG"],
    safe_words_ignore_case: false,
    safe_mode_in_zips: false,
    adoption: Adoption::Keeps,
};

const AIRFLOW_2_1: Loader = Loader {
    regexp_subject: RegexpSubject::Dotted,
    safe_words: &["dag"],
    safe_words_ignore_case: true,
    safe_mode_in_zips: true,
    adoption: Adoption::Copies,
    ..AIRFLOW_1
};

const AIRFLOW_2_6: Loader =
    Loader { has_syntax_option: true, regexp_subject: RegexpSubject::Relative, ..AIRFLOW_2_1 };

const AIRFLOW_3_1: Loader = Loader {
    ignore_syntax: IgnoreSyntax::Glob,
    globs_see_slash: true,
    safe_words: &["dag", "asset"],
    adoption: Adoption::Nests,
    ..AIRFLOW_2_6
};

impl Loader {
    pub fn of(release: Release) -> Self {
        if release >= Release::V3_2 {
            Self { slash_means_folder: true, ..AIRFLOW_3_1 }
        } else if release >= Release::V3_1 {
            AIRFLOW_3_1
        } else if release >= Release::V2_10 {
            Self { adoption: Adoption::NestsAndCopies, ..AIRFLOW_2_6 }
        } else if release >= Release::V2_6 {
            AIRFLOW_2_6
        } else if release >= Release::V2_1 {
            AIRFLOW_2_1
        } else {
            AIRFLOW_1
        }
    }

    /// Safe mode's test.
    pub fn might_contain_dag(&self, content: &[u8]) -> bool {
        let (mut text, _) = UTF_8.decode_without_bom_handling(content);
        if self.safe_words_ignore_case {
            text.to_mut().make_ascii_lowercase();
        }
        text.contains("airflow") && self.safe_words.iter().any(|word| text.contains(word))
    }
}
