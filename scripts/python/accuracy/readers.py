"""Runs ocrc and RapidOCR. Each gives a row of JSON for a page, which is saved as it is."""

import json
import os
import re
import subprocess
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from accuracy.measures import Pages

PEER = "rapidocr"

Row = dict[str, Any]


def read_with_ocrc(
    options: Namespace, model: str, inputs: list[Path], flags: Sequence[str]
) -> bytes:
    environment = dict(os.environ)
    if options.models:
        environment["OCRC_MODEL_DIR"] = str(options.models)
    source = ["--model", f"pp-ocrv6-{model}"]
    if options.plan:
        source = ["--plan", options.plan.format(model=model)]
    device = ["--device", options.device] if options.device else []
    command = [options.program, "read", "--quiet", *flags, *source, *device, *inputs]
    done = subprocess.run(command, env=environment, capture_output=True)
    # A page in a script that the model lacks gives 1, and is scored as it was written.
    errors = re.findall(rb"^error: .*", done.stderr, re.MULTILINE)
    if done.returncode != 0 and not (errors and all(b" not read, " in e for e in errors)):
        raise SystemExit(
            done.stderr.decode(errors="replace") or f"error: {options.program} failed."
        )
    return done.stdout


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


def read_with_rapidocr(options: Namespace, model: str, pictures: list[Path]) -> bytes:
    reader = open_rapidocr(options.models, model, options.output)
    rows = []
    for picture in pictures:
        lines = [{"text": text} for text in reader(str(picture)).txts or ()]
        rows.append(json.dumps({"file": picture.name, "lines": lines}) + "\n")
    return "".join(rows).encode()


def save(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(file)


def load_rows(file: Path) -> list[Row]:
    return [json.loads(row) for row in file.read_bytes().splitlines()]


def texts(rows: list[Row]) -> Pages:
    return {
        Path(row["file"]).name: "\n".join(line["text"] for line in row["lines"]) for row in rows
    }
