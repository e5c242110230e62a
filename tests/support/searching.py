"""The settings of the tests that run on hypothesis."""

import os

from hypothesis import HealthCheck, settings


def search(variable, count):
    """The same `count` cases on every run, or as many new ones as the environment variable says."""
    return settings(
        max_examples=int(os.environ.get(variable, count)),
        derandomize=variable not in os.environ,
        database=None,
        deadline=None,
        print_blob=True,
        suppress_health_check=list(HealthCheck),
    )
