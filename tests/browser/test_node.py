"""The package in Node, beside the native build; and its size, types and notices."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from accuracy.measures import character_agreement
from browser_site import MOST_MODULE_BYTES, ROOT, module_bytes
from harness import SAMPLE_PAGE, SAMPLE_TEXT, text_of
from PIL import Image, ImageOps
from small_models import save_relu

FORMS = ROOT.parent / "shared/data/funsd/images"

# It never closes its reader, and must end all the same.
READ = """
import { readFileSync } from "node:fs";
import { Reader } from "ocrc";
const { plan, opening, pictures, options } = JSON.parse(process.env.JOB);
const reader = await Reader.open(plan, opening);
for (const { file, ...size } of pictures) {
  console.log(JSON.stringify(await reader.read({ ...size, data: readFileSync(file) }, options)));
}
"""


@pytest.fixture
def read(node, tmp_path):
    def pages(plan, files, options, **opening):
        pictures = []
        for picture in map(Image.open, files):
            raw = tmp_path / f"{len(pictures)}.raw"
            raw.write_bytes(picture.tobytes())
            pictures.append({"file": str(raw), "width": picture.width, "height": picture.height})
        job = {"plan": str(plan), "opening": opening, "pictures": pictures, "options": options}
        rows = node("--input-type=module", "--eval", READ, JOB=json.dumps(job))
        return [json.loads(row) for row in rows.split("\n") if row]

    return pages


def within_rounding(wanted, key=None):
    """The C libraries differ in the last bits of such functions as exp and atan2."""
    if isinstance(wanted, dict):
        return {name: within_rounding(value, name) for name, value in wanted.items()}
    if isinstance(wanted, list):
        return [within_rounding(value, key) for value in wanted]
    if isinstance(wanted, float):
        return pytest.approx(wanted, abs=1e-3 if key == "score" else 0.11)
    return wanted


def test_the_interface(node, site, ocrc):
    project = node.project
    picture = Image.open(SAMPLE_PAGE).convert("L")
    (project / "page.grey").write_bytes(picture.tobytes())
    shutil.copy(site / "app.ocrplan", project)
    ocrc("compile", save_relu(project / "relu.onnx"), "-t", "cpu", "-o", project / "relu.ocrplan")
    gpu_only = "--target", "portable", "--no-fallback", "-o", project / "gpu.ocrplan"
    ocrc("compile", "latin-mini", *gpu_only)
    shutil.copy(Path(__file__).with_name("reader.test.js"), project / "reader.test.mjs")
    report = node("reader.test.mjs", PAGE_WIDTH=picture.width, PAGE_TEXT=SAMPLE_TEXT)
    assert "fail 0" in report and "pass 0" not in report


@pytest.mark.parametrize(
    "options, flags",
    [
        ({}, ""),
        ({"words": True}, "--words"),
        ({"characters": True}, "--characters"),
        ({"detectOnly": True, "unclipRatio": 0}, "--detect-only --unclip-ratio 0"),
        ({"recognizeOnly": True}, "--recognize-only"),
        ({"allow": "0123456789é", "lineThreshold": 0}, "--allow 0123456789é --line-threshold 0"),
        ({"deny": "e", "squeeze": 1.5}, "--deny e --squeeze 1.5"),
        ({"pixelThreshold": 0.9, "boxThreshold": 0.1}, "--pixel-threshold 0.9 --box-threshold 0.1"),
        ({"order": "vertical-rtl", "noTurning": True}, "--order vertical-rtl --no-turning"),
        ({"skip": ["order", "ink"]}, "--skip order,ink"),
        (
            {"regions": [{"left": 5, "top": top, "width": 300, "height": 60} for top in (60, 0)]},
            "--region 5,60,300,60 --region 5,0,300,60",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_options_give_the_native_json(read, native_page, site, options, flags):
    plan, picture = site / "app.ocrplan", site / "page.png"
    wanted = native_page(plan, picture, *flags.split())
    assert (wanted == native_page(plan, picture)) == (not options)
    assert read(plan, [picture], options, instructionSet="wasm-simd") == [within_rounding(wanted)]


@pytest.mark.parametrize("ink", ["black", "white"])
def test_text_on_nothing_gets_a_background(read, site, tmp_path, ink):
    alpha = ImageOps.invert(Image.open(SAMPLE_PAGE).convert("L"))
    picture = Image.new("RGB", alpha.size, ink)
    picture.putalpha(alpha)
    picture.save(tmp_path / "clear.png")
    assert text_of(*read(site / "app.ocrplan", [tmp_path / "clear.png"], {})) == SAMPLE_TEXT


@pytest.mark.parametrize("instruction_set", [None, "wasm-relaxed", "wasm-simd"])
def test_forms_agree_with_the_native_build(read, ocrc, tmp_path, instruction_set):
    """With PP-OCRv6 tiny, which has products of every type."""
    if not FORMS.is_dir():
        pytest.skip(f"{FORMS} is absent")
    plan, forms = tmp_path / "tiny.ocrplan", sorted(FORMS.iterdir())[::5]
    ocrc("compile", "pp-ocrv6-tiny", "--target", "cpu", "-o", plan)
    twin = "sse2" if instruction_set == "wasm-simd" else "avx2"
    rows = ocrc("read", "--plan", plan, *forms, "--format", "json", OCRC_CPU_ISA=twin)
    wanted = [text_of(json.loads(row)) for row in rows.split("\n") if row]
    opening = {"instructionSet": instruction_set} if instruction_set else {}
    found = list(map(text_of, read(plan, forms, {}, **opening)))
    assert len(found) == len(wanted) and all(wanted)
    assert character_agreement(dict(enumerate(wanted)), dict(enumerate(found))) >= 99.5


def test_each_module_is_small(site):
    sizes = module_bytes(site)
    assert sizes.keys() == {"relaxed", "simd"}
    assert max(sizes.values()) < MOST_MODULE_BYTES


def test_the_package_has_its_notices(site):
    notices = (site / "ocrc/THIRD-PARTY-NOTICES.txt").read_text()
    assert all(f"\n{name}" in notices for name in ("emscripten", "flatbuffers", "libhwy", "musl"))
    assert (site / "ocrc/LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_typescript_takes_right_calls_and_refuses_wrong_ones(node):
    program = node.project / "program.mts"
    program.write_text("""
import { OcrcError, type Page, Reader } from "ocrc";
const reader = await Reader.open("app.ocrplan", { threads: 2 });
const page: Page = await reader.read(document.createElement("canvas"), { order: "rows" });
const x: number | undefined = page.lines[0].words?.[0].box[3][0];
const isBad = (error: OcrcError): boolean => error.status === "BAD_PLAN";
// @ts-expect-error
await reader.read(new ImageData(1, 1), { order: "columns" });
// @ts-expect-error
await reader.read("page.png");
// @ts-expect-error
page.lines[0].txet;
""")
    options = "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"
    subprocess.run([ROOT / "scripts/tsc", *options, program], check=True)
