//! `dags list`, and a listing of the bucket.

use super::{check_encoding, flaw_in};
use crate::import::{report::Flaw, text::Record};
use crate::model::{Dag, DagFile};

/// The names of a bucket's DAG files, which say nothing of the DAGs in them.
#[derive(Debug)]
pub struct Listing {
    pub bucket: String,
    pub files: Vec<DagFile>,
}

/// A DAG factory's config has a `dag_id` too, but none of Airflow's other columns.
pub fn is_one(record: Record<'_>) -> bool {
    let others = ["fileloc", "filepath", "relativefileloc", "paused", "ispaused"];
    record.has("dagid") && (record.get(&others).is_some() || record.fields().count() == 1)
}

pub fn read(records: &[Record<'_>]) -> Result<Vec<Dag>, Flaw> {
    let dag = |(index, &record): (usize, &Record<'_>)| {
        let id = record.text(&["dagid"]);
        if id.trim().is_empty() {
            return Err(flaw_in(record, index, "has no dag_id"));
        }
        let path = record.text(&["fileloc", "filepath", "relativefileloc"]);
        check_encoding(record, index, &id)?;
        check_encoding(record, index, &path)?;
        Ok(Dag { file: below_dags(path.trim()), ..Dag::unplaced(id.trim().into()) })
    };
    // Airflow 3 also lists the DAGs that were deleted.
    let is_live =
        |record: &Record<'_>| !record.text(&["isstale"]).trim().eq_ignore_ascii_case("true");
    records.iter().enumerate().filter(|(_, record)| is_live(record)).map(dag).collect()
}

/// Airflow 2.1 to 2.6 print a path below the DAG folder, and later versions the whole path.
/// A DAG from anywhere else, such as one of Airflow's examples, has no file in the bucket.
fn below_dags(path: &str) -> Option<DagFile> {
    let below = match path.strip_prefix('/') {
        Some(_) => path.split_once("/gcs/dags/").or_else(|| path.split_once("/dags/"))?.1,
        None => path.trim_start_matches("./"),
    };
    (!below.is_empty() && below != "None").then(|| below.into())
}

/// `objects` start with the bucket's name.
pub fn listing<'a>(objects: impl Iterator<Item = &'a str>) -> Option<Listing> {
    let mut in_dags = objects.filter_map(|object| object.split_once("/dags/")).peekable();
    let bucket = in_dags.peek()?.0.split('/').next()?.to_owned();
    // A generation's number may follow the name.
    let paths = in_dags.map(|(_, path)| {
        path.rsplit_once(".py#").map_or(path.to_owned(), |(stem, _)| format!("{stem}.py"))
    });
    let is_dag_file = |path: &String| {
        (path.ends_with(".py") || path.ends_with(".zip")) && !path.ends_with("__init__.py")
    };
    Some(Listing { bucket, files: paths.filter(is_dag_file).map(DagFile::from).collect() })
}
