"""Times ocrc beside its peers: everything prepares at once, then each is timed alone."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from benchmark.job import Job
from benchmark.processes import Deadline, Worker, run_job
from benchmark.program import HOST, Program
from benchmark.results import Results
from benchmark.workspace import NETWORKS, Workspace

SETTINGS = {
    "cuda": ["FP16"],
    "batched_cuda": ["FP16"],
    "webgpu": ["FP16", "FP32", "FP16 captured", "FP32 captured"],
    "ncnn": ["FP16", "FP32"],
}
PEERS = (*SETTINGS, "rapidocr")
SECONDS_FOR_A_PEER = 25


class PeersPart:
    def __init__(
        self, workspace: Workspace, device: str, peers: list[str], results: Results
    ) -> None:
        self._workspace = workspace
        self._device = device
        self._peers = peers
        self._results = results
        self._started: list[Worker] = []
        self._prepared: list[Worker] = []

    def run(self, sizes: list[str], preparation: Deadline, deadline: Deadline) -> None:
        try:
            with ThreadPoolExecutor(len(sizes)) as pool:
                list(pool.map(lambda size: self._prepare_size(size, preparation), sizes))
            self._results.note(f"{len(self._prepared)} of {len(self._started)} peers are ready")
            self._measure(sizes, deadline)
        finally:
            stop(self._started)

    def _job(self, module: str, size: str, network: str, setting: str = "default") -> Job:
        return Job(self._workspace, module, size, network, setting, self._device)

    def _run_job(self, job: Job, deadline: Deadline) -> bool:
        return self._results.attempt(job.key, run_job, job, deadline)

    def _prepare_size(self, size: str, deadline: Deadline) -> None:
        stand_in = self._workspace.uses_stand_in(size)
        with ThreadPoolExecutor(len(NETWORKS) + 1) as pool:
            if stand_in:
                jobs = [self._job("stand_in", size, network) for network in NETWORKS]
                missing = [job for job in jobs if not job.model.exists()]
                list(pool.map(lambda job: self._run_job(job, deadline), missing))
            elif "rapidocr" in self._peers:
                pool.submit(self._prepare_peer, self._job("rapidocr", size, "page"), deadline)
            for network in NETWORKS:
                pool.submit(self._prepare_network, self._job("reference", size, network), deadline)
            ocrc = Program(self._workspace, size, deadline)
            self._results.attempt(f"ocrc/{size}/preparation", prepare_ocrc, ocrc)

    def _prepare_network(self, reference: Job, deadline: Deadline) -> None:
        if not self._run_job(reference, deadline):
            return
        jobs = [
            replace(reference, module=peer, setting=setting)
            for peer in self._peers
            for setting in SETTINGS.get(peer, ())
        ]
        with ThreadPoolExecutor(len(jobs) + 1) as pool:
            for job in jobs:
                pool.submit(self._prepare_peer, job, deadline)
            if self._workspace.uses_stand_in(reference.size):
                self._run_job(replace(reference, module="ocrc_check"), deadline)

    def _prepare_peer(self, job: Job, deadline: Deadline) -> None:
        def start() -> None:
            worker = Worker(job)
            self._started.append(worker)
            worker.wait_until_prepared(deadline)
            self._prepared.append(worker)

        self._results.attempt(job.key, start)

    def _measure(self, sizes: list[str], deadline: Deadline) -> None:
        attempt = self._results.attempt
        programs = [Program(self._workspace, size, deadline) for size in sizes]
        untimed = [ocrc for ocrc in programs if not self._time_ocrc(ocrc)]
        for peer in self._peers:
            workers = [worker for worker in self._prepared if worker.job.module == peer]
            for worker in sorted(workers, key=lambda worker: worker.job.key):
                attempt(worker.job.key, worker.measure, deadline, SECONDS_FOR_A_PEER)
            stop(workers)
        for ocrc in untimed:  # the waiting peers may have used up the driver's devices
            self._time_ocrc(ocrc)
        # Shows whether the card's clocks drifted meanwhile.
        attempt(f"ocrc/{sizes[0]}/networks again", programs[0].time_networks)

    def _time_ocrc(self, ocrc: Program) -> bool:
        attempt = self._results.attempt
        if "rapidocr" in self._peers and not self._workspace.uses_stand_in(ocrc.size):
            forms = self._workspace.sampled_forms()
            attempt(f"ocrc/{ocrc.size}/sampled pages", ocrc.time_pages, forms, 0.4)
        if "batched_cuda" in self._peers:
            attempt(f"ocrc/{ocrc.size}/networks in flight", ocrc.time_networks_in_flight)
        return attempt(f"ocrc/{ocrc.size}/networks", ocrc.time_networks)


def stop(workers: list[Worker]) -> None:
    with ThreadPoolExecutor(len(workers) + 1) as pool:
        pool.map(Worker.stop, workers)


def prepare_ocrc(ocrc: Program) -> None:
    ocrc.compile(HOST)
    ocrc.fill_pipeline_cache(HOST)
