"""Writes the files beside it, and Paddle's results for them. Run it with paddlepaddle 2.6.2."""

from pathlib import Path

import numpy as np
import paddle
from paddle import nn
from paddle.base.proto.framework_pb2 import ProgramDesc
from paddle.static import InputSpec

HERE = Path(__file__).parent
paddle.seed(0)
x = np.random.default_rng(0).standard_normal((2, 1, 4, 4)).astype("float32")
expected = {"x": x, "steps": np.array([3]), "label": np.array([[0], [2]])}


class Decoder(nn.Layer):
    """A loop with a branch, a break and a list that grows."""

    def __init__(self):
        super().__init__()
        self.encode = nn.Sequential(nn.Conv2D(1, 2, 3), nn.BatchNorm2D(2), nn.Flatten())
        self.step = nn.Linear(8, 8)

    def forward(self, x, steps):
        state, states = self.encode(x), []
        for index in range(steps):
            if index % 2 == 0:  # noqa: SIM108
                state = paddle.tanh(self.step(state))
            else:
                state = state[:, ::-1] * 2
            states.append(state)
            if state.max() > 50:
                break
        return paddle.stack(states), state.argmax(-1)


class Tamed(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(paddle.tanh(x))
        return x.square()

    @staticmethod
    def backward(ctx, dy):
        return dy * ctx.saved_tensor()[0]


def tamed(x):
    return Tamed.apply(x)


def save_without_call_stacks(name, data=None):
    path = HERE / f"{name}.pdmodel"
    program = ProgramDesc.FromString(data or path.read_bytes())
    for op in (op for block in program.blocks for op in block.ops):
        for attribute in [each for each in op.attrs if each.name == "op_callstack"]:
            op.attrs.remove(attribute)
    path.write_bytes(program.SerializeToString())


image = InputSpec([None, 1, 4, 4], name="x")
(decoder := Decoder()).eval()
states, best = decoder(paddle.to_tensor(x), 3)
states.sum().backward()
expected |= {"states": states, "best": best, "gradient": decoder.step.weight.grad}
paddle.jit.save(decoder, str(HERE / "decoder"), [image, InputSpec([1], "int64", "steps")])
(HERE / "decoder.pdiparams.info").unlink()
save_without_call_stacks("decoder")

program = paddle.jit.to_static(tamed, [image], full_graph=True).concrete_program.main_program
save_without_call_stacks("tamed", program.desc.serialize_to_string())

paddle.enable_static()
net = nn.Sequential(nn.Conv2D(1, 2, 3, bias_attr=False), nn.BatchNorm2D(2), nn.Flatten())
hidden = paddle.static.nn.static_pylayer(
    paddle.tanh, [net(paddle.static.data("x", [-1, 1, 4, 4]))], lambda dy: dy * 0.5
)
label = paddle.static.data("label", [-1, 1], "int64")
loss = nn.functional.cross_entropy(nn.Linear(8, 3)(hidden), label)
paddle.optimizer.Momentum(0.1).minimize(loss)
(executor := paddle.static.Executor()).run(paddle.static.default_startup_program())
paddle.static.save(paddle.static.default_main_program(), str(HERE / "training"))
save_without_call_stacks("training")
feeds = {name: expected[name] for name in ("x", "label")}
expected["losses"] = [executor.run(feed=feeds, fetch_list=[loss])[0] for _ in range(3)]
paddle.disable_static()
np.savez(HERE / "expected.npz", **{name: np.array(each) for name, each in expected.items()})
