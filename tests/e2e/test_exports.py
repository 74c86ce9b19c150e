"""Whole networks as PyTorch's two exporters write them. They need torchvision, timm, transformers
and onnxscript, as in scripts/requirements/benchmark.txt."""

import importlib.util
from pathlib import Path

import pytest
from benchmark.agreement import largest_error
from benchmark.networks_part import VISION_NETWORKS

pytestmark = pytest.mark.full


@pytest.mark.parametrize("dynamo", [False, True], ids=["legacy", "dynamo"])
@pytest.mark.parametrize("name", [*VISION_NETWORKS, "vit_torchvision", "vit_transformers"])
def test_an_export_agrees_with_onnx_runtime(ocrc, name, dynamo):
    for package in ("torchvision", "timm", "transformers", "onnxscript"):
        if not importlib.util.find_spec(package):
            pytest.skip(f"{package} is not installed")
    from benchmark.vision_models import export

    export(name, Path("model.onnx"), dynamo=dynamo, open_batch=True)
    ocrc("compile", "model.onnx", "--target", "portable", "--no-fallback")
    assert largest_error(ocrc, Path("model.onnx"), Path("model.ocrplan")) < 1e-4
