"""A4 scans at 300 dpi, saved as scanners save them."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image

from benchmark.goals import SCAN_KINDS
from benchmark.processes import Failure
from benchmark.workspace import Workspace

DPI = 300
SIZE = 2480, 3508

Pages = list[Image.Image]


def in_one_bit(page: Image.Image) -> Image.Image:
    return page.convert("L").convert("1", dither=Image.Dither.NONE)


def save_each(suffix: str, pages: Pages, folder: Path, **options: str | int) -> list[Path]:
    files = [folder / f"{index}{suffix}" for index in range(len(pages))]
    for page, file in zip(pages, files, strict=True):
        page.save(file, None, dpi=(DPI, DPI), **options)
    return files


def save_as_pdf(pages: Pages, folder: Path) -> list[Path]:
    """Pillow stores colour as JPEG, and one bit as a fax."""
    file = folder / "all.pdf"
    pages[0].save(file, save_all=True, append_images=pages[1:], resolution=DPI)
    return [file]


def make_scans(workspace: Workspace) -> tuple[dict[str, list[Path]], int]:
    """The files of each kind, and how many pages those hold."""
    sources = sorted(workspace.pages.glob("*.jpg"))
    if not sources:
        raise Failure(f"{workspace.pages} holds no JPEG files.")
    colour = [Image.open(file).convert("RGB").resize(SIZE) for file in sources]
    bits = [in_one_bit(page) for page in colour]
    savers: list[Callable[[Path], list[Path]]] = [
        partial(save_each, ".jpg", colour, quality=75),
        partial(save_each, ".png", [page.convert("L") for page in colour]),
        partial(save_each, ".tif", bits, compression="group4"),
        partial(save_as_pdf, [page.copy() for page in colour]),
        partial(save_as_pdf, [page.copy() for page in bits]),
    ]
    with ThreadPoolExecutor(len(savers)) as pool:
        saving = [
            pool.submit(save, workspace.folder("scans", str(index)))
            for index, save in enumerate(savers)
        ]
    files = {kind: job.result() for kind, job in zip(SCAN_KINDS, saving, strict=True)}
    return files, len(sources)
