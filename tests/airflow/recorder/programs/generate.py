"""Random programs that work out roles in roundabout ways, and give them to DAGs."""

from __future__ import annotations

import re
from random import Random
from textwrap import indent

HEADER = """\
import contextlib, copy, json, os, pathlib, yaml
from airflow import DAG
import shared
r, L, D = "a", ["t"], {"k": "a"}
G = iter(L)
def gen():
    global r
    for x in L[:3]:
        r = x
        yield r
@contextlib.contextmanager
def acting_as(role):
    old, D["k"] = D.get("k"), role
    yield L
    D["k"] = old or "a"
def grants(roles): return {x: {"can_read"} for x in roles}
HERE = pathlib.Path(__file__).parent
"""

# Each capital word stands for one of its choices. The first three of each end the recursion soon.
GRAMMAR = {
    "ROLE": """"m" ¦ r ¦ D.get("k", "t") ¦ shared.ROLE_ ¦ os.getenv("NOPE", ROLE)
        ¦ (ROLE if TEST else ROLE) ¦ [*ROLES, "a"][0] ¦ next(G, "m") ¦ f"{r}_x" ¦ ROLE.upper()
        ¦ (lambda x=ROLE: x)() ¦ max([*ROLES, "a"]) ¦ "_".join([ROLE, ROLE])
        ¦ yaml.safe_load((HERE / "c.yaml").read_text())["team"]""",
    "ROLES": """L ¦ [r, "m"] ¦ shared.READERS ¦ list(D.values()) ¦ D.values() ¦ [ROLE, ROLE]
        ¦ (x for x in ROLES if TEST) ¦ map(str.lower, ROLES) ¦ sorted(ROLES) ¦ gen() ¦ G
        ¦ [x for _, x in enumerate(ROLES)] ¦ copy.deepcopy(L) ¦ L[1:] ¦ {*ROLES} - {"a"}
        ¦ json.load(open(HERE / "c.json"))""",
    "TEST": """r == "a" ¦ len(L) > 1 ¦ "m" in L ¦ os.getenv("NOPE") ¦ not os.getenv("NOPE")
        ¦ ROLE in ROLES ¦ any(x == "m" for x in ROLES) ¦ (TEST and TEST) ¦ ROLE < ROLE""",
    "RISK": """os.environ["NOPE"] ¦ D["j"] ¦ L[2] ¦ int(r) ¦ L.remove("m") ¦ missing
        ¦ shared.missing ¦ D.pop("k") ¦ open(HERE / "none.json")
        ¦ grants() ¦ r + 1 ¦ {"a"}.remove(r)""",
    "STEP": """r = ROLE ¦ L.append("m") ¦ D["k"] = ROLE ¦ L = list(ROLES) ¦ L += [ROLE] ¦ D["j"] = r
        ¦ G = iter(ROLES) ¦ shared.add(ROLE) ¦ L.insert(0, ROLE) ¦ L.clear() ¦ D.update(k=ROLE)
        ¦ if TEST:BLOCK ¦ if TEST:BLOCK¶else:BLOCK ¦ for r in list(ROLES):BLOCK
        ¦ for _, x in zip(range(3), ROLES):BLOCK ¦ with acting_as(ROLE) as L:BLOCK
        ¦ try:¶    RISK¶    r = "t"¶except Exception:BLOCK ¦ while len(L) < 3:¶    L.append(r)
        ¦ with contextlib.suppress(Exception):¶    RISK¶    r = "t" ¦ DEFINE""",
    "DEFINE": """NAME = DAG("NAME", access_control=grants(ROLES))
        ¦ with DAG("NAME_" + r, access_control={ROLE: {"can_edit"}}) as NAME:¶    pass
        ¦ globals()["NAME"] = DAG("NAME", access_control=grants(ROLES) if TEST else None)
        ¦ NAME = DAG("NAME")¶NAME.access_control = grants(ROLES)""",
}

BESIDE = {
    "dags/shared.py": 'ROLE_, READERS = "t", ["a"]\ndef add(role): READERS.append(role)\n',
    "dags/t/c.yaml": "team: m\n",
    "dags/t/c.json": '["t", "m"]\n',
}


def folder(seed: int) -> dict[str, str]:
    random = Random(seed)

    def expand(word: str, depth: int) -> str:
        if word == "BLOCK":
            steps = [expand("STEP", depth) for _ in range(random.randint(1, 2))]
            return "\n" + indent("\n".join(steps), "    ")
        choices = GRAMMAR[word].split("¦")
        choice = random.choice(choices[:3] if depth > 2 else choices).strip().replace("¶", "\n")
        choice = choice.replace("NAME", f"d{random.randrange(10_000)}")
        words = "|".join([*GRAMMAR, "BLOCK"])
        return re.sub(rf"\b({words})\b", lambda it: expand(it[0], depth + 1), choice)

    steps = [expand("STEP", 0) for _ in range(random.randint(1, 4))]
    program = "\n".join([*steps, expand("DEFINE", 0), ""])
    return {"dags/t/f.py": HEADER + program, **BESIDE}
