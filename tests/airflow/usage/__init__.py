"""Records who loses access that they used, as a real Airflow has it."""
