"""Times ocrc and its peers, on a GPU or the CPU, and writes the results into the docs.

`peers`, `ocrc` and `cpu` each measure and save one JSON file; they can run at different times.
`report` merges such files into the figures that it has kept from before. It and
`cpu --only folder` need only the standard library. `networks` times ordinary vision networks, and
prints the table of docs/reference/networks.md.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmark.cpu_part import CPU_SIZES, STEPS, CpuPart
from benchmark.figures import VULKAN_PEERS
from benchmark.goals import OCRC_STEPS
from benchmark.job import Job
from benchmark.networks_part import VISION_NETWORKS, WITH_PEERS, NetworksPart
from benchmark.peers_part import PEERS, PeersPart
from benchmark.processes import Deadline, Failure, run_job
from benchmark.program import cpu_instruction_set, vulkan_devices
from benchmark.report import write_report
from benchmark.results import Results
from benchmark.workspace import SIZES, VISION, Workspace

ROOT = Path(__file__).resolve().parents[3]
WORK = ROOT / "build/benchmark"


def parse_options() -> argparse.Namespace:
    measuring = argparse.ArgumentParser(add_help=False)
    add = measuring.add_argument
    add("--output", type=Path, help="the JSON file [WORK/PART.json]")
    add("--model", action="append", choices=SIZES, help="[all; medium is a stand-in if absent]")
    add("--models", type=Path, default=os.environ.get("OCRC_MODEL_DIR"), help="as OCRC_MODEL_DIR")
    add("--data", type=Path, default=ROOT.parent / "shared/data", help="holds funsd/images/")
    add("--program", type=Path, default=ROOT / "build/release/ocrc", help="the ocrc program")
    add("--work", type=Path, default=WORK, help="for plans, caches, logs and the stand-in")
    add("--packages", type=Path, default=WORK / "packages", help="DIR/PEER is imported from first")
    add("--time-limit", type=float, default=1800, metavar="S", help="what is left then is skipped")

    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    add = parts.add_parser("peers", parents=[measuring], help="ocrc beside its peers").add_argument
    add("--peer", action="append", choices=PEERS, help="[all]")
    add("--preparation-limit", type=float, default=900, metavar="S", help="drops a slower peer")
    add = parts.add_parser("ocrc", parents=[measuring], help="ocrc's own figures").add_argument
    add("--in-flight", type=int, default=8, metavar="N", help="pages at once, for the throughput")
    add("--only", action="append", choices=OCRC_STEPS, help="[all]")
    add("--copies", type=int, default=80, metavar="N", help="of each scan, for a rate [80]")
    add = parts.add_parser("networks", parents=[measuring], help="vision networks").add_argument
    add("--network", action="append", choices=VISION_NETWORKS, help="[all]")
    add = parts.add_parser("cpu", parents=[measuring], help="the CPU back end").add_argument
    add("--only", action="append", choices=STEPS, help="[all]")
    add("--pages", type=int, default=25, metavar="N", help="how many forms to read [25]")
    parts.add_parser("export", parents=[measuring], help="the vision networks that `cpu` times")
    add = parts.add_parser("report", help="merge the results into the docs").add_argument
    add("files", nargs="*", type=Path, help="a later file's figures win [build/benchmark/*.json]")
    add(
        "--page",
        type=Path,
        default=ROOT / "docs/performance.md",
        help="chart and JSON go beside it",
    )

    options = parser.parse_args()
    if options.part not in ("report", "export") and not options.models:
        parser.error("the model files are needed: give --models DIR")
    if options.part == "cpu" and (options.pages < 1 or "medium" in (options.model or ())):
        parser.error("`cpu` reads one page or more, with tiny or small")
    if options.part == "ocrc" and options.copies < 1:
        parser.error("--copies must be 1 or more")
    return options


def open_workspace(options: argparse.Namespace) -> Workspace:
    # The CPU's plans have the same names as the GPU's, so they get a folder of their own.
    work = options.work / "cpu" if options.part in ("cpu", "export") else options.work
    paths = options.program, options.models or work, options.data, options.packages
    return Workspace(*(path.absolute() for path in (*paths, work)))


def require_forms(workspace: Workspace) -> None:
    if not workspace.form_pictures():
        raise Failure(f"{workspace.forms} holds no PNG files. Give --data DIR.")


def export_networks(options: argparse.Namespace) -> None:
    for network in WITH_PEERS:
        run_job(
            Job(open_workspace(options), "export", VISION, network), Deadline(options.time_limit)
        )


def measure_cpu(options: argparse.Namespace) -> None:
    workspace, steps = open_workspace(options), options.only or list(STEPS)
    if {"forms", "avx2", "folder"} & set(steps):
        require_forms(workspace)
    output = options.output or options.work / "cpu.json"
    results = Results(output, "cpu", cpu_instruction_set(workspace), [])
    sizes = options.model or list(CPU_SIZES)
    CpuPart(workspace, sizes, options.pages, results, Deadline(options.time_limit)).run(steps)
    results.note(f"wrote {output}")


def measure_gpu(options: argparse.Namespace) -> None:
    workspace = open_workspace(options)
    reads_forms = options.part == "ocrc" or (
        options.part == "peers" and "rapidocr" in (options.peer or PEERS)
    )
    if reads_forms:
        require_forms(workspace)
    # WebGPU cannot be told which device to use, nor asked which it chose.
    devices = vulkan_devices(workspace)
    if len(devices) != 1:
        raise Failure(f"Vulkan lists {devices}. Set VK_DRIVER_FILES so that it lists one device.")

    sizes = options.model or list(SIZES)
    # `report` takes every file of the work folder, and has no place for the networks' figures.
    folder = workspace.folder("networks") if options.part == "networks" else workspace.work
    output = options.output or folder / f"{options.part}.json"
    results = Results(output, options.part, devices[0], [*filter(workspace.uses_stand_in, sizes)])
    deadline = Deadline(options.time_limit)
    if options.part == "peers":
        preparation = Deadline(min(options.preparation_limit, options.time_limit))
        part = PeersPart(workspace, devices[0], options.peer or list(PEERS), results)
        part.run(sizes, preparation, deadline)
    elif options.part == "networks":
        networks = NetworksPart(workspace, devices[0], list(VULKAN_PEERS), results)
        networks.run(options.network or list(VISION_NETWORKS), deadline, deadline)
    else:
        from benchmark.ocrc_part import OcrcPart  # needs Pillow, which `report` does not

        own = OcrcPart(workspace, sizes, options.in_flight, options.copies, results, deadline)
        own.run(options.only or list(OCRC_STEPS))
    results.note(f"wrote {output}")


def main() -> None:
    options = parse_options()
    try:
        if options.part == "report":
            write_report(options.files or sorted(WORK.glob("*.json")), options.page)
        else:
            {"cpu": measure_cpu, "export": export_networks}.get(options.part, measure_gpu)(options)
    except Failure as failure:
        sys.exit(f"error: {failure}")


main()
