"""Writes the generated section of the performance page, and its chart."""

from pathlib import Path

from benchmark.chart import draw_chart
from benchmark.cpu_report import cpu_section
from benchmark.figures import PEER_NAMES, Figures, load_part, network_times
from benchmark.goals import GOALS, SCAN_GOALS, SCAN_KINDS, verdicts
from benchmark.kept import load_kept, save_kept, still_current
from benchmark.markdown import number, table
from benchmark.processes import Failure
from benchmark.program import HOST, REGISTER_TILES
from benchmark.rates import CLIENTS
from benchmark.workspace import BATCH, NETWORKS, SIZES

BEGIN = "<!-- begin: written by scripts/benchmark report -->"
END = "<!-- end: written by scripts/benchmark report -->"
CPU_BEGIN = "<!-- begin: written by scripts/benchmark report, from the CPU's results -->"
CPU_END = "<!-- end: written by scripts/benchmark report, from the CPU's results -->"

# A row's name, then the record and the field that fill it.
OWN_ROWS = [
    ("page, median, ms", "pages", "ms"),
    ("page, 99th percentile, ms", "pages", "p99_ms"),
    ("pages a second, in flight", "pages", "per_second"),
    ("peak GPU memory on pages, one in flight, MiB", "pages", "peak_mib"),
    ("the same with all in flight, MiB", "pages", "peak_in_flight_mib"),
    ("peak GPU memory on the networks, MiB", "networks", "peak_mib"),
    ("start to first text, warm cache, ms", "warm start", "ms"),
    ("start to first text, no cache, ms", "cold start", "ms"),
    ("`read DIR`, files a second, start-up included", "folder", "per_second"),
    (f"compiling for `{HOST}` on two cores, s", f"compile/{HOST}", "seconds"),
    ("compiling register tiles on two cores, s", f"compile/{REGISTER_TILES}", "seconds"),
]


def sum_of(times: list[float] | None) -> str:
    if not times or len(times) == 1:
        return number(times[0] if times else None)
    return f"{' + '.join(map(number, times))} = {number(sum(times))}"


def machines(figures: Figures) -> list[str]:
    rows: list[list[str]] = []
    for part in figures.parts:
        drivers = {record["driver"] for record in part["records"].values() if "driver" in record}
        device = ", ".join([part["device"], *sorted(drivers)])
        host = f"{part['cpu']}, {part['cores']} cores"
        row = [f"`scripts/benchmark {part['part']}`", part["date"], device, host]
        if row not in rows:
            rows.append(row)
    return [table(["command", "date", "GPU", "CPU"], rows)]


def goals(figures: Figures) -> list[str]:
    rows = verdicts(figures, GOALS, SIZES)
    blocks = ["## Goals", table(["", *map(figures.title, SIZES)], rows)]
    if figures.stand_ins:
        blocks.append(
            "The stand-in has medium's architecture and random weights, so it reads no pages: its "
            "memory is that of the networks. The published medium files have not been run."
        )
    return blocks


def peers(figures: Figures) -> list[str]:
    rows = []
    for peer, name in PEER_NAMES.items():
        for size in SIZES:
            if found := figures.against(peer, size):
                times = [sum_of(found.peer_ms), sum_of(found.own_ms), f"{number(found.speed_up)}x"]
                rows.append([name, figures.title(size), " + ".join(found.settings), *times])
    if not rows:
        return []
    return [
        "## Beside the peers",
        "Milliseconds for DET at 1024x768 + REC on 48 lines of 48x320, at each peer's fastest "
        "correct setting. Against CUDA, the data is already on the GPU on both sides. Against a "
        f"batch of {BATCH} pages, ocrc has {BATCH} in flight, and the times are for each page. "
        "Against the Vulkan peers, both sides run from host memory to host memory; ncnn, which has "
        "no arg-max on Vulkan, finds only REC's maxima. Against RapidOCR, the figure is the median "
        "page of every third FUNSD form.",
        table(["peer", "model", "setting", "the peer", "ocrc", "speed-up"], rows),
    ]


def own_figures(figures: Figures) -> list[str]:
    rows = []
    for name in "networks", "networks in flight", "register tiles":
        for where, words in ("gpu", "on the GPU"), ("host", "host to host"):
            cells = [sum_of(network_times(figures.own(size, name), where)) for size in SIZES]
            rows.append([f"{name}, {words}, DET + REC, ms", *cells])
    for label, name, field in OWN_ROWS:
        rows.append([label, *(number(figures.own(size, name).get(field)) for size in SIZES)])
    rows.append(
        ["pages in flight", *(str(figures.own(s, "pages").get("in_flight", "")) for s in SIZES)]
    )
    return [
        "## ocrc alone",
        "Pages are FUNSD forms, from decoded pixels in host memory to text. Register tiles are the "
        "kernels of `mali-g720`, with tiles and weights that suit this card's registers and "
        "caches. A start is from a plan file. It counts loading the program, the engine and the "
        "first page, but not the driver's own instance and device creation; with no cache, the "
        "driver's is off too.",
        table(["", *map(figures.title, SIZES)], [row for row in rows if any(row[1:])]),
    ]


def scans(figures: Figures) -> list[str]:
    sizes = SIZES[:2]
    if not any("/scans/" in key for key in figures.records):
        return []
    rows = verdicts(figures, SCAN_GOALS, sizes)
    for kind in SCAN_KINDS:
        times = (figures.own(size, f"scans/{kind}").get("cpu_ms") for size in sizes)
        rows.append([f"{kind}, CPU time for a page, ms", *map(number, times)])
    return [
        "## Scans",
        "Eight pages of OmniDocBench are scaled to A4 at 300 dpi, and saved in each kind of file; "
        "JPEGs at quality 75. A rate is that of `ocrc read --format json` on a folder of copies, "
        "without its start: it comes from the difference between a long run and a short one. "
        "The percentages are of the command's rate in the same run. Python takes the text of each "
        f"page from `read_many`, and the server has {CLIENTS} clients on the same machine.",
        table(["", *sizes], rows),
    ]


def scaling(figures: Figures) -> list[str]:
    rows = []
    for size in SIZES:
        prefix = f"ocrc/{size}/picture/"
        for key, record in figures.records.items():
            if key.startswith(prefix) and "failure" not in record:
                width, height, ms = record["width"], record["height"], record["ms"]
                values = [ms, ms / (width * height / 1e6), record["first_ms"], record["peak_mib"]]
                names = [size, key.removeprefix(prefix), f"{width}x{height}"]
                rows.append([*names, *map(number, values)])
    header = ["model", "picture", "pixels", "median, ms", "ms a megapixel", "first read, ms"]
    if not rows:
        return []
    return [
        "## Other pictures",
        "The benchmark draws these. The first read is a new process's first call, on a size that "
        "no cache has seen, and includes allocating its memory.",
        table([*header, "peak GPU MiB"], rows),
    ]


def checks(figures: Figures) -> list[str]:
    rows = []
    for key, record in sorted(figures.records.items()):
        if "correct" in record:
            module, size, network, setting = key.split("/")
            name = f"{PEER_NAMES.get(module, 'ocrc')} {record.get('version', '')}".strip()
            error = f"{100 * record['error']:.2f}%{'' if record['correct'] else ', **wrong**'}"
            rows.append(
                [
                    name,
                    f"{size} {network.upper() if network in NETWORKS else network}",
                    setting,
                    number(record.get("ms")),
                    error,
                ]
            )
    blocks = []
    if rows:
        blocks += [
            "The error is against ONNX Runtime on the CPU in FP32: the mean difference over the "
            "mean value or, for REC, the share of steps with another class if that is more. For "
            "RapidOCR it is 100% less the word F1 against ocrc's text. A wrong answer's time is "
            "not used.",
            table(["runtime", "network", "setting", "ms", "error"], rows),
        ]
    notes = drift(figures) + overflows(figures)
    notes += [f"`{key}` failed." for key, x in figures.records.items() if "failure" in x]
    if notes:
        blocks.append("\n".join(f"- {note}" for note in notes))
    return ["## Checks", *blocks] if blocks else []


def drift(figures: Figures) -> list[str]:
    notes = []
    for part in figures.parts:
        for size in SIZES:
            keys = f"ocrc/{size}/networks", f"ocrc/{size}/networks again"
            before, after = (network_times(part["records"].get(key, {}), "gpu") for key in keys)
            if before and after:
                notes.append(
                    f"ocrc's {size} networks took {number(sum(before))} ms on the GPU before the "
                    f"peers were timed, and {number(sum(after))} ms after."
                )
    return notes


def overflows(figures: Figures) -> list[str]:
    return [
        f"In `{key}`, FP16 overflowed and calls ran again in FP32."
        for key, record in figures.records.items()
        if any(count for field, count in record.items() if field.endswith("fp32_retries"))
    ]


def with_section(text: str, begin: str, end: str, blocks: list[str]) -> str:
    if begin not in text and end not in text:
        text += f"\n{begin}\n{end}\n"
    before, _, rest = text.partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise Failure(f"the page must hold {begin} and then {end}.")
    return "\n\n".join([before + begin, *blocks, end + after])


def write_report(files: list[Path], page: Path) -> None:
    """Rewrites the GPU's section, the CPU's, or both: those for which there are files."""
    if not files:
        raise Failure("there are no results. Run `peers`, `ocrc` or `cpu`, or name the files.")
    parts = [load_part(file) for file in files]
    cpu_parts = [part for part in parts if part["part"] == "cpu"]
    gpu_parts = [part for part in parts if part["part"] != "cpu"]
    text = page.read_text(encoding="utf-8") if page.exists() else "# Performance\n"
    if cpu_parts:
        text = with_section(text, CPU_BEGIN, CPU_END, cpu_section(Figures(cpu_parts)))
    if gpu_parts:
        kept, chart = page.with_suffix(".json"), page.with_suffix(".svg")
        figures = Figures(still_current(load_kept(kept) + gpu_parts))
        blocks = [f"![ocrc's times beside its peers']({chart.name})"]
        for section in machines, goals, peers, own_figures, scans, scaling, checks:
            blocks += section(figures)
        text = with_section(text, BEGIN, END, blocks)
        save_kept(kept, figures.parts)
        chart.write_text(draw_chart(figures), encoding="utf-8")
    page.write_text(text, encoding="utf-8")
