"""Usage: seeds.py TARGET. Fills the current folder with a fuzzer's first inputs."""

import json
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import small_models
import test_conformance
import test_operators
from harness import ROOT
from plan_bytes import as_varints

LARGEST_MODEL = 8192
SAMPLE_BYTES = 64  # a Sample opens with its picture's offset, width, height and stride
# Packed: SPIR-V's magic number, then a token of each kind.
TINY_KERNEL = list(as_varints([0x07230203 << 2, 0, 1, 2, 3]))


def keep_model(name):
    model = Path("model.onnx")
    if model.stat().st_size <= LARGEST_MODEL:
        model.rename(f"{name}.onnx")
    model.unlink(missing_ok=True)


def onnx_seeds():
    for name, (opset, shape, _, body) in test_operators.CASES.items():
        test_operators.save_case(opset, shape, body)
        keep_model(name)
    for name, case in test_conformance.node_tests().items():
        for form, kept in test_conformance.forms_of(case).items():
            test_conformance.save_form(case, kept)
            keep_model(f"{name}-{form}")
    for arrays in Path().glob("*.npy"):
        arrays.unlink()
    small_models.save_det("det.onnx")
    small_models.save_rec("rec.onnx", 4)
    small_models.save_cls("cls.onnx")


def shrink(plan):
    """Cuts out what only a GPU reads, so that changes land on what the host does."""
    for blob in plan["weights"]:
        del blob["bytes"][16:]
        for part in blob.get("arrangements", []):
            part["offset"] = min(part.get("offset", 0), len(blob["bytes"]))
    del plan["variants"][1:]
    for pipeline in plan["variants"][0]["pipelines"]:
        if "packed" in pipeline:
            pipeline["packed"] = {"passages": [0, len(TINY_KERNEL)], "words": 5}
            plan |= {"code": TINY_KERNEL, "code_slots": 1}
        else:
            del pipeline["spirv"][5:]
    for program in plan["variants"][0]["programs"]:
        del program["steps"][2:-1]
        test = program["self_test"]
        for check in test["checks"]:
            del check["expected"][4:]
        if program["name"] != "network":
            picture, samples = (blob["bytes"] for blob in test["inputs"])
            del picture[24:]
            for at in range(0, len(samples), SAMPLE_BYTES):
                samples[at : at + 16] = struct.pack("<4I", 0, 2, 2, 6)


def save_binary(schema, text, name):
    command = ["flatc", "--binary", "--force-defaults", "-o", text.parent, schema, text]
    subprocess.run(command, check=True)
    body = text.with_suffix(".ocrplan").read_bytes()
    Path(name).write_bytes(body + bytes(8))  # up to a whole word


def plan_seeds():
    schema = ROOT / "schemas/plan.fbs"
    for file in ROOT.glob("tests/plans/*/*.ocrplan"):
        with tempfile.TemporaryDirectory() as folder:
            command = ["flatc", "--json", "--strict-json", "-o", folder, schema, "--", file]
            subprocess.run(command, check=True)
            text = Path(folder, f"{file.stem}.json")
            plan = json.loads(re.sub(r"(?<=[ -])inf\b", "Infinity", text.read_text()))
            if plan["variants"][-1]["target"] == "cpu":
                # Its steps and weights are checked against each other, so none can be cut.
                text.write_text(json.dumps(plan | {"variants": plan["variants"][-1:], "code": []}))
                save_binary(schema, text, f"cpu-{file.name}")
            shrink(plan)
            text.write_text(json.dumps(plan))
            save_binary(schema, text, f"{file.parent.name}-{file.name}")


def target_seeds():
    for pattern in [
        "compiler/targets/records/*",
        "tests/kernels/*.json",
        "tests/tools/data/*.json",
    ]:
        for file in ROOT.glob(pattern):
            Path(file.name).write_bytes(file.read_bytes())
    device = {
        **{"name": "Mali-G720", "vendor_id": 0x13B5, "software": False, "vulkan_minor": 3},
        **{"subgroup_size": 16, "min_subgroup_size": 16, "max_subgroup_size": 32},
        **{"max_workgroup_invocations": 512, "max_shared_bytes": 32768, "float16": True},
        **{"max_storage_buffers": 64, "max_storage_range": 2**30, "max_texel_elements": 2**27},
        **{"matrix_shapes": [[16, 16, 16]], "half_accumulator_shapes": [[16, 16, 16]]},
    }
    Path("device.json").write_text(json.dumps({"format": 1, "device": device}))


# The others take any bytes, and need no seeds.
SEEDS = {"onnx": onnx_seeds, "plan": plan_seeds, "target": target_seeds}
if sys.argv[1] in SEEDS:
    SEEDS[sys.argv[1]]()
