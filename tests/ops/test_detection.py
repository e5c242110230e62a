"""Detection ops on more boxes than a sample has, and what Paddle's programs get wrong of them."""

import numpy as np
import pytest
from exports.test_table import check_samples
from op_harness import Sample, arguments, run

import xdsl_pir as pir
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.registry import lookup


def decayed_scores(boxes, scores):
    """Matrix NMS by its definition, for one class."""
    order = np.argsort(-scores)
    low, high = boxes[order, :2], boxes[order, 2:]
    shared = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(2)
    areas = (high - low).prod(1)
    overlaps = np.tril(shared / (areas[:, None] + areas - shared), -1)
    return scores[order] * ((1 - overlaps) / (1 - overlaps.max(1))).min(1)


def test_matrix_nms_across_blocks_and_with_boxes_ruled_out_early():
    rng = np.random.default_rng(0)
    corners, scores = rng.random((1, 300, 2)), rng.random((1, 3, 300))
    boxes = np.concatenate([corners, corners + rng.random((1, 300, 2)) / 4], 2)
    how = {"score_threshold": 0.0, "nms_top_k": -1, "keep_top_k": 200, "background_label": -1}
    expected = np.sort(np.concatenate([decayed_scores(boxes[0], each) for each in scores[0]]))
    np.testing.assert_allclose(run("matrix_nms", boxes, scores, **how)[0][:, 1], expected[:-201:-1])
    op = lookup("matrix_nms")
    assert not check_samples([Sample(op, arguments(op, (boxes, scores), how), None)], "onnx")


@pytest.mark.parametrize("keep_top_k", [-1, 150])
def test_suppression_across_blocks_and_labels(keep_top_k):
    rng = np.random.default_rng(0)
    corners, scores = rng.random((1, 200, 2)), rng.random((1, 3, 200))
    boxes = np.concatenate([corners, corners + rng.random((1, 200, 2)) / 2], 2)
    low, high = boxes[0, :, :2], boxes[0, :, 2:]
    shared = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(2)
    areas, expected = (high - low).prod(1), []
    overlaps = shared / (areas[:, None] + areas - shared)
    for by_box in scores[0]:
        kept = []
        for box in np.argsort(-by_box)[:170]:
            kept += [box] * int((overlaps[box, kept] <= 0.3).all())
        expected += list(by_box[kept])
    how = {"score_threshold": 0.0, "nms_top_k": 170, "nms_threshold": 0.3, "background_label": -1}
    rows = run("multiclass_nms3", boxes, scores, None, keep_top_k=keep_top_k, **how)[0]
    least = sorted(expected)[-keep_top_k] if keep_top_k > 0 else 0
    assert rows[:, 1].tolist() == [score for score in expected if score >= least]


def test_boxes_that_are_not_shared_among_the_images_are_refused():
    with pytest.raises(OpError, match="must share 2 boxes among 1 images"):
        run("roi_pool", np.ones((1, 1, 2, 2)), np.ones((2, 4)), np.array([3]))
    levels = {"min_level": 2, "max_level": 3, "refer_level": 2, "refer_scale": 1}
    with pytest.raises(OpError, match="must add up"):
        run(
            "distribute_fpn_proposals", np.ones((2, 4)), np.array([3]), pixel_offset=False, **levels
        )


FLOAT, FLAG = "tensor<f32>", "tensor<b>"
PLACE = "place:Place(undefined:0)"
COUNT_DECLARED_AS_FLOAT = f'(%5) = "pd_op.numel" (%1) {{}} : ({FLOAT}) -> {FLOAT}'
REGIONS = {
    "loop": f"""(%2) = "pd_op.while" (cond=%0, inputs=%1) {{
        ^%arg_0
        {COUNT_DECLARED_AS_FLOAT}
        (%6) = "pd_op.logical_not" (%0) {{}} : ({FLAG}) -> {FLAG}
        () = "cf.yield" (%6, %5) {{}} : ({FLAG}, {FLOAT}) ->
    }}""",
    "branch": f"""(%2) = "pd_op.if" (%0) {{}} -> {FLOAT} {{
        {COUNT_DECLARED_AS_FLOAT}
        () = "cf.yield" (%5) {{}} : ({FLOAT}) ->
    }} else {{
        () = "cf.yield" (%1) {{}} : ({FLOAT}) ->
    }}""",
}


@pytest.mark.parametrize("kind", REGIONS)
def test_a_placeholder_takes_the_true_dtype_of_its_variable(tmp_path, kind):
    (tmp_path / "dump.txt").write_text(f"""{{
    (%0) = "pd_op.data" () {{dtype:bool,name:"go",{PLACE},shape:[]}} : () -> {FLAG}
    (%1) = "pd_op.full" () {{dtype:float32,{PLACE},shape:[],value:0}} : () -> {FLOAT}
    {REGIONS[kind]}
    () = "builtin.shadow_output" (%2) {{output_name:"count"}} : ({FLOAT}) ->\n}}\n""")
    runner = pir.Interpreter(pir.load_program(tmp_path / "dump.txt"), "numpy")
    counts = [runner.run({"go": np.array(go)})["count"] for go in (False, True)]
    assert [(count.item(), count.dtype) for count in counts] == [(0, np.int64), (1, np.int64)]
