import pytest
from distributed import Client, LocalCluster


@pytest.fixture(scope="module")
def client():
    """A real cluster of two worker processes, on ports that the system picks."""
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**options, scheduler_kwargs=scheduler) as cluster, Client(cluster) as client:
        yield client
