"""A stand-in for Google Cloud on loopback, so that the real gcloud reaches a real local Airflow."""
