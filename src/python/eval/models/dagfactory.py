"""The DAGs that the dag-factory package makes from YAML. Their tasks are taken to build."""

from os.path import dirname
from typing import Any

from _evaluator import is_ignored, kind_of, list_files, parse, read_file, stands_for, unknown
from airflow.settings import DAGS_FOLDER

from airflow import DAG, Dataset

SUFFIXES = [".yaml", ".yml"]


def load(path: str) -> Any:
    config = parse(read_file(path), "dag-factory")
    return config if isinstance(config, dict) else {}


def merged(own: Any, default: Any) -> Any:
    if isinstance(own, dict) is True and isinstance(default, dict) is True:
        return default | {key: merged(value, default.get(key)) for key, value in own.items()}
    return unknown() if isinstance(own, dict) and isinstance(default, dict) else own


def defaults_for(path: str, top: str) -> dict:
    """The settings of each `defaults.yml` from `top` down to the file."""
    directories = [top, dirname(path)] if path else [top]
    if path.startswith(top + "/"):
        parts = dirname(path)[len(top) :].split("/")
        directories = [top + "/".join(parts[: at + 1]) for at in range(len(parts))]
    defaults = {}
    for directory in directories:
        for name in ("defaults.yml", "defaults.yaml"):
            if kind_of(f"{directory}/{name}"):
                defaults |= load(f"{directory}/{name}")
                break
    return defaults


def generate(config: dict, defaults: dict, globals_dict: dict) -> None:
    for name, own in config.items():
        if name not in ("default", "task_groups") and isinstance(own, dict):
            own, shared = defaults | own, config.get("default") or {}
            access = merged(own.get("access_control", {}), shared.get("access_control", {}))
            if "access_control" not in own:
                access = shared.get("access_control")
            schedule = own.get("schedule", shared.get("schedule"))
            schedule = Dataset() if isinstance(schedule, (list, dict)) else schedule
            globals_dict[name] = DAG(name, schedule=schedule, access_control=access)


@stands_for("dagfactory.load_yaml_dags", "dagfactory.dagfactory.load_yaml_dags")
def load_yaml_dags(
    globals_dict: dict,
    dags_folder: Any = DAGS_FOLDER,
    config_filepath: Any = "",
    defaults_config_path: Any = DAGS_FOLDER,
    config_dict: Any = None,
    defaults_config_dict: Any = None,
    suffix: Any = None,
    **older_options: Any,
) -> None:
    def build(path: str, config: Any) -> None:
        defaults = defaults_config_dict or defaults_for(path, str(defaults_config_path).rstrip("/"))
        generate(config, defaults, globals_dict)

    if config_filepath or config_dict:
        path = str(config_filepath or "")
        return build(path, load(path) if config_filepath else config_dict)
    folder = str(dags_folder).rstrip("/")
    for name in [name for end in suffix or SUFFIXES for name in list_files(folder, "**/*" + end)]:
        # Only later versions heed `.airflowignore`.
        if not is_ignored(f"{folder}/{name}") or unknown():
            build(f"{folder}/{name}", load(f"{folder}/{name}"))


@stands_for("dagfactory.DagFactory", "dagfactory.dagfactory.DagFactory")
class DagFactory:
    """Before version 1, which is also before `defaults.yml` could hold an `access_control`."""

    def __init__(self, config_filepath: Any = None, config: Any = None, **options: Any) -> None:
        self.config = config or load(str(config_filepath))

    def clean_dags(self, globals: dict) -> None:
        pass

    def generate_dags(self, globals: dict) -> None:
        generate(self.config, {}, globals)
