"""Reads every file below a folder on a Ray cluster, and writes a Parquet row for each page.

There is one reader on each GPU. A file or page that cannot be read gets a row with its error.
"""

import argparse
import json
import math
import os
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.fs
import pyarrow.json
import ray

import ocrc

LINE = pa.struct(
    {
        "text": pa.string(),
        "score": pa.float32(),
        "box": pa.list_(pa.list_(pa.float32())),
        "block": pa.int32(),
        "row": pa.int32(),
        "vertical": pa.bool_(),
        "origin": pa.string(),
    }
)
ROW = pa.schema(
    {
        "file": pa.string(),
        "page": pa.int32(),
        "width": pa.int32(),
        "height": pa.int32(),
        "turn": pa.int32(),
        "lines": pa.list_(LINE),
        "error": pa.string(),
    }
)
FETCHED = pa.schema({"file": pa.string(), "content": pa.large_binary(), "error": pa.string()})


def list_files(system: pyarrow.fs.FileSystem, folder: str) -> list[str]:
    found = system.get_file_info(pyarrow.fs.FileSelector(folder, recursive=True))
    paths = (PurePosixPath(one.path) for one in found if one.is_file)
    return sorted(
        str(path)
        for path in paths
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def fetch(batch: pa.Table, system: pyarrow.fs.FileSystem) -> pa.Table:
    """Runs as a stage of its own, so that no GPU waits for storage."""

    def row(path: str) -> dict[str, Any]:
        try:
            with system.open_input_file(path) as file:
                return {"file": path, "content": file.read()}
        except OSError as error:
            return {"file": path, "error": str(error)}

    return pa.Table.from_pylist([row(path) for path in batch["item"].to_pylist()], FETCHED)


def own_device() -> int | None:
    """Ray names its GPUs through CUDA_VISIBLE_DEVICES, which Vulkan does not follow."""
    gpus = [device.number for device in ocrc.devices() if device.type == "discrete"]
    given = ray.get_gpu_ids()
    return gpus[int(given[0]) % len(gpus)] if gpus and given else None


def as_table(pages: list[ocrc.Page], failures: list[dict[str, Any]]) -> pa.Table:
    # Through JSON, since both ends of that are C++: no line becomes a Python object.
    rows = "\n".join([*map(ocrc.Page.to_json, pages), *map(json.dumps, failures)]).encode()
    table = pyarrow.json.read_json(
        pa.BufferReader(rows),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(rows) + 1),
        pyarrow.json.ParseOptions(explicit_schema=ROW, unexpected_field_behavior="ignore"),
    )
    texts = [page.text for page in pages] + [None] * len(failures)
    return table.add_column(2, "text", pa.array(texts, pa.string()))


class ReadFiles:
    def __init__(self, model: str | None, plan: str | None) -> None:
        self.open = partial(ocrc.Reader, model, plan=plan, device=own_device())
        self.reader = self.open()

    def __call__(self, batch: pa.Table) -> pa.Table:
        try:
            return self.read(batch.to_pylist())
        except ocrc.DeviceLostError:
            self.reader.close()
            self.reader = self.open()
            return self.read(batch.to_pylist())

    def read(self, rows: list[dict[str, Any]]) -> pa.Table:
        fetched = [row for row in rows if row["error"] is None]
        errors: list[ocrc.PictureError] = []
        contents = [row["content"] for row in fetched]
        pages = list(self.reader.read_many(contents, on_error=errors.append))
        for page in pages:
            page.file = fetched[page.index]["file"]
        failures = [{"file": row["file"], "error": row["error"]} for row in rows if row["error"]]
        failures += [
            {"file": fetched[error.index]["file"], "page": error.number, "error": str(error)}
            for error in errors
        ]
        return as_table(pages, failures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "input", help="a folder that every node sees, or a URI such as s3://b/scans"
    )
    parser.add_argument("output", help="likewise; it must be new")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--model", help="a model's name")
    source.add_argument("--plan", help="a plan from `ocrc compile`, at this path on every node")
    parser.add_argument("--address", default="auto", help="of the cluster [the one running here]")
    parser.add_argument("--batch", type=int, default=64, help="files that a reader takes at once")
    arguments = parser.parse_args()

    def located(place: str) -> tuple[pyarrow.fs.FileSystem, str]:
        if "://" not in place:
            return pyarrow.fs.LocalFileSystem(), os.path.realpath(place)
        system, path = pyarrow.fs.FileSystem.from_uri(place)
        return system, path

    system, folder = located(arguments.input)
    output_system, output = located(arguments.output)
    if output_system.get_file_info(output).type != pyarrow.fs.FileType.NotFound:
        parser.error(f"{arguments.output} exists, and new rows would mix with what it holds")
    is_folder = system.get_file_info(folder).type == pyarrow.fs.FileType.Directory
    if not (files := list_files(system, folder) if is_folder else []):
        parser.error(f"{arguments.input} is not a folder that holds files")

    ray.init(arguments.address)
    if not (gpus := int(ray.cluster_resources().get("GPU", 0))):
        parser.error("the cluster has no GPU; for one that Ray misses, use `ray start --num-gpus`")
    (
        ray.data.from_items(files, override_num_blocks=math.ceil(len(files) / arguments.batch))
        .map_batches(fetch, fn_args=[system], batch_format="pyarrow", batch_size=None)
        .map_batches(
            ReadFiles,
            fn_constructor_args=[
                arguments.model,
                arguments.plan and os.path.realpath(arguments.plan),
            ],
            batch_format="pyarrow",
            batch_size=arguments.batch,
            num_gpus=1,
            num_cpus=0,  # or on a small cluster, readers would leave no core for the other stages
            compute=ray.data.ActorPoolStrategy(size=gpus),
        )
        .write_parquet(output, filesystem=output_system)
    )


if __name__ == "__main__":
    main()
