//! What is assumed of code from outside the DAG folder and the plugins, by its dotted name.

use super::Further;
use crate::model::Dependency;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// From the most trusted to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Operators, loggers and the like: they do not give back what they were given.
    Harmless,
    /// It may return or call what it is given, but changes none of it.
    Inert,
    /// It may change what it is given.
    Meddling,
    /// It may define DAGs too.
    Foreign,
}

// Each list is of packages. These two are the standard library's, and read no files.
static PURE: Names = LazyLock::new(|| {
    names(
        "__future__ _evaluator abc ast base64 binascii builtins calendar copy datetime \
    decimal email fnmatch fractions getpass hashlib hmac html json locale logging math numbers platform \
    posixpath pprint re secrets shlex socket statistics string struct sys textwrap time traceback \
    typing unicodedata uuid warnings",
    )
});
static MEDDLING: Names = LazyLock::new(|| {
    names(
        "asyncio atexit bisect collections concurrent contextlib contextvars dataclasses \
    enum functools gc heapq inspect itertools multiprocessing operator queue random signal threading \
    types unittest weakref",
    )
});
/// The rest of the standard library.
static READING: Names = LazyLock::new(|| {
    names(
        "argparse codecs configparser csv ftplib glob gzip http io os pathlib pkgutil \
    shutil smtplib sqlite3 ssl subprocess tarfile tempfile tomllib urllib xml zipfile zoneinfo",
    )
});
/// What comes with Airflow.
static INSTALLED: Names = LazyLock::new(|| {
    names(
        "airflow croniter dateutil jinja2 packaging pendulum pytz requests sqlalchemy \
    typing_extensions urllib3 yaml",
    )
});
/// What may be installed, unless the folder has a package of the name.
static COMMON: Names = LazyLock::new(|| {
    names(
        "boto3 botocore environs google googleapiclient httpx kubernetes numpy pandas \
    psycopg2 sentry_sdk slack_sdk structlog yarl",
    )
});
/// What runs or imports code that it is told of.
static LOADERS: Names = LazyLock::new(|| {
    names(
        "exec eval __import__ import_module import_string reload exec_module \
    spec_from_file_location SourceFileLoader load_source load_module runpy DagBag",
    )
});

type Names = LazyLock<FxHashSet<&'static str>>;

fn names(parted_by_spaces: &'static str) -> FxHashSet<&'static str> {
    parted_by_spaces.split(' ').collect()
}

fn package_of(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or_default()
}

pub fn trust(dotted: &str) -> Trust {
    match dotted.split_once('.').unwrap_or((dotted, "")) {
        ("airflow", rest) => trust_in_airflow(rest),
        ("builtins", "type" | "delattr") | ("attr" | "attrs" | "pydantic" | "tenacity", _) => {
            Trust::Meddling
        }
        ("datetime" | "pendulum", "datetime" | "timedelta" | "duration" | "timezone") => {
            Trust::Harmless
        }
        ("pytest", _) => Trust::Harmless,
        _ if only_logs(dotted) => Trust::Harmless,
        (package, _) if MEDDLING.contains(package) => Trust::Meddling,
        (package, _) if is_installed(package) || COMMON.contains(package) => Trust::Inert,
        _ => Trust::Foreign,
    }
}

fn trust_in_airflow(rest: &str) -> Trust {
    static HARMLESS: Names = LazyLock::new(|| {
        names(
            "operators sensors transfers task setup teardown chain cross_downstream \
        days_ago TaskGroup Label Param BaseOperator BaseSensorOperator",
        )
    });
    match rest {
        _ if rest.contains("example_dags") => Trust::Foreign,
        _ if rest.split('.').any(|part| HARMLESS.contains(part)) => Trust::Harmless,
        _ => Trust::Inert,
    }
}

/// Whether calling it is taken never to fail.
pub fn only_logs(dotted: &str) -> bool {
    dotted == "builtins.print"
        || matches!(package_of(dotted), "_evaluator" | "logging" | "warnings")
}

pub fn is_installed(dotted: &str) -> bool {
    let package = package_of(dotted);
    [&PURE, &MEDDLING, &READING, &INSTALLED].iter().any(|list| list.contains(package))
}

pub fn lists_files(dotted: &str) -> bool {
    matches!(dotted, "os.walk" | "os.scandir" | "pathlib.OnDisk")
        || matches!(package_of(dotted), "glob" | "pkgutil")
}

/// The files of the folder that calling it may read, besides those that its arguments name.
pub fn may_read(dotted: &str) -> Further {
    const READERS: [&str; 8] =
        ["boto3", "file", "gcs", "jinja2", "load_", "read", "storage", "txt"];
    const NO_READERS: [&str; 4] = ["os.environ", "os.getenv", "os.path.", "urllib.parse"];
    let is_loader = dotted.split('.').any(|part| LOADERS.contains(part));
    let may_read = if READING.contains(package_of(dotted)) {
        !NO_READERS.iter().any(|start| dotted.starts_with(start))
    } else {
        READERS.iter().any(|word| dotted.contains(word))
    };
    match dotted {
        _ if is_loader || dotted.starts_with("sys.modules.") => Further::Everything,
        _ if lists_files(dotted) => Further::AllButDagFiles,
        _ if may_read => Further::DataFiles,
        _ => Further::Nothing,
    }
}

/// Whether it may not exist. Airflow's modules, for one, come and go with its versions.
pub fn may_be_missing(dotted: &str) -> bool {
    const ALWAYS_THERE: [&str; 6] =
        ["airflow", "airflow.DAG", "airflow.sdk.DAG", "airflow.sdk.dag", "pendulum", "yaml"];
    let package = package_of(dotted);
    let is_standard = PURE.contains(package)
        || MEDDLING.contains(package)
        || matches!(package, "glob" | "os" | "pathlib");
    !is_standard && !ALWAYS_THERE.contains(&dotted)
}

/// Why the value of an outside name is not known.
pub fn cause(dotted: &str) -> Dependency {
    let cause_in = |part| match part {
        "environ" | "environs" | "getenv" => Some(Dependency::EnvironmentVariable),
        "Variable" => Some(Dependency::Variable),
        "datetime" | "pendulum" | "time" => Some(Dependency::Clock),
        "open" | "glob" | "listdir" | "walk" | "pathlib" => Some(Dependency::FileAtRunTime),
        _ => None,
    };
    match trust(dotted) {
        Trust::Foreign => Dependency::OutsideCode,
        _ => dotted.split('.').find_map(cause_in).unwrap_or(Dependency::UnfollowedLibrary),
    }
}

pub fn is_builtin(name: &str) -> bool {
    static NAMES: Names = LazyLock::new(|| {
        names(
            "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr \
        classmethod compile complex delattr dict dir divmod enumerate eval exec exit filter float format \
        frozenset getattr globals hasattr hash help hex id input int isinstance issubclass iter len list \
        locals map max memoryview min next object oct open ord pow print property quit range repr reversed \
        round set setattr slice sorted staticmethod str sum super tuple type vars zip Ellipsis \
        ExceptionGroup KeyboardInterrupt NotImplemented StopAsyncIteration StopIteration",
        )
    });
    let is_exception =
        ["Error", "Exception", "Warning", "Exit"].iter().any(|end| name.ends_with(end));
    name.starts_with("__") || is_exception || NAMES.contains(name)
}
