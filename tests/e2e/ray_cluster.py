"""Runs a Ray cluster of a head and two workers on loopback, until standard input ends.

Prints its address. Each worker claims one GPU, so that readers are placed as on a real cluster.
"""

import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

# That process asks the clouds' metadata addresses where it runs, even with statistics off.
assert callable(Node.start_api_server)
Node.start_api_server = lambda *_, **__: None

small = {"node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20}
cluster = Cluster(initialize_head=True, head_node_args=small | {"num_cpus": 0, "num_gpus": 0})
try:
    for _ in range(2):
        cluster.add_node(num_cpus=1, num_gpus=1, **small)
    print(cluster.address, flush=True)
    sys.stdin.read()
finally:
    cluster.shutdown()
