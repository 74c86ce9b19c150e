"""The CPU back end through the program: its threads, its place as a fallback, and its weights."""

import pytest
from device_lists import NO_DEVICE
from harness import SAMPLE_PAGE, SAMPLE_TEXT


@pytest.fixture(scope="module")
def cpu_plan(compiled):
    return compiled("pp-ocrv6-tiny", "--target", "cpu")


@pytest.fixture(scope="module")
def phone_plan(compiled):
    return compiled("latin-mini", "--target", "mali-g720")


def test_the_cpu_is_listed_last(ocrc):
    *vulkan, cpu = ocrc.devices()
    assert cpu["cpu"] and vulkan and not any(device.get("cpu") for device in vulkan)


def test_any_number_of_threads_gives_the_same_boxes_and_scores(ocrc, cpu_plan):
    def lines(threads):
        options = ["--plan", cpu_plan, "--device", "cpu", "--cpu-threads", threads]
        return [page["lines"] for page in ocrc.pages(*options, *[SAMPLE_PAGE] * 3)]

    alone = lines("1")
    assert [line["text"] for line in alone[0]] == SAMPLE_TEXT.splitlines()
    assert alone == [alone[0]] * 3 == lines("2") == lines("7")


def test_a_phone_s_plan_reads_where_its_driver_is_missing(ocrc, phone_plan):
    text = ocrc("read", "--plan", phone_plan, SAMPLE_PAGE, **NO_DEVICE).stdout
    assert text.splitlines()[0] == SAMPLE_TEXT.splitlines()[0]


@pytest.mark.parametrize(("options", "default"), [(["--device", "cpu"], ""), ([], "cpu")])
def test_asking_for_the_cpu_loads_no_vulkan(ocrc, phone_plan, options, default):
    for source in (["--plan", phone_plan], ["--model", "latin-mini"]):
        done = ocrc("read", *source, *options, SAMPLE_PAGE, OCRC_DEVICE=default, LD_DEBUG="files")
        assert "libc.so" in done.stderr and "libvulkan" not in done.stderr


def test_the_fallbacks_add_no_copy_of_the_weights(ocrc, compiled):
    alone = compiled("pp-ocrv6-tiny", "--target", "mali-g720", "--no-fallback")
    whole = compiled("pp-ocrv6-tiny", "--target", "mali-g720")
    phone, _, _ = ocrc.json("inspect", whole)["variants"]
    assert whole.stat().st_size - alone.stat().st_size < phone["weight_bytes"] / 4


def test_a_wrong_default_device_is_refused_for_any_plan(ocrc, compiled, cpu_plan):
    assert "names no device" in ocrc.error("read", "--plan", cpu_plan, SAMPLE_PAGE, OCRC_DEVICE=99)
    gpu_plan = compiled("latin-mini", "--target", "portable", "--no-fallback")
    cpu = len(ocrc.devices()) - 1
    ocrc.error("read", "--plan", gpu_plan, SAMPLE_PAGE, OCRC_DEVICE=cpu)


def test_inspect_names_the_cpu_s_types(ocrc, cpu_plan):
    assert "variant cpu: FP32 with BF16 or int8 products, " in ocrc("inspect", cpu_plan).stdout


def test_an_unknown_instruction_set_is_refused(ocrc, cpu_plan):
    read = ["read", "--plan", cpu_plan, "--device", "cpu", SAMPLE_PAGE]
    assert "OCRC_CPU_ISA" in ocrc.error(*read, OCRC_CPU_ISA="mmx")
