"""Run as a script: a two-node Ray cluster on loopback, which lasts until standard input closes."""

import os
import sys

ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
"""The first keeps every Ray process on loopback, on any system."""

if __name__ == "__main__":
    os.environ.update(ENVIRONMENT)
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and statistics off, this server asks cloud metadata addresses where
    # it runs. Tests must reach nothing but their own servers.
    assert callable(Node.start_api_server)
    Node.start_api_server = lambda *arguments, **keywords: None

    cluster = Cluster()
    try:
        for gpus in (0, 1):
            cluster.add_node(
                num_cpus=1, num_gpus=gpus, include_dashboard=False, object_store_memory=10**8
            )
        print(cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()
