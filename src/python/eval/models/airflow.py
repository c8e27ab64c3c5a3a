"""How Airflow makes and registers DAGs. `AIRFLOW` is its major and minor version."""

from functools import wraps
from typing import Any, Callable

from _evaluator import (
    AIRFLOW,
    adopt,
    call_with_params,
    check_id,
    is_function,
    line,
    misfit,
    register,
    stands_for,
    task,
    unknown,
)

import airflow

IS_3 = AIRFLOW >= (3, 0)
AUTO_REGISTERS = AIRFLOW >= (2, 4)
# Before Airflow 3, code may go past the property to this attribute.
STORED = "_converted_access_control" if IS_3 else "_access_control"
REFUSED = {"schedule_interval": "gone", "timetable": "gone"} if IS_3 else {}
if not AUTO_REGISTERS:
    REFUSED["schedule"] = "too_new"

PERMISSIONS = {
    "ACTION_CAN_ACCESS_MENU": "menu_access",
    "ACTION_CAN_CREATE": "can_create",
    "ACTION_CAN_DELETE": "can_delete",
    "ACTION_CAN_EDIT": "can_edit",
    "ACTION_CAN_READ": "can_read",
    "DAG_ACTIONS": {"can_read", "can_edit", "can_delete"}
    if AIRFLOW >= (2, 3)
    else {"can_read", "can_edit"},
    "DEPRECATED_ACTION_CAN_DAG_EDIT": "can_dag_edit",
    "DEPRECATED_ACTION_CAN_DAG_READ": "can_dag_read",
    "RESOURCE_DAG": "DAGs",
    "RESOURCE_DAG_RUN": "DAG Runs",
    "RESOURCE_TASK_INSTANCE": "Task Instances",
}
for module in ("airflow.security.permissions", "airflow.providers.fab.www.security.permissions"):
    for name, value in PERMISSIONS.items():
        stands_for(f"{module}.{name}")(value)


@stands_for(
    "airflow.DAG",
    "airflow.models.DAG",
    "airflow.models.dag.DAG",
    "airflow.providers.common.compat.sdk.DAG",
    "airflow.sdk.DAG",
    "airflow.sdk.definitions.dag.DAG",
)
class DAG(airflow.RestOfDag):
    def __init__(self, dag_id: str, *args: Any, **kwargs: Any) -> None:
        check_id(dag_id)
        for name, kind in REFUSED.items():
            if (name in kwargs) is True:
                misfit(kind)
        self._id_, self._line_ = dag_id, line()
        self.auto_register = kwargs.get("auto_register", True)
        schedule, timetable = kwargs.get("schedule"), kwargs.get("timetable")
        self.timetable = args[1] if args[1:] else schedule if timetable is None else timetable
        # Far down the list, `access_control` could come by position.
        setattr(self, STORED, adopt(kwargs) if len(args) < 15 else unknown())

    @property
    def dag_id(self) -> str:
        return self._id_

    @dag_id.setter
    def dag_id(self, value: str) -> None:
        self._id_ = value

    _dag_id = None if IS_3 else dag_id

    @property
    def access_control(self) -> Any:
        return getattr(self, STORED)

    @access_control.setter
    def access_control(self, value: Any) -> None:
        setattr(self, STORED, adopt({"access_control": value}))

    def __enter__(self) -> "DAG":
        return self

    def __exit__(self, *error: Any) -> None:
        if AUTO_REGISTERS and self.auto_register:
            register(self)


@stands_for(
    "airflow.decorators.dag",
    "airflow.models.dag.dag",
    "airflow.providers.common.compat.sdk.dag",
    "airflow.sdk.dag",
    "airflow.sdk.definitions.dag.dag",
)
def dag(dag_id: Any = "", *args: Any, **kwargs: Any) -> Callable:
    defined_at = line()

    def decorate(function: Callable) -> Callable:
        @wraps(function)
        def factory(*params: Any, **named_params: Any) -> DAG:
            with DAG(dag_id or function.__name__, *args, **kwargs) as made:
                made._line_ = defined_at or line()
                call_with_params(function)
            return made

        return factory

    if not is_function(dag_id):
        return decorate
    if not IS_3:
        misfit("bare_decorator")
    function, dag_id = dag_id, ""
    return decorate(function)


@stands_for("_evaluator.any_dag")
def any_dag() -> DAG:
    """What a cluster policy is tried on. It stands for its own tasks too."""
    made = DAG(unknown(), schedule=unknown())
    made.dag, made.get_dag = made, lambda: made
    return made


@stands_for("airflow.policies.hookimpl")
def hookimpl(function: Any = None, specname: str = "", **options: Any) -> Callable:
    """A hook may go by another name than its function's."""
    if function is None:
        return hookimpl
    if "mutation_hook" not in function.__name__:
        function._is_hook_ = True
    return function


@stands_for("airflow.configuration.conf.get")
def setting(section: str, key: str, **options: Any) -> Any:
    return airflow.settings.DAGS_FOLDER if key.lower() == "dags_folder" else airflow.Setting()


@stands_for("airflow.decorators.task_group", "airflow.sdk.task_group")
def task_group(function: Any = None, **options: Any) -> Callable:
    def group(*args: Any, **kwargs: Any) -> Any:
        function(*args, **kwargs)
        return task()

    group.override = group.partial = lambda **options: group
    group.expand = group.expand_kwargs = lambda *args, **kwargs: group(**task())
    return group if is_function(function) else task_group


@stands_for(
    "airflow.Dataset",
    "airflow.datasets.Dataset",
    "airflow.datasets.DatasetAlias",
    "airflow.sdk.Asset",
    "airflow.sdk.AssetAlias",
    "airflow.timetables.assets.AssetOrTimeSchedule",
    "airflow.timetables.datasets.DatasetOrTimeSchedule",
)
class Asset(airflow.RestOfAsset):
    _is_asset_ = True
    __and__ = __or__ = lambda self, other: self


@stands_for("airflow.sdk.asset", "airflow.sdk.definitions.asset.decorators.asset")
def asset(
    name: Any = None, dag_id: Any = None, access_control: Any = None, **options: Any
) -> Callable:
    def decorate(function: Callable) -> Any:
        register(DAG(dag_id or name or function.__name__, access_control=access_control))
        return Asset()

    return decorate


asset.multi = asset


@stands_for(
    "airflow.operators.subdag.SubDagOperator",
    "airflow.operators.subdag_operator.SubDagOperator",
)
def sub_dag_operator(subdag: DAG, **options: Any) -> Any:
    register(subdag)
    return task(**options)
