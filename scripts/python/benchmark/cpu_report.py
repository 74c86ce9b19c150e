"""The performance page's section on the CPU back end."""

from benchmark.cpu_goals import (
    CPU_GOALS,
    VISION_GOALS,
    folder_rates,
    network_beside_openvino,
    readers,
)
from benchmark.cpu_part import CPU_SIZES, PICTURES, READERS
from benchmark.figures import Figures
from benchmark.goals import verdicts
from benchmark.job import Record
from benchmark.markdown import number, table
from benchmark.networks_part import WITH_PEERS
from benchmark.workspace import NETWORKS, VISION

NAMES = {
    "faster-paddle": "faster-paddle",
    "openvino": "RapidOCR on OpenVINO",
    "onnxruntime": "RapidOCR on ONNX Runtime",
    "det": "DET",
    "rec": "REC",
    "resnet50": "ResNet-50",
    "mobilenet_v2": "MobileNetV2",
}
NOT_RUN = "not run"


def subsection(title: str, method: str, header: list[str], rows: list[list[str]]) -> list[str]:
    return [f"### {title}", method, table(header, rows)] if rows else []


def goals(figures: Figures) -> list[str]:
    machines = [
        f"{part['cpu']}, {part['cores']} cores, {part['device']}, on {part['date']}"
        for part in figures.parts
    ]
    return [
        f"Measured on: {'; '.join(dict.fromkeys(machines))}.",
        table(["goal", *CPU_SIZES], verdicts(figures, CPU_GOALS, CPU_SIZES)),
        table(
            ["goal", *map(NAMES.__getitem__, WITH_PEERS)],
            verdicts(figures, VISION_GOALS, WITH_PEERS),
        ),
    ]


def reader_cells(record: Record) -> list[str]:
    return [number(record[field]) for field in ("ms", "f1", "peak_host_mib")]


def forms(figures: Figures) -> list[str]:
    rows = []
    for step in READERS:
        for size in CPU_SIZES:
            ours, peers = readers(figures, size, step)
            if not ours:
                continue
            case = [size, ours["instruction_set"], str(ours["pictures"])]
            rows.append([*case, "ocrc", *reader_cells(ours), ""])
            for peer, records in peers.items():
                if not records:
                    rows.append([*case, NAMES[peer], NOT_RUN, "", "", ""])
                for record in records:
                    name = f"{NAMES[peer]} {record['version']}, {record['setting']}"
                    speed_up = f"{number(record['ms'] / ours['ms'])}x"
                    rows.append([*case, name, *reader_cells(record), speed_up])
    method = (
        "Each reader runs alone on the same two cores. It reads the FUNSD forms once to warm up, "
        "and once more for the median time from decoded pixels to text. Memory is the process's "
        "peak resident size: a peer's includes Python, and ocrc's all the decoded forms. RapidOCR "
        "runs without its line classifier, and its batch is REC's. The `avx2` rows set "
        "`OCRC_CPU_ISA=avx2` and `ONEDNN_MAX_CPU_ISA=AVX2`, with OpenVINO in FP32, as on such a "
        "CPU. So held, OpenVINO still uses AVX-512 in a few kernels, and its fused layer norm "
        "crashes, so that is left unfused. A goal takes the best figure of any "
        "peer at any setting, and is judged only if every peer ran."
    )
    header = ["model", "instructions", "forms", "reader", "ms", "word F1", "MiB", "ocrc's speed-up"]
    return subsection("Forms", method, header, rows)


def networks(figures: Figures) -> list[str]:
    cases = [(size, network) for size in CPU_SIZES for network in NETWORKS]
    rows = []
    for size, network in cases + [(VISION, network) for network in WITH_PEERS]:
        ms, peer = network_beside_openvino(figures, size, network)
        if ms:
            name = NAMES[network] if size == VISION else f"{size} {NAMES[network]}"
            theirs = [number(peer["ms"]), peer["setting"]] if peer else [NOT_RUN, ""]
            rows.append([name, number(ms), *theirs])
    method = (
        "DET takes 1024x768, REC 48 lines of 48x320, and the others one 224x224 picture, with "
        "seeded weights. OpenVINO is compiled for the shape, takes REC line by line, and runs in "
        "BF16 and in FP32; its fastest "
        "setting that agrees with ONNX Runtime counts. Only ocrc's times for DET and REC include "
        "scaling the pixels and choosing the characters."
    )
    header = ["network", "ocrc, ms", "OpenVINO, ms", "its setting"]
    return subsection("Networks on one thread", method, header, rows)


def pictures(figures: Figures) -> list[str]:
    names = {f"start/{x}": f"start to first text, {x}" for x in ("cached plan", "plan file")}
    names |= {f"picture/{name}": name for name in PICTURES}
    rows = []
    for key, name in names.items():
        records = [figures.own(size, key) for size in CPU_SIZES]
        if found := next(filter(None, records), None):
            pixels = f", {found['width']}x{found['height']}" if "width" in found else ""
            rows.append([name + pixels, *(number(record.get("ms")) for record in records)])
    method = (
        "Medians on two cores. A start is a whole `ocrc read` of one word, to its exit, with the "
        "CPU chosen as the device. The pictures are drawn by the benchmark, and timed warm, from "
        "decoded pixels to text."
    )
    return subsection("Starting, and other pictures", method, ["ms", *CPU_SIZES], rows)


def folders(figures: Figures) -> list[str]:
    rows = [
        [
            part["cpu"],
            str(part["cores"]),
            size,
            *map(number, rates),
            f"{number(rates[1] / rates[0])}x",
        ]
        for part in figures.parts
        for size in CPU_SIZES
        if (rates := folder_rates(part["records"], size, part["cores"]))
    ]
    method = (
        "Files a second for `ocrc read DIR` on copies of the forms, start-up and decoding "
        "included. The folder holds the same number of files for each core."
    )
    header = ["CPU", "cores", "model", "on one core", "on all", "speed-up"]
    return subsection("A folder of forms", method, header, rows)


def cpu_section(figures: Figures) -> list[str]:
    blocks = [x for part in (goals, forms, networks, pictures, folders) for x in part(figures)]
    notes = [
        f"- `{key}` {'was not run, or failed' if 'failure' in record else 'gave a wrong answer'}."
        for key, record in figures.records.items()
        if "failure" in record or not record.get("correct", True)
    ]
    return [*blocks, "\n".join(notes)] if notes else blocks
