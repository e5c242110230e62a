"""What the table of calls cannot show of `nn`: open sizes, refusals, and where Paddle is wrong."""

import copy
import inspect

import numpy as np
import pytest

import xdsl_pir as paddle
from xdsl_pir import nn
from xdsl_pir.static import InputSpec

F = nn.functional


def compiled(function, *specs):
    return paddle.jit.to_static(function, list(specs) or None, full_graph=True, backend="numpy")


def test_sequences_of_an_open_length():
    rnn = nn.RNN(nn.LSTMCell(2, 3, proj_size=2), is_reverse=True)

    def losses(x, lengths):
        out, (_, memory) = rnn(x, None, lengths)
        labels = paddle.ones_like(lengths).unsqueeze(1)
        return F.ctc_loss(out.swapaxes(0, 1), labels, lengths, labels[:, 0]) + memory.sum()

    program = compiled(losses, InputSpec([None, None, 2]), InputSpec([None], "int64"))
    for lengths in ([3, 2], [4]):
        x = paddle.randn([len(lengths), lengths[0], 2])
        results = [f(x, paddle.to_tensor(lengths)) for f in (losses, program)]
        np.testing.assert_allclose(*results, 1e-5)
        gradients = [paddle.grad(y, rnn.cell.weight_hh)[0] for y in results]
        np.testing.assert_allclose(*gradients, 1e-4, 1e-6)


def test_a_normalized_weight_is_never_stale(tmp_path):
    layer, x = nn.utils.weight_norm(nn.Linear(2, 2, bias_attr=False), dim=1), paddle.ones([1, 2])
    program = compiled(lambda x: layer(x))
    program(x)
    layer.set_state_dict({"weight_v": [[3, 0], [4, 2]], "weight_g": [10, 3]})
    paddle.jit.save(layer, str(tmp_path / "net"), [x])
    for f in (program, copy.deepcopy(layer), paddle.jit.load(str(tmp_path / "net"))):
        np.testing.assert_allclose(f(x), [[14, 3]], 1e-6)
    with pytest.raises(paddle.PirError, match="normalized already"):
        nn.utils.weight_norm(layer)


def test_a_compiled_layer_follows_its_settings_and_hooks():
    net, x = nn.Sequential(nn.Conv1D(1, 1, 1), nn.Softmax()), paddle.randn([1, 1, 4])
    program = compiled(lambda x: net(x))
    for change in (
        lambda: None,
        lambda: setattr(net[0], "_stride", [2]),
        lambda: setattr(net[1], "_axis", 0),
        lambda: net.register_forward_hook(lambda _, __, y: -y),
    ):
        change()
        np.testing.assert_allclose(program(x), net(x), 1e-5, strict=True)


def test_a_layer_without_weights_shows_its_signature():
    assert list(inspect.signature(nn.Softmax).parameters) == ["axis", "name"]


def test_a_missing_attribute_says_so():
    class Broken(nn.Linear):
        half_width = property(lambda self: self.weight.width / 2)

    with pytest.raises(AttributeError, match=r"lacks this name.*'weight'"):
        _ = Broken(1, 1).wieght
    with pytest.raises(AttributeError, match="'width'"):
        _ = Broken(1, 1).half_width


def test_where_paddle_is_wrong():
    zeros, label = paddle.zeros([1, 1]), paddle.to_tensor([0])
    assert float(F.hsigmoid_loss(zeros, label, 3, paddle.ones([2, 1]))) == pytest.approx(np.log(2))
    tent = nn.Conv2D(1, 1, 4, weight_attr=nn.initializer.Bilinear()).weight[0, 0]
    np.testing.assert_array_equal(tent * 16, np.outer([1, 3, 3, 1], [1, 3, 3, 1]))
    assert len(nn.AdaptiveLogSoftmaxWithLoss(4, 5, [2]).parameters()) == 3
    assert float(nn.TripletMarginWithDistanceLoss(paddle.add)(zeros, zeros + 1, zeros)) == 2
    kept = F.dropout1d(paddle.ones([64, 1, 2]))
    assert kept.min() < kept.max() and (kept[..., 0] == kept[..., 1]).all()


def test_alpha_dropout_keeps_the_moments():
    y = F.alpha_dropout(paddle.randn([20000]), 0.3)
    assert (float(y.mean()), float(y.std())) == pytest.approx((0, 1), abs=0.04)


def test_optimizers_and_schedules_explain_a_missing_attribute():
    schedule = paddle.optimizer.lr.StepDecay(0.1, 1)
    for owner in (schedule, paddle.optimizer.SGD(schedule, [paddle.ones([1])])):
        with pytest.raises(AttributeError, match="lacks this name"):
            _ = owner.param_groups
