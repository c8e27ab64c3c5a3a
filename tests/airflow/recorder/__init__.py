"""Installs a real Airflow, runs it on SQLite and records its answers.

`release` and `home` need only the standard library and uv. Every other module runs in the
installed Airflow's own Python, which `Home.run` starts.
"""
