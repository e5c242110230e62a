"""Check that other people's libraries, unedited, give on this package what they give on Paddle.

    python -m venv VENV
    VENV/bin/pip install . -r scripts/libraries.txt
    VENV/bin/pip install --no-deps paddlesci==1.4.0 paddlenlp==3.0.0b4
    VENV/bin/python scripts/check_libraries.py [CASE ...]

Each case runs twice, in a new process: on Paddle, and under `stand_in_for_paddle()`. Weights come
from numpy, as a seed gives other values here. Nothing is downloaded. The last two packages pin
older versions of numpy and others, which these cases do not need.
"""

import argparse
import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
import types
import zlib
from pathlib import Path

import numpy as np

CASES = {}


def case(tolerance):
    """A case yields named arrays. Each may differ by this share of its largest element."""
    return lambda function: CASES.setdefault(function.__name__, (function, tolerance))


def drawn(label, *shape):
    return np.random.default_rng(zlib.crc32(label.encode())).standard_normal(shape)


def redraw_weights(net):
    """Each that was random is drawn anew, at a scale that keeps activations near 1."""
    for name, weight in net.state_dict().items():
        if (old := weight.numpy()).dtype.kind == "f" and old.min() != old.max():
            inputs = old.shape[0] if old.ndim == 2 else old.size // old.shape[0]
            weight.set_value((drawn(name, *old.shape) / np.sqrt(inputs)).astype(old.dtype))
    return net


def gradients_of(net):
    found = [(name, each.grad) for name, each in net.named_parameters()]
    return np.concatenate([np.ravel(grad)[:64] for _, grad in found if grad is not None])


@case(1e-6)
def deepxde_pinn():
    """Burgers' equation, by Adam and then L-BFGS."""
    import deepxde as dde

    def burgers(x, u):
        u_x, u_t = (dde.grad.jacobian(u, x, j=j) for j in (0, 1))
        return u_t + u * u_x - 0.01 / np.pi * dde.grad.hessian(u, x, i=0, j=0)

    dde.config.set_default_float("float64")
    dde.config.set_random_seed(0)
    domain = dde.geometry.GeometryXTime(dde.geometry.Interval(-1, 1), dde.geometry.TimeDomain(0, 1))
    conditions = [
        dde.icbc.DirichletBC(domain, lambda x: 0, lambda _, on_boundary: on_boundary),
        dde.icbc.IC(domain, lambda x: -np.sin(np.pi * x[:, :1]), lambda _, on_initial: on_initial),
    ]
    data = dde.data.TimePDE(domain, burgers, conditions, 500, 40, 80)
    model = dde.Model(data, redraw_weights(dde.nn.FNN([2, 20, 20, 20, 1], "tanh", "Glorot normal")))
    points = np.random.default_rng(0).uniform(0, 1, (50, 2))
    model.compile("adam", lr=1e-3)
    yield "losses of Adam", model.train(iterations=200, display_every=50)[0].loss_train
    # Over hundreds of steps, L-BFGS blows up differences in the last bit.
    dde.optimizers.LBFGS_options.update(maxiter=40, iter_per_step=20, fun_per_step=25)
    model.compile("L-BFGS")
    yield "losses of L-BFGS", model.train()[0].loss_train[-1]
    yield "solution", model.predict(points)
    yield "residual", model.predict(points, operator=burgers)


@case(1e-4)
def paddlescience_mlp():
    """Steps on the residual of Poisson's equation."""
    import paddle
    import ppsci

    net = redraw_weights(ppsci.arch.MLP(("x", "y"), ("u",), 3, 16, weight_norm=True))
    optimizer = ppsci.optimizer.Adam(1e-3)(net)
    inputs = {key: paddle.to_tensor(drawn(key, 32, 1), "float32", None, False) for key in "xy"}
    for step in range(3):
        u = net(inputs)["u"]
        laplacian = sum(ppsci.autodiff.hessian(u, x) for x in inputs.values())
        ((laplacian - 1) ** 2).mean().backward()
        yield f"Laplacian {step}", laplacian.numpy()
        yield f"gradients {step}", gradients_of(net)
        optimizer.step()
        optimizer.clear_grad()
        ppsci.autodiff.clear()


@case(1e-4)
def paddlescience_fno():
    import paddle
    import ppsci

    nets = {
        "FNO1d": (ppsci.arch.FNO1d(("x",), ("y",), 8, 16, 10, 2, 64), (3, 64, 2)),
        "TFNO2dNet": (ppsci.arch.TFNO2dNet(("x",), ("y",), 6, 6, 8, 2, 1, 16, 16), (2, 2, 12, 12)),
    }
    for name, (net, shape) in nets.items():
        y = redraw_weights(net)({"x": paddle.to_tensor(drawn("x", *shape), "float32")})["y"]
        (y**2).mean().backward()
        yield f"{name}: output", y.numpy()
        yield f"{name}: gradients", gradients_of(net)


@case(1e-4)
def paddlenlp_bert():
    import paddle
    from paddlenlp.transformers import BertConfig, BertForSequenceClassification

    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4}
    rates = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    config = BertConfig(vocab_size=100, num_hidden_layers=2, num_labels=3, **sizes, **rates)
    net = redraw_weights(BertForSequenceClassification(config))
    clip = paddle.nn.ClipGradByGlobalNorm(1.0)
    optimizer = paddle.optimizer.AdamW(1e-3, parameters=net.parameters(), grad_clip=clip)
    ids = np.random.default_rng(0).integers(1, 100, (4, 12))
    ids[:2, 8:] = config.pad_token_id
    for step in range(2):
        loss, logits = net(paddle.to_tensor(ids), labels=paddle.to_tensor([0, 2, 1, 1]))
        loss.backward()
        yield f"logits {step}", logits.numpy()
        yield f"gradients {step}", gradients_of(net)
        optimizer.step()
        optimizer.clear_grad()


def _vision_model(name):
    """A source file of Paddle's wheel, in a package that runs none of the wheel's other files."""
    folder = importlib.metadata.distribution("paddlepaddle").locate_file("paddle/vision")
    for package, path in (("wheel", folder), ("wheel.models", folder / "models")):
        sys.modules.setdefault(package, types.ModuleType(package)).__path__ = [str(path)]
    sys.modules["wheel.ops"] = importlib.import_module("paddle.vision.ops")
    return importlib.import_module(f"wheel.models.{name}")


@case(1e-5)
def vision_models():
    """A training step, and then inference, which is compiled here."""
    import paddle

    paddle.set_default_dtype("float64")
    files = {"resnet": "resnet18 resnext50_32x4d", "mobilenetv1": "mobilenet_v1"}
    files |= {"mobilenetv2": "mobilenet_v2", "mobilenetv3": "mobilenet_v3_small"}
    images, labels = paddle.to_tensor(drawn("images", 4, 3, 64, 64)), paddle.to_tensor([0, 3, 1, 9])
    for file, names in files.items():
        for name in names.split():
            net = redraw_weights(getattr(_vision_model(file), name)(num_classes=10))
            for layer in net.sublayers():
                if isinstance(layer, paddle.nn.Dropout):
                    layer.eval()
            paddle.nn.functional.cross_entropy(net(images), labels).backward()
            yield f"{name}: gradients", gradients_of(net)
            paddle.optimizer.Momentum(1e-4, parameters=net.parameters()).step()
            net.eval()
            is_ours = paddle.__name__ == "xdsl_pir"
            run = paddle.jit.to_static(net, full_graph=True) if is_ours else net
            yield f"{name}: logits", run(images).numpy()


def results_of(name, side):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, Path(__file__).resolve(), name, "--on", side]
        settings = {"HOME": folder, "DDE_BACKEND": "paddle", "HF_HUB_OFFLINE": "1"}
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{name} failed on {side}:\n{done.stderr[-3000:]}")
        return json.loads(Path(folder, "results.json").read_text())


def check(name):
    theirs, ours = (results_of(name, side) for side in ("paddle", "xdsl_pir"))
    errors = {}
    for label, expected in theirs.items():
        is_alike = np.shape(ours[label]) == np.shape(expected)
        gap = np.abs(np.subtract(ours[label], expected)).max() if is_alike else np.inf
        errors[label] = np.nan_to_num(gap / np.abs(expected).max(), nan=np.inf)
    worst = max(errors, key=errors.get)
    is_right = errors[worst] <= CASES[name][1]
    print(f"{'ok' if is_right else 'WRONG'} {name}: at most {errors[worst]:.1e} apart, in {worst}")
    return is_right


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--on", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.on is None:
        sys.exit(not all([check(name) for name in options.cases or CASES]))  # noqa: C419
    if options.on == "xdsl_pir":
        importlib.import_module("xdsl_pir").stand_in_for_paddle()
    results = {label: np.asarray(x).tolist() for label, x in CASES[options.cases[0]][0]()}
    Path("results.json").write_text(json.dumps(results))
