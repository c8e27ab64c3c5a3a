"""The surroundings in which gcloud has no account and knows no address but the stand-in's."""

from __future__ import annotations

import os
from pathlib import Path

from recorder.release import PROJECT

_SDK = PROJECT / ".tools" / "gcloud"
_APIS = {
    "composer": "composer/",
    "storage": "storage/v1/",
    "cloudresourcemanager": "cloudresourcemanager/",
    "iam": "iam/",
    "cloudidentity": "cloudidentity/",
}


def environ(url: str, home: Path) -> dict[str, str]:
    """`home` is an empty folder. Nothing else is inherited than where programs are."""
    if not (_SDK / "bin" / "gcloud").exists():
        raise SystemExit("gcloud is not installed: run `.ci/install gcloud`")
    endpoints = {
        f"CLOUDSDK_API_ENDPOINT_OVERRIDES_{api.upper()}": f"{url}/{path}"
        for api, path in _APIS.items()
    }
    return {
        **endpoints,
        "PATH": f"{_SDK / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "CLOUDSDK_CONFIG": str(home / "gcloud"),
        "CLOUDSDK_AUTH_DISABLE_CREDENTIALS": "true",
        "CLOUDSDK_CORE_CHECK_GCE_METADATA": "false",
        "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING": "true",
        "CLOUDSDK_CORE_DISABLE_PROMPTS": "true",
        "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK": "true",
        "CLOUDSDK_STORAGE_PROCESS_COUNT": "1",
        "CLOUDSDK_STORAGE_THREAD_COUNT": "1",
        # Neither gcloud nor the script waits for time to pass.
        "CLOUDSDK_PYTHON": str(_SDK / "bin" / "python"),
        "CLOUDSDK_PYTHON_SITEPACKAGES": "1",
        "PYTHONPATH": str(Path(__file__).parent / "impatient"),
        "BASH_FUNC_sleep%%": "() { :; }",
    }
