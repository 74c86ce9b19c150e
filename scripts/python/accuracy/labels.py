"""The pictures of each data set, with the text that its labels give them."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
DATA = ROOT.parent / "shared/data"

Labelled = dict[str, dict[Path, str]]  # text by picture, by data set


def funsd_truth(picture: Path) -> str:
    annotation = picture.parents[1] / "annotations" / f"{picture.stem}.json"
    form = json.loads(annotation.read_bytes())["form"]
    return " ".join(word["text"] for entity in form for word in entity["words"])


def icdar_pictures(folder: Path) -> dict[Path, str]:
    """A row of NAME.csv is four corners and a text. Illegible text is ###, which is no word."""

    def truth(picture: Path) -> str:
        rows = picture.with_suffix(".csv").read_text(encoding="utf-8").splitlines()
        return " ".join(row.split(",", 8)[8] for row in rows if row)

    return {picture: truth(picture) for picture in sorted(folder.glob("*.jpg"))}


def labelled_pictures(data: Path) -> Labelled:
    data_sets = {
        "FUNSD": {path: funsd_truth(path) for path in sorted(data.glob("funsd/images/*.png"))},
        "SROIE": icdar_pictures(data / "sroie"),
    }
    return {name: pictures for name, pictures in data_sets.items() if pictures}


def rendered_pictures(folder: Path | None) -> Labelled:
    data_sets: Labelled = {}
    for path in sorted(folder.glob("*/*.jpg")) if folder else []:
        truth = path.with_suffix(".txt").read_text(encoding="utf-8")
        data_sets.setdefault(path.parent.name, {})[path] = truth
    return data_sets
