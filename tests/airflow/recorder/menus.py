"""Reads the menu bar that Airflow gave a person."""

from __future__ import annotations

import html
import json
import re

SEPARATOR = " > "

_LINK = re.compile(r"<a\b([^>]*)>(.*?)</a>|</ul>", re.DOTALL)

# Airflow 3 sends a flat list, which its script arranges in this order.
_ARRANGEMENT = [
    "Dags",
    "Assets",
    "Browse > Audit Log",
    "Browse > Deadlines",
    "Browse > Jobs",
    "Browse > XComs",
    "Browse > Required Actions",
    "Admin > Variables",
    "Admin > Pools",
    "Admin > Providers",
    "Admin > Plugins",
    "Admin > Connections",
    "Admin > Config",
    "Docs",
]


def in_page(page: str) -> list[str]:
    """The entries in a page of Airflow 1 or 2, such as "DAGs" and "Browse > DAG Runs"."""
    bar = page[page.index("navbar-collapse") : page.index("navbar-right")]
    entries = []
    group = ""
    for match in _LINK.finditer(bar):
        attributes, content = match.groups()
        label = html.unescape(re.sub("<[^>]*>", "", content or "")).strip()
        if attributes is None:
            group = ""
        elif "dropdown-toggle" in attributes:
            group = label + SEPARATOR
        # A group with no entries shows as a link that leads nowhere.
        elif "navbar-brand" not in attributes and 'href=""' not in attributes:
            entries.append(group + label)
    return entries


def in_json(text: str) -> list[str]:
    """The entries in Airflow 3's answer. One that is new to us goes to the end of the bar."""
    menus = json.loads(text)
    labels = menus["authorized_menu_items"]
    known = {entry.rpartition(SEPARATOR)[2]: entry for entry in _ARRANGEMENT}
    security = [f"Security{SEPARATOR}{item['text']}" for item in menus["extra_menu_items"]]
    arranged = [entry for label, entry in known.items() if label in labels]
    docs = [entry for entry in arranged if entry == "Docs"]
    new = [label for label in labels if label not in known]
    return [entry for entry in arranged if entry != "Docs"] + security + docs + new
