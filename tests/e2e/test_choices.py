"""Integers, indices, sorting, branches and loops at run time, against ONNX Runtime."""

import numpy as np
import pytest
from beside_onnx_runtime import BUILDS, check, compile_for, run_arguments
from graph_maker import GraphMaker
from onnx import TensorProto

each_build = pytest.mark.parametrize("build", BUILDS)
each_back_end = pytest.mark.parametrize("build", ["gpu", "cpu"])


def apart(g, *shape):
    """Values that no rounding brings together."""
    count = np.prod(shape)
    return np.float32(g.random.permutation(count).reshape(shape) / count)


@each_back_end
def test_integers_stay_exact_beside_fp16(ocrc, build):
    g = GraphMaker()
    a, b = g.input("batch", 5, 9, dtype=np.int64), g.input("batch", 5, 9, dtype=np.int64)
    small = g.Cast(a, to=TensorProto.UINT8)
    outputs = [g.Div(a, b), g.Mod(a, b), g.Where(g.Less(a, b), a, b), g.Add(small, small)]
    outputs += [g.CumSum(b, 2), g.ArgMin(a, axis=1, keepdims=0), g.GreaterOrEqual(a, b)]
    arrays = [g.random.integers(-(10**6), 10**6, (2, 5, 9)), g.random.integers(1, 3000, (2, 5, 9))]
    arrays[0][0] = arrays[1][0] * g.random.integers(-300, 300, (5, 9))
    check(ocrc, build, g.save(*outputs), arrays)


@each_build
def test_bytes_go_in_and_classes_come_out(ocrc, build):
    g = GraphMaker()
    x = g.Cast(g.input("batch", "height", "width", 3, dtype=np.uint8), to=TensorProto.FLOAT)
    x = g.Transpose(x, perm=[0, 3, 1, 2])
    model = g.save(g.conv(g.Div(x, 255.0), 3, 8, 3, 2), g.ArgMax(x, axis=1), g.GlobalMaxPool(x))
    check(ocrc, build, model, [g.random.integers(0, 256, (2, 6, 10, 3), np.uint8)])


@each_build
def test_resized_bytes_are_whole_numbers(ocrc, build):
    g = GraphMaker()
    x = g.Resize(g.input(1, 3, 5, 6, dtype=np.uint8), "", [1.0, 1, 2, 2], mode="linear")
    model = g.save(x, g.Cast(x, to=TensorProto.FLOAT))
    check(ocrc, build, model, [g.random.integers(0, 256, (1, 3, 5, 6), np.uint8)])


def test_a_cubic_resize_of_bytes_is_refused(ocrc):
    g = GraphMaker()
    x = g.Resize(g.input(1, 3, 5, 6, dtype=np.uint8), "", [1.0, 1, 2, 2], mode="cubic")
    assert "Cast them to floats" in ocrc.error("compile", g.save(x), "-t", "cpu")


def save_embedding(g):
    rows = g.Gather(g.weights(3000, 12), g.input("batch", 7, dtype=np.int64))
    return g.save(g.linear(rows, 12, 4))


@each_build
def test_an_embedding_is_looked_up(ocrc, build):
    g = GraphMaker()
    check(ocrc, build, save_embedding(g), [g.random.integers(-3000, 3000, (3, 7))])


@pytest.mark.parametrize("value", [3000, -3001, 2**40, 0.5])
def test_an_input_that_is_no_index_is_refused(ocrc, value):
    compile_for(ocrc, "cpu", save_embedding(GraphMaker()))
    array = np.full((1, 7), value, np.float32 if value == 0.5 else np.int64)
    assert "whole numbers from -3000 to 2999" in ocrc.error(*run_arguments([array], 1))


def test_an_integer_too_large_to_be_exact_is_not_returned(ocrc):
    g = GraphMaker()
    compile_for(ocrc, "cpu", g.save(g.Mul(x := g.input(1, dtype=np.int32), x)))
    assert "2^24" in ocrc.error(*run_arguments([np.int32([4097])], 1))


@each_build
def test_the_best_queries_are_chosen_and_sampled(ocrc, build):
    """As RT-DETR does."""
    g = GraphMaker()
    scores, points = g.input("batch", 300, 4), g.input("batch", 300, 2)
    best, places = g.TopK(g.ReduceMax(scores, axes=[2], keepdims=0), [20], outputs=2)
    chosen = g.GatherElements(points, g.Tile(g.Unsqueeze(places, [2]), [1, 1, 2]), axis=1)
    sampled = g.GridSample(g.input("batch", 10, 6, 7), g.Unsqueeze(chosen, [1]))
    arrays = [apart(g, 2, 300, 4), g.normal(2, 300, 2), g.normal(2, 10, 6, 7)]
    check(ocrc, build, g.save(best, places, sampled), arrays)


@each_build
def test_suppression_gives_as_many_boxes_as_it_keeps(ocrc, build):
    g = GraphMaker()
    boxes, scores = g.input(1, 700, 4), g.input(1, 3, 700)
    kept = g.NonMaxSuppression(boxes, scores, [30], [0.3], g.input(1), center_point_box=1)
    kept = g.Slice(kept, [0], [70], [0])
    which = g.Gather(kept, 2, axis=1)
    size = g.Shape(which)
    found = g.Reshape(g.Gather(boxes, which, axis=1), g.Concat(size, [2, 2], axis=0), allowzero=1)
    model = g.save(kept, g.Relu(found), g.GatherND(scores, kept), size)
    arrays = [np.float32(g.random.uniform(1, 9, (1, 700, 4))), apart(g, 1, 3, 700)]
    check(ocrc, build, model, *([*arrays, np.float32([least])] for least in (0, 0.99, 2)))


def test_work_along_an_axis_of_unknown_length_is_refused(ocrc):
    g = GraphMaker()
    model = g.save(g.ReduceMax(g.NonZero(g.input(9)), axes=[1]))
    assert "known only at run time" in ocrc.error("compile", model, "-t", "cpu")


def branches(then, otherwise):
    graphs = {}
    for name, make in {"then_branch": then, "else_branch": otherwise}.items():
        inner = GraphMaker(prefix=name)
        graphs[name] = inner.graph(make(inner))
    return graphs


@each_build
def test_a_branch_is_taken_at_run_time(ocrc, build):
    g = GraphMaker()
    x, rate = g.input(2, 6), g.input(dtype=np.int64)
    ways = branches(lambda b: b.linear(x, 6, 6), lambda b: b.Log(x))
    runs = [[g.normal(2, 6), np.int64(16000)], [apart(g, 2, 6) + 1, np.int64(16001)]]
    check(ocrc, build, g.save(g.If(g.Equal(rate, 16000), **ways)), *runs)


@each_back_end
def test_a_branch_for_another_shape_fails_only_the_runs_that_take_it(ocrc, build):
    g = GraphMaker()
    x = g.input(2, 6)
    ways = branches(lambda b: b.Relu(x), lambda b: b.Add(x, np.ones(5)))
    g.save(g.If(g.input(dtype=bool), **ways))
    compile_for(ocrc, build, "model.onnx")
    assert "do not broadcast" in ocrc.error(*run_arguments([g.normal(2, 6), np.False_], 1))
    ocrc(*run_arguments([values := g.normal(2, 6), np.True_], 1))
    np.testing.assert_allclose(np.load("y0.npy"), values.clip(0), atol=1e-2)


def loop_body(*state_shapes):
    body = GraphMaker(prefix="body_", seed=1)
    turn, goes_on = body.input(dtype=np.int64), body.input(dtype=bool)
    return body, turn, goes_on, *(body.input(*shape) for shape in state_shapes)


def step_count(ocrc):
    return len(ocrc.json("inspect", "model.ocrplan")["variants"][0]["programs"][0]["steps"])


@each_build
@pytest.mark.parametrize("steps", [3, 200])
def test_a_loop_scans_a_sequence(ocrc, build, steps):
    """As Keras exports a recurrent layer. Its two states also change places."""
    g = GraphMaker()
    sequence = g.Transpose(g.input("batch", steps, 5), perm=[1, 0, 2])
    body, turn, goes_on, one, other = loop_body(("batch", 9), ("batch", 9))
    fresh = body.Add(body.linear(body.Gather(sequence, turn), 5, 9), body.linear(other, 9, 9))
    fresh = body.Tanh(body.Mul(fresh, 0.5))
    graph = body.graph(*map(body.Identity, [goes_on, fresh, one, fresh]))
    start = g.input("batch", 9)
    model = g.save(*g.Loop(steps, True, start, g.Neg(start), body=graph, outputs=3))
    check(ocrc, build, model, [g.normal(2, steps, 5), g.normal(2, 9)])
    assert step_count(ocrc) < 40


@each_build
def test_a_loop_ends_when_its_values_say_so(ocrc, build):
    """As SLANet's decoder: it writes a row in each pass, and only those rows are returned."""
    g = GraphMaker()
    body, turn, _, total, rows, written = loop_body((3,), (50, 3), ())
    total = body.Add(total, g.input(3))
    place = body.Range(turn, body.Add(turn, 1), 1)
    rows = body.ScatterND(rows, body.Unsqueeze(place, [1]), body.Unsqueeze(total, [0]))
    more = body.And(body.Less(turn, 49), body.Less(body.ReduceMax(total, keepdims=0), 20.0))
    graph = body.graph(more, total, rows, body.Add(written, 1.0), body.Neg(total))
    start = [np.zeros(3), np.zeros((50, 3)), 0.0]
    total, rows, written, scan = g.Loop(2**62, True, *start, body=graph, outputs=4)
    end = g.Unsqueeze(g.Cast(written, to=TensorProto.INT64), [0])
    model = g.save(total, g.Softmax(g.Slice(rows, [0], end, [0])), scan)
    check(ocrc, build, model, *([np.float32([0, -1, step])] for step in (30, 1.5, 0.125)))


def test_a_loop_without_a_bound_is_refused(ocrc):
    g = GraphMaker()
    body, _, _, value = loop_body((1,))
    graph = body.graph(body.Less(value, 9.0), body.Add(value, 1.0))
    model = g.save(g.Loop("", True, g.input(1), body=graph))
    assert "within 4096 passes" in ocrc.error("compile", model, "-t", "cpu")


def test_an_input_that_is_refused_hides_no_other_fault(ocrc):
    g = GraphMaker()
    text = g.input(1, dtype=object)
    ways = branches(lambda b: b.Det(g.input(2, 2)), lambda b: b.Atan(g.input(1)))
    model = g.save(g.If(g.Cast(text, to=TensorProto.BOOL), **ways), g.Tan(g.input(1)))
    message = ocrc.error("compile", model, "-t", "cpu")
    assert all(word in message for word in ('input "x0"', "(Det)", "(Atan)", "(Tan)")), message
