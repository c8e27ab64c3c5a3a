//! What is assumed of code from outside the DAG folder, by its dotted name.

use crate::model::Dependency;
/// From the most trusted to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Operators, loggers and the like: they neither fail nor give back what they were given.
    Harmless,
    /// It may fail, or return what it was given, but changes none of it.
    Inert,
    /// It may change or call what it is given.
    Meddling,
    /// It may define DAGs too.
    Foreign,
}

pub fn trust(dotted: &str) -> Trust {
    let (package, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
    match (package, rest) {
        ("airflow", _) => trust_in_airflow(rest),
        ("builtins", "exec" | "eval" | "__import__") => Trust::Foreign,
        ("builtins", "type" | "delattr") => Trust::Meddling,
        ("builtins", "print")
        | ("datetime" | "pendulum", "datetime" | "timedelta" | "duration" | "timezone")
        | ("_evaluator" | "logging" | "warnings", _) => Trust::Harmless,
        _ => known_package(package).unwrap_or(Trust::Foreign),
    }
}

fn trust_in_airflow(rest: &str) -> Trust {
    let trust_of = |part: &str| match part {
        "DagBag" | "dagbag" | "example_dags" | "import_string" => Some(Trust::Foreign),
        "task_group" if !rest.ends_with("TaskGroup") => Some(Trust::Inert),
        "operators" | "sensors" | "transfers" | "task" | "setup" | "teardown" | "chain"
        | "cross_downstream" | "days_ago" | "TaskGroup" | "Label" | "Param" | "Dataset"
        | "Asset" | "BaseOperator" | "BaseSensorOperator" => Some(Trust::Harmless),
        _ => None,
    };
    rest.split('.').find_map(trust_of).unwrap_or(Trust::Inert)
}

/// The standard library, and what comes with Composer.
#[rustfmt::skip]
fn known_package(package: &str) -> Option<Trust> {
    Some(match package {
        "importlib" | "imp" | "runpy" | "pkgutil" | "pickle" | "dill" | "cloudpickle" => Trust::Foreign,
        "asyncio" | "atexit" | "attr" | "attrs" | "bisect" | "collections" | "concurrent"
        | "contextlib" | "dataclasses" | "enum" | "functools" | "gc" | "heapq" | "inspect"
        | "itertools" | "multiprocessing" | "operator" | "pydantic" | "queue" | "random"
        | "tenacity" | "threading" | "types" | "unittest" | "weakref" => Trust::Meddling,
        "__future__" | "_evaluator" | "abc" | "airflow" | "argparse" | "ast" | "base64" | "builtins"
        | "calendar" | "codecs" | "configparser" | "copy" | "croniter" | "csv" | "datetime"
        | "dateutil" | "decimal" | "email" | "fnmatch" | "ftplib" | "getpass" | "glob" | "google"
        | "googleapiclient" | "gzip" | "hashlib" | "hmac" | "html" | "http" | "httpx" | "io"
        | "jinja2" | "json" | "kubernetes" | "logging" | "math" | "numpy" | "os" | "packaging"
        | "pandas" | "pathlib" | "pendulum" | "platform" | "posixpath" | "pprint" | "pytz" | "re"
        | "requests" | "secrets" | "shlex" | "shutil" | "smtplib" | "socket" | "sqlalchemy"
        | "sqlite3" | "ssl" | "statistics" | "string" | "structlog" | "subprocess" | "sys" | "tarfile"
        | "tempfile" | "textwrap" | "time" | "tomllib" | "traceback" | "typing" | "typing_extensions"
        | "unicodedata" | "urllib" | "urllib3" | "uuid" | "warnings" | "xml" | "yaml" | "zipfile"
        | "zoneinfo" => Trust::Inert,
        _ => return None,
    })
}

pub fn is_installed(dotted: &str) -> bool {
    dotted.split('.').next().and_then(known_package).is_some()
}

/// Whether importing it may fail. Airflow's modules, for one, come and go with its versions.
pub fn may_be_missing(dotted: &str) -> bool {
    const ALWAYS_THERE: [&str; 8] =
        ["__future__", "airflow", "datetime", "json", "logging", "os", "pendulum", "sys"];
    !ALWAYS_THERE.contains(&dotted) && !dotted.starts_with("datetime.")
}

/// Why the value of an outside name is not known.
pub fn cause(dotted: &str) -> Dependency {
    let cause_in = |part| match part {
        "environ" | "getenv" => Some(Dependency::EnvironmentVariable),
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

#[rustfmt::skip]
pub fn is_builtin(name: &str) -> bool {
    name.starts_with("__")
        || ["Error", "Exception", "Warning", "Exit"].iter().any(|end| name.ends_with(end))
        || matches!(
            name,
            "abs" | "aiter" | "all" | "anext" | "any" | "ascii" | "bin" | "bool" | "breakpoint"
            | "bytearray" | "bytes" | "callable" | "chr" | "classmethod" | "compile" | "complex"
            | "copyright" | "credits" | "delattr" | "dict" | "dir" | "divmod" | "enumerate" | "eval"
            | "exec" | "exit" | "filter" | "float" | "format" | "frozenset" | "getattr" | "globals"
            | "hasattr" | "hash" | "help" | "hex" | "id" | "input" | "int" | "isinstance"
            | "issubclass" | "iter" | "len" | "license" | "list" | "locals" | "map" | "max"
            | "memoryview" | "min" | "next" | "object" | "oct" | "open" | "ord" | "pow" | "print"
            | "property" | "quit" | "range" | "repr" | "reversed" | "round" | "set" | "setattr"
            | "slice" | "sorted" | "staticmethod" | "str" | "sum" | "super" | "tuple" | "type"
            | "vars" | "zip" | "Ellipsis" | "ExceptionGroup" | "KeyboardInterrupt" | "NotImplemented"
            | "StopAsyncIteration" | "StopIteration"
        )
}
