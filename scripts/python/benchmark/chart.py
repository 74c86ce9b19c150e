"""Draws ocrc's times beside its peers', as SVG."""

from html import escape

from benchmark.figures import PEER_NAMES, VULKAN_PEERS, Figures
from benchmark.markdown import number
from benchmark.workspace import BATCH, SIZES

PANELS = {
    "Networks, data on the GPU": ("cuda",),
    f"The same, for each of {BATCH} pages at once": ("batched_cuda",),
    "Networks on Vulkan, host to host": VULKAN_PEERS,
    "A page, against all CPU cores": ("rapidocr",),
}
WIDTH, ROW, BAR_LEFT, BAR_WIDTH = 780, 20, 310, 370
OWN_COLOUR, PEER_COLOUR = "#1f6fd0", "#a6adb5"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 14:.0f}" {style}>{escape(words)}</text>'


def bars_of(figures: Figures, peers: tuple[str, ...], size: str) -> dict[str, float]:
    found = [comparison for peer in peers if (comparison := figures.against(peer, size))]
    if not found:
        return {}
    return {"ocrc": sum(found[0].own_ms)} | {PEER_NAMES[x.peer]: sum(x.peer_ms) for x in found}


def draw_chart(figures: Figures) -> str:
    shapes = [text(12, 6, "Shorter is better. Each group of bars has its own linear scale.")]
    y = 6 + ROW
    for title, peers in PANELS.items():
        groups = {size: bars for size in SIZES if (bars := bars_of(figures, peers, size))}
        if groups:
            shapes.append(text(12, y + 8, title, 'font-weight="bold"'))
            y += ROW + 12
        for size, bars in groups.items():
            shapes.append(text(12, y, figures.title(size)))
            for name, ms in bars.items():
                length = max(1, BAR_WIDTH * ms / max(bars.values()))
                colour = OWN_COLOUR if name == "ocrc" else PEER_COLOUR
                shapes += [
                    text(BAR_LEFT - 8, y, name, 'text-anchor="end"'),
                    f'<rect x="{BAR_LEFT}" y="{y + 2}" width="{length:.1f}" height="{ROW - 4}" '
                    f'fill="{colour}"/>',
                    text(BAR_LEFT + length + 6, y, f"{number(ms)} ms"),
                ]
                y += ROW
            y += 8
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 4}" '
        'font-family="sans-serif" font-size="13" fill="#1c2128">'
    )
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([opening, background, *shapes, "</svg>\n"])
