//! The flags that settle what the files leave open, and the messages that name them.

use rolecall::import::{
    ColumnChoice, ImportError, ImportReport, Meaning, Problem, SheetChoices, SheetReading,
};
use rolecall::model::Release;
use rolecall::text::{shell::quote, words::list};

#[derive(Clone, Default, clap::Args)]
pub struct Flags {
    /// Use this Airflow version's rules if the environment's is not given, or was not recorded
    #[arg(long, value_name = "VERSION")]
    pub airflow: Option<Release>,
    /// Say what a spreadsheet's column holds: email, roles, ticks, name, first-name, last-name,
    /// username, active or ignore. COLUMN is its heading or its number
    #[arg(long = "column", value_name = "COLUMN=MEANING", value_parser = column_choice)]
    columns: Vec<ColumnChoice>,
    /// The tab to read, where a workbook has people on several
    #[arg(long, value_name = "NAME")]
    tab: Option<String>,
}

impl Flags {
    pub fn sheets(&self) -> SheetChoices {
        SheetChoices { columns: self.columns.clone(), tab: self.tab.clone() }
    }

    pub fn forget_column(&mut self, column: &str) {
        self.columns.retain(|choice| choice.column != column);
    }
}

fn column_choice(text: &str) -> Result<ColumnChoice, String> {
    let choice = text.rsplit_once('=').and_then(|(column, meaning)| {
        let meaning = Meaning::from_id(meaning)?;
        Some(ColumnChoice { file: None, column: column.to_owned(), meaning })
    });
    let meanings = list(Meaning::ALL.map(Meaning::id), "or");
    choice.ok_or_else(|| format!("write COLUMN=MEANING, where MEANING is {meanings}"))
}

fn column_flag(heading: &str, meaning: Meaning) -> String {
    format!("--column {}", quote(&format!("{heading}={}", meaning.id())))
}

/// Why there is no workspace, with the flag that settles it if one does.
pub fn explain(error: &ImportError, report: &ImportReport) -> String {
    match error {
        ImportError::Unrecorded(_) => format!("{error} with --airflow"),
        ImportError::WhichColumns(_) => {
            let questions = report.sheets.iter().flat_map(questions);
            format!("{error}{}", questions.collect::<String>())
        }
        ImportError::WhichTab(file) => {
            let workbooks = report.workbooks.iter().filter(|workbook| workbook.file == *file);
            let tabs = workbooks.flat_map(|workbook| &workbook.tabs);
            format!(
                "{error}; choose {}",
                list(tabs.map(|tab| format!("--tab {}", quote(tab))), "or")
            )
        }
        _ => error.to_string(),
    }
}

fn questions(sheet: &SheetReading) -> impl Iterator<Item = String> {
    sheet.questions().map(|(column, question)| {
        let mut answers = vec![question.likely, Meaning::Ignore];
        answers.dedup();
        let heading = &column.heading;
        let flags = list(answers.into_iter().map(|answer| column_flag(heading, answer)), "or");
        format!("\n  {}, {heading:?}: {}; add {flags}", sheet.file, question.why)
    })
}

/// A sheet in which no roles were found may have them under another heading.
pub fn explain_problem(problem: &Problem, report: &ImportReport) -> String {
    if report.sheets.iter().any(|sheet| sheet.file == problem.file) && problem.line.is_none() {
        return format!("{problem}; say what a column holds with --column HEADING=roles or =email");
    }
    problem.to_string()
}
