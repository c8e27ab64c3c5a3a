//! Browsers that leave `.airflowignore` out of a folder, and what to do about it.

use crate::import::ImportReport;

/// WebKit, and so every browser on iOS, skips names that start with a dot. Only Chromium and Firefox
/// are known not to.
pub fn browser_withholds_hidden_files(user_agent: &str) -> bool {
    !user_agent.contains("Chrome/") && !user_agent.contains("Firefox/")
}

pub fn hidden_files_warning(report: &ImportReport) -> Option<&'static str> {
    if !report.may_lack_hidden_files {
        return None;
    }
    Some(
        "This browser leaves hidden files, such as .airflowignore, out of a folder. Zip the folder, and \
         give the zip instead. Without that, a new DAG is unknown unless Airflow's list of DAGs has it, \
         and a missing file removes no DAG.",
    )
}
