"""The project's speed goals, and the figure by which each is judged."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmark.figures import Figures, network_times
from benchmark.markdown import number
from benchmark.program import HOST, REGISTER_TILES
from benchmark.workspace import BATCH

OCRC_STEPS = (
    *("accuracy", "forms", "networks", "tiles", "start", "folder", "pictures"),
    *("scans", "formats", "python", "server"),
)
JPEGS = "colour JPEGs"
# With the goals for tiny and small, in pages a second.
SCAN_KINDS = {
    JPEGS: (600, 350),
    "grey PNGs": (400, 350),
    "1-bit TIFFs": (600, 350),
    "PDFs of colour scans": (500, 300),
    "PDFs of 1-bit scans": (500, 300),
}
# The percentage of the JPEGs' rate that each of these outputs should keep.
OTHER_FORMATS = {"pdf": 90, "markdown": 85}
INTERFACES = {"python": "Python", "server": "the server"}

Figure = Callable[[Figures, str], float | None]


@dataclass(frozen=True)
class Goal:
    name: str
    unit: str
    more_is_better: bool
    limits: tuple[float | None, ...]  # one for each column of its table, such as tiny and small
    figure: Figure

    def is_met(self, value: float, limit: float) -> bool:
        return value >= limit if self.more_is_better else value <= limit


def verdict(figures: Figures, goal: Goal, size: str, limit: float | None) -> str:
    if limit is None:
        return ""
    value, target = goal.figure(figures, size), f"(goal {limit:,g}{goal.unit})"
    if value is None:
        return f"not measured {target}"
    outcome = "met" if goal.is_met(value, limit) else "**missed**"
    return f"{number(value)}{goal.unit}, {outcome} {target}"


def verdicts(figures: Figures, goals: list[Goal], columns: tuple[str, ...]) -> list[list[str]]:
    return [
        [goal.name, *(verdict(figures, goal, *x) for x in zip(columns, goal.limits, strict=True))]
        for goal in goals
    ]


def own(name: str, field: str) -> Figure:
    return lambda figures, size: figures.own(size, name).get(field)


def against(peer: str) -> Figure:
    def figure(figures: Figures, size: str) -> float | None:
        comparison = figures.against(peer, size)
        return comparison.speed_up if comparison else None

    return figure


def against_vulkan(figures: Figures, size: str) -> float | None:
    comparison = figures.against_vulkan(size)
    return comparison.speed_up if comparison else None


def register_tiles_against_vulkan(figures: Figures, size: str) -> float | None:
    comparison, record = figures.against_vulkan(size), figures.own(size, "register tiles")
    times = network_times(record, "host")
    if not comparison or not times or comparison.device != record["device"]:
        return None
    return sum(comparison.peer_ms) / sum(times)


def peak_memory(figures: Figures, size: str) -> float | None:
    return figures.own(size, "networks" if size in figures.stand_ins else "pages").get("peak_mib")


def slowest_compile(figures: Figures, size: str) -> float | None:
    records = [figures.own(size, f"compile/{target}") for target in (HOST, REGISTER_TILES)]
    return max(float(record["seconds"]) for record in records) if all(records) else None


def share_of_rate(name: str, kind: str) -> Figure:
    return lambda figures, size: figures.share(size, f"scans/{name}", f"scans/{kind}")


SCAN_GOALS = [
    *(
        Goal(f"{kind}, pages a second", "", True, limits, own(f"scans/{kind}", "per_second"))
        for kind, limits in SCAN_KINDS.items()
    ),
    *(
        Goal(
            f"the JPEGs' rate with `--format {name}`", "%", True, (x, x), share_of_rate(name, JPEGS)
        )
        for name, x in OTHER_FORMATS.items()
    ),
    *(
        Goal(f"{kind} through {words}", "%", True, (90, 90), share_of_rate(f"{name}/{kind}", kind))
        for name, words in INTERFACES.items()
        for kind in SCAN_KINDS
    ),
    Goal("one JPEG's page, from pixels", " ms", False, (2.5, 4.5), own("scans/page", "ms")),
]

GOALS = [
    Goal("networks, against CUDA", "x", True, (2.5, 2, 1.3), against("cuda")),
    Goal(
        f"networks, {BATCH} in flight, against CUDA at batch {BATCH}",
        "x",
        True,
        (2, 2, None),
        against("batched_cuda"),
    ),
    Goal("networks, against the best Vulkan peer", "x", True, (10, 8, 4), against_vulkan),
    Goal("register tiles, against that peer", "x", True, (3, 3, 3), register_tiles_against_vulkan),
    Goal("page, median", " ms", False, (0.8, 1.6, 8), own("pages", "ms")),
    Goal("pages a second, in flight", "", True, (3200, 1100, 170), own("pages", "per_second")),
    Goal("peak GPU memory", " MiB", False, (75, 130, 330), peak_memory),
    Goal(
        "the same, in flight", " MiB", False, (160, 400, None), own("pages", "peak_in_flight_mib")
    ),
    Goal("start to first text, warm cache", " ms", False, (60, 60, None), own("warm start", "ms")),
    Goal("the same with no cache", " ms", False, (2000, 2000, None), own("cold start", "ms")),
    Goal("`read DIR`, files a second", "", True, (500, None, None), own("folder", "per_second")),
    Goal("compiling a target on two cores", " s", False, (None, 10, None), slowest_compile),
]
