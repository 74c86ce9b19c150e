"""F1 on FUNSD, SROIE and rendered sets, for ocrc and for RapidOCR's defaults with the same models.

The parts can run on different machines. `ocrc` and `rapidocr` each save what they read, as
OUTPUT/LABEL.MODEL.jsonl, and `score` scores all that is saved there. Only `rapidocr` needs more
than the standard library.
"""

import argparse
import difflib
import itertools
import json
import os
import re
import subprocess
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared/data"
PEER = "rapidocr"
RENDERED = ["chinese", "japanese", "signs"]  # scored by character: they have few spaces

Pages = dict[str, str]  # text by picture file name


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def characters(text: str) -> Counter[str]:
    return Counter("".join(words(text).elements()))


def word_f1(truth: Pages, read: Pages, split: Callable[[str], Counter[str]] = words) -> float:
    """Each page is a multiset of words; the sums are over all pages."""
    pairs = [(split(text), split(read[name])) for name, text in truth.items()]
    right = sum((expected & found).total() for expected, found in pairs)
    return 200 * right / sum(expected.total() + found.total() for expected, found in pairs)


def character_agreement(first: Pages, second: Pages) -> float:
    """The share of characters that line up, in order, on the pages that both have."""
    same = total = 0
    for name in first.keys() & second.keys():
        matcher = difflib.SequenceMatcher(a=first[name], b=second[name], autojunk=False)
        same += sum(block.size for block in matcher.get_matching_blocks())
        total += max(len(first[name]), len(second[name]))
    return 100 * same / total if total else 100.0


def funsd_truth(picture: Path) -> str:
    annotation = picture.parents[1] / "annotations" / f"{picture.stem}.json"
    form = json.loads(annotation.read_bytes())["form"]
    return " ".join(word["text"] for entity in form for word in entity["words"])


def sroie_truth(picture: Path) -> str:
    rows = picture.with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    return " ".join(row.split(",", 8)[8] for row in rows if row)


def labelled_pictures(data: Path, rendered: Path | None = None) -> dict[str, dict[Path, str]]:
    data_sets = {
        "FUNSD": {path: funsd_truth(path) for path in sorted(data.glob("funsd/images/*.png"))},
        "SROIE": {path: sroie_truth(path) for path in sorted(data.glob("sroie/*.jpg"))},
    }
    for path in sorted(rendered.glob("*/*.jpg")) if rendered else []:
        truth = path.with_suffix(".txt").read_text(encoding="utf-8")
        data_sets.setdefault(path.parent.name, {})[path] = truth
    return {name: pictures for name, pictures in data_sets.items() if pictures}


def read_with_ocrc(options: argparse.Namespace, model: str, pictures: list[Path]) -> bytes:
    environment = dict(os.environ)
    if options.models:
        environment["OCRC_MODEL_DIR"] = str(options.models)
    source = ["--model", f"pp-ocrv6-{model}"]
    if options.plan:
        source = ["--plan", options.plan.format(model=model)]
    device = ["--device", options.device] if options.device else []
    command = [options.program, "read", "--format", "json", *source, *device, *pictures]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def open_rapidocr(
    models: Path, model: str, scratch: Path, changes: dict[str, Any] | None = None
) -> Any:
    import yaml
    from rapidocr import RapidOCR

    det, rec = (models / f"PP-OCRv6_{model}_{role}_onnx/inference.onnx" for role in ("det", "rec"))
    settings = yaml.safe_load(rec.with_suffix(".yml").read_bytes())
    dictionary = scratch / f"{model}.dictionary.txt"
    dictionary.write_text("\n".join(settings["PostProcess"]["character_dict"]), encoding="utf-8")
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Det.model_path": str(det),
            "Rec.model_path": str(rec),
            "Rec.rec_keys_path": str(dictionary),
            **(changes or {}),
        }
    )


def read_with_rapidocr(options: argparse.Namespace, model: str, pictures: list[Path]) -> bytes:
    reader = open_rapidocr(options.models, model, options.output)
    rows = []
    for picture in pictures:
        lines = [{"text": text} for text in reader(str(picture)).txts or ()]
        rows.append(json.dumps({"file": picture.name, "lines": lines}) + "\n")
    return "".join(rows).encode()


def load_saved(file: Path) -> Pages:
    pages = map(json.loads, file.read_bytes().splitlines())
    return {
        Path(page["file"]).name: "\n".join(line["text"] for line in page["lines"]) for page in pages
    }


def print_scores(output: Path, data_sets: dict[str, dict[Path, str]]) -> None:
    runs = {}
    for file in output.glob("*.*.jsonl"):
        label, model = file.stem.rsplit(".", 1)
        runs[model, label] = load_saved(file)

    print(f"| model | reader | {' | '.join(data_sets)} |")
    print("|---" * (2 + len(data_sets)) + "|")
    for (model, label), read in sorted(runs.items()):
        cells = []
        for name, pictures in data_sets.items():
            split = characters if name in RENDERED else words
            truth = {path.name: text for path, text in pictures.items() if path.name in read}
            part = f" ({len(truth)} of {len(pictures)})" if len(truth) < len(pictures) else ""
            cells.append(f"{word_f1(truth, read, split):.1f}{part}" if truth else "")
        print(f"| {model} | {label} | {' | '.join(cells)} |")

    own_runs = sorted(run for run in runs if run[1] != PEER)
    for first, second in itertools.combinations(own_runs, 2):
        shared = runs[first].keys() & runs[second].keys()
        if first[0] == second[0] and shared:
            print(
                f"\n{first[0]}: {first[1]} and {second[1]} agree on "
                f"{character_agreement(runs[first], runs[second]):.2f}% of the characters "
                f"of {len(shared)} pages"
            )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", default="all", choices=["all", "ocrc", PEER, "score"])
    add("--data", type=Path, default=DATA, help="holds funsd/ and sroie/")
    add("--rendered", type=Path, help="holds the sets of rendered_sets.py")
    add("--output", type=Path, default=ROOT / "build/accuracy", help="holds the saved outputs")
    add("--model", action="append", choices=["tiny", "small", "medium"], help="[tiny and small]")
    add("--models", type=Path, default=os.environ.get("OCRC_MODEL_DIR"), help="as OCRC_MODEL_DIR")
    add("--every", type=int, default=1, metavar="N", help="read only every Nth picture")
    add("--program", default=ROOT / "build/release/ocrc", help="the ocrc program")
    add("--plan", help="read with this plan file, in whose name {model} is filled in")
    add("--device", help="as for ocrc read")
    add("--label", default="ocrc", help="names this run of ocrc, such as gpu or lavapipe")
    options = parser.parse_args()
    if options.part in ("all", PEER) and not options.models:
        parser.error("RapidOCR needs the model files: give --models DIR")
    return options


def main() -> None:
    options = parse_options()
    data_sets = labelled_pictures(options.data, options.rendered)
    if not data_sets:
        print(f"Skipped: {options.data} holds neither funsd/ nor sroie/. Give --data DIR.")
        return

    pictures = [path for data_set in data_sets.values() for path in data_set][:: options.every]
    readers = [("ocrc", options.label, read_with_ocrc), (PEER, PEER, read_with_rapidocr)]
    options.output.mkdir(parents=True, exist_ok=True)
    for part, label, read in readers:
        if options.part in ("all", part):
            for model in options.model or ["tiny", "small"]:
                partial = options.output / f"{label}.{model}.partial"
                partial.write_bytes(read(options, model, pictures))
                partial.replace(partial.with_suffix(".jsonl"))
    if options.part in ("all", "score"):
        print_scores(options.output, data_sets)


if __name__ == "__main__":
    main()
