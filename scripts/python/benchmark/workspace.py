"""Where the program, the models, the pictures and a run's scratch files are."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SIZES = ("tiny", "small", "medium")
NETWORKS = ("det", "rec")
BATCH = 8  # pages, for CUDA in one batch and for ocrc in flight
VISION = "vision"  # in place of a size, for the networks of vision_models.py


@dataclass(frozen=True)
class Workspace:
    program: Path
    models: Path
    data: Path
    packages: Path
    work: Path

    @property
    def forms(self) -> Path:
        return self.data / "funsd/images"

    @property
    def pages(self) -> Path:
        """Whole pages of books and papers."""
        return self.data / "pages"

    def uses_stand_in(self, size: str) -> bool:
        return size == "medium" and not (self.models / "PP-OCRv6_medium_det_onnx").exists()

    def model_folder(self, size: str) -> Path:
        """What OCRC_MODEL_DIR must be for this size."""
        return self.work / "stand-in" if self.uses_stand_in(size) else self.models

    def model(self, size: str, network: str) -> Path:
        if size == VISION:
            return self.folder("networks") / f"{network}.onnx"
        return self.model_folder(size) / f"PP-OCRv6_{size}_{network}_onnx/inference.onnx"

    def form_pictures(self) -> list[Path]:
        return sorted(self.forms.glob("*.png"))

    def sampled_forms(self) -> list[Path]:
        """For a peer that is too slow to read them all."""
        return self.form_pictures()[::3]

    def spread_forms(self, count: int) -> list[Path]:
        """At most so many, evenly spaced through the set."""
        forms = self.form_pictures()
        count = min(count, len(forms))
        return [forms[index * len(forms) // count] for index in range(count)]

    def folder(self, *names: str) -> Path:
        folder = self.work.joinpath(*names)
        folder.mkdir(parents=True, exist_ok=True)
        return folder


@contextmanager
def folder_of_copies(files: list[Path], count: int) -> Iterator[Path]:
    """Holds these files over and over, for `ocrc read DIR`."""
    with tempfile.TemporaryDirectory() as name:
        copies = [Path(name, f"{i:04}{files[i % len(files)].suffix}") for i in range(count)]
        for index, copy in enumerate(copies):
            if index < len(files):
                shutil.copyfile(files[index], copy)
            else:
                copy.hardlink_to(copies[index % len(files)])
        yield Path(name)
