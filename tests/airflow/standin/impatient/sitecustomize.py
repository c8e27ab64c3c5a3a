"""Loaded into gcloud, which otherwise sleeps for seconds before it asks for each result."""

import time

_sleep = time.sleep
time.sleep = lambda seconds: _sleep(min(float(seconds), 0.01))
