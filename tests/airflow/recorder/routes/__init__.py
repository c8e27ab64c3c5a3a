"""Every route of Airflow's web server: a way to an ability, or of no bearing on access.

`airflow_2` and `airflow_3` are the tables. `census` holds them against the routes that the running
app lists, and measures each way. `sample` then tries the ways as people with random roles.
"""
