"""Compiles ONNX models to a plan file."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Literal

from ocrc import _native
from ocrc._engine import DeviceChoice, device_index, language_list
from ocrc._images import Path


def compile(
    model: Path | None = None,
    *,
    output: Path = "model.ocrplan",
    det: Path | None = None,
    rec: Path | None = None,
    cls: Path | None = None,
    no_cls: bool = False,
    lang: Path | Sequence[Path] = (),
    no_scripts: bool = False,
    dictionary: Path | None = None,
    target: Path | Sequence[Path] = "host",
    device: DeviceChoice = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    precision: Literal["fp16", "fp32"] = "fp16",
    calibrate: Path | None = None,
    tuning: Path | Sequence[Path] = (),
    fallback: bool = True,
    max_size: int | None = None,
    max_memory: int | None = None,
    page_size: tuple[int, int] | None = None,
    report: Path | None = None,
    **settings: str | float | Sequence[float],
) -> pathlib.Path:
    """Does what `ocrc compile` does, and returns the plan's path.

    `model` is a model's name or one ONNX file. An OCR set of your own is `det` and `rec`.
    `settings` are those of an OCR set, such as `box_threshold=0.5` or `det_mean=(0.5, 0.5, 0.5)`.
    The budgets are in bytes.
    """
    if any([det, rec, cls, dictionary]) and (model or not (det and rec)):
        raise ValueError("give either a model, or both det and rec.")
    if cls and no_cls:
        raise ValueError("give either cls or no_cls.")
    if precision not in _native.Precision.__members__:
        raise ValueError(f"precision cannot be {precision!r}. Give 'fp16' or 'fp32'.")
    if not all(1 <= side <= _native.MAX_SIDE for side in page_size or ()):
        raise ValueError(f"page_size cannot be {page_size}. Give 1 to {_native.MAX_SIDE} pixels.")
    targets = target.split(",") if isinstance(target, str) else several(target)
    if not targets:
        raise ValueError("give at least one target.")

    arguments = _native.CompileArguments()
    arguments.output = output
    arguments.tunings = several(tuning)
    arguments.no_fallback = not fallback
    arguments.report = report or ""
    arguments.budgets.max_size, arguments.budgets.max_memory = max_size, max_memory
    if page_size is not None:
        arguments.budgets.page.width, arguments.budgets.page.height = page_size
    source = arguments.model
    source.model = os.fspath(model or "")
    source.files.det, source.files.rec = det or "", rec or ""
    source.files.cls, source.files.dictionary = cls or "", dictionary or ""
    source.without_cls = no_cls
    source.languages, source.without_scripts = language_list(lang), no_scripts
    source.targets = targets
    source.device = device_index(device)
    source.shapes = [
        f"{name}={','.join(map(str, sizes))}" for name, sizes in (shapes or {}).items()
    ]
    source.precision = _native.Precision[precision]
    for name, value in settings.items():
        source.files.set(name, str(value))
    source.calibration = calibrate or ""
    _native.compile(arguments)
    return pathlib.Path(output)


def several(given: Path | Sequence[Path]) -> list[str]:
    return [os.fspath(one) for one in ([given] if isinstance(given, str | os.PathLike) else given)]
