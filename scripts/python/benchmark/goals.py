"""The project's speed goals, and the figure by which each is judged."""

from collections.abc import Callable
from dataclasses import dataclass

from benchmark.figures import Figures, network_times
from benchmark.markdown import number
from benchmark.program import HOST, REGISTER_TILES

# With the goals for tiny and small, in pages a second.
SCAN_KINDS = {
    "colour JPEGs": (600, 350),
    "grey PNGs": (400, 350),
    "1-bit TIFFs": (600, 350),
    "PDFs of colour scans": (500, 300),
    "PDFs of 1-bit scans": (500, 300),
}
# The percentage of the first kind's rate that each of these outputs should keep.
OTHER_FORMATS = {"pdf": 90, "markdown": 85}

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


def against_cuda(figures: Figures, size: str) -> float | None:
    comparison = figures.against("cuda", size)
    return comparison.speed_up if comparison else None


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


def share_of_rate(output_format: str) -> Figure:
    def figure(figures: Figures, size: str) -> float | None:
        names = output_format, next(iter(SCAN_KINDS))
        rate, whole = (figures.own(size, f"scans/{name}").get("per_second") for name in names)
        return 100 * rate / whole if rate and whole else None

    return figure


SCAN_GOALS = [
    *(
        Goal(f"{kind}, pages a second", "", True, limits, own(f"scans/{kind}", "per_second"))
        for kind, limits in SCAN_KINDS.items()
    ),
    *(
        Goal(f"the JPEGs' rate with `--format {name}`", "%", True, (x, x), share_of_rate(name))
        for name, x in OTHER_FORMATS.items()
    ),
    Goal("one JPEG's page, from pixels", " ms", False, (2.5, 4.5), own("scans/page", "ms")),
]

GOALS = [
    Goal("networks, against CUDA", "x", True, (2, 1.5, 1), against_cuda),
    Goal("networks, against the best Vulkan peer", "x", True, (10, 8, 4), against_vulkan),
    Goal("register tiles, against that peer", "x", True, (3, 3, 3), register_tiles_against_vulkan),
    Goal("page, median", " ms", False, (1.5, 3, 8), own("pages", "ms")),
    Goal("pages a second, in flight", "", True, (1400, 500, 170), own("pages", "per_second")),
    Goal("peak GPU memory", " MiB", False, (75, 130, 330), peak_memory),
    Goal("start to first text, warm cache", " ms", False, (60, 60, None), own("warm start", "ms")),
    Goal("the same with no cache", " ms", False, (2000, 2000, None), own("cold start", "ms")),
    Goal("`read DIR`, files a second", "", True, (500, None, None), own("folder", "per_second")),
    Goal("compiling a target on two cores", " s", False, (None, 10, None), slowest_compile),
]
