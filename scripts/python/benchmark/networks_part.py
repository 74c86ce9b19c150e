"""Times ocrc on ordinary vision networks, some of them beside its Vulkan peers."""

from concurrent.futures import ThreadPoolExecutor

from benchmark.figures import VULKAN_PEERS
from benchmark.job import Job
from benchmark.markdown import number, table
from benchmark.peers_part import SECONDS_FOR_A_PEER, SETTINGS, PeersPart, stop
from benchmark.processes import Deadline
from benchmark.workspace import VISION

WITH_PEERS = ("resnet50", "mobilenet_v2")
VISION_NETWORKS = (*WITH_PEERS, "mobilenet_v3", "efficientnet_b0", "unet", "yolo", "vit_small")


class NetworksPart(PeersPart):
    def run(self, networks: list[str], preparation: Deadline, deadline: Deadline) -> None:
        try:
            with ThreadPoolExecutor(len(networks)) as pool:
                list(pool.map(lambda network: self._prepare(network, preparation), networks))
            for worker in sorted(self._prepared, key=lambda worker: worker.job.network):
                self._results.attempt(worker.job.key, worker.measure, deadline, SECONDS_FOR_A_PEER)
        finally:
            stop(self._started)
        print(self._summary(networks))

    def _prepare(self, network: str, deadline: Deadline) -> None:
        if not self._run_job(self._job("export", VISION, network), deadline):
            return
        with ThreadPoolExecutor(1) as pool:
            pool.submit(self._prepare_peer, self._job("ocrc_network", VISION, network), deadline)
            if network in WITH_PEERS:
                self._prepare_network(self._job("reference", VISION, network), deadline)

    def _best_ms(self, jobs: list[Job]) -> float | None:
        records = [self._results.record(job.key) for job in jobs]
        return min((x["ms"] for x in records if x.get("correct")), default=None)

    def _summary(self, networks: list[str]) -> str:
        rows = []
        for network in networks:
            own = self._results.record(self._job("ocrc_network", VISION, network).key)
            if "ms" not in own:
                continue
            peers = [
                self._best_ms([self._job(peer, VISION, network, x) for x in SETTINGS[peer]])
                for peer in VULKAN_PEERS
            ]
            best = min(filter(None, peers), default=None)
            times = [own["ms"], own["replay"]["gpu_ms"], *peers, best and best / own["ms"]]
            rows.append([network, f"{own['error']:.2%}", *map(number, times)])
        return table(["network", "error", "ms", "on the GPU", *VULKAN_PEERS, "times faster"], rows)
