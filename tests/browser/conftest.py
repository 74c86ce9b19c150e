"""Tests of the npm package as it is published. scripts/test --full runs them."""

import json
import os
import subprocess

import pytest
from browser_site import ROOT, WASM_TOOLS, make_site
from harness import SAMPLE_PAGE
from PIL import Image


@pytest.fixture(scope="session")
def ocrc(tmp_path_factory):
    """Runs the native program, and gives its output."""
    variables = {
        "OCRC_DEVICE": "cpu",
        "OCRC_CACHE_DIR": str(tmp_path_factory.mktemp("cache")),
        "OCRC_MODEL_DIR": os.environ.get("OCRC_TEST_MODELS", str(ROOT / "build/models")),
        "HF_HUB_OFFLINE": "1",
    }

    def run(*arguments, **more):
        command = [ROOT / "build/release/ocrc", *arguments]
        return subprocess.check_output(command, env=os.environ | variables | more, encoding="utf-8")

    return run


@pytest.fixture(scope="session")
def native_page(ocrc):
    """What the runtime writes for a picture, with the arithmetic of wasm-simd."""

    def read(plan, picture, *options):
        options = "--format", "json", "--skip", "document", *options
        page = json.loads(ocrc("read", "--plan", plan, picture, *options, OCRC_CPU_ISA="sse2"))
        return {key: value for key, value in page.items() if key not in ("file", "page")}

    return read


@pytest.fixture(scope="session")
def site(ocrc, tmp_path_factory):
    site = make_site(tmp_path_factory.mktemp("package"))
    ocrc("compile", "latin-mini", "--target", "cpu", "-o", site / "app.ocrplan")
    Image.open(SAMPLE_PAGE).convert("RGB").save(site / "page.png")
    return site


@pytest.fixture(scope="session")
def node(site):
    """Runs Node in a project that has the package installed, and gives its output."""
    project = site.with_name("project")
    (project / "node_modules").mkdir(parents=True)
    (project / "node_modules/ocrc").symlink_to(site / "ocrc")

    def run(*arguments, **variables):
        done = subprocess.run(
            [WASM_TOOLS / "bin/node", *arguments],
            cwd=project,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0 and not done.stderr, done.stdout + done.stderr
        return done.stdout

    run.project = project
    return run
