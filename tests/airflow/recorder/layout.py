"""JSON with one entry a line, so that a new recording makes a diff that can be read."""

from __future__ import annotations

import json
from functools import partial
from typing import Mapping


def one_entry_a_line(document: Mapping[str, object]) -> str:
    compact = partial(json.dumps, separators=(",", ":"))

    def section(value: object) -> str:
        if isinstance(value, dict):
            lines = (f"{compact(key)}:{compact(item)}" for key, item in value.items())
            return "{\n" + ",\n".join(lines) + "\n}"
        if isinstance(value, list):
            return "[\n" + ",\n".join(map(compact, value)) + "\n]"
        return compact(value)

    return "{" + ",\n".join(f"{compact(key)}:{section(document[key])}" for key in document) + "}\n"
