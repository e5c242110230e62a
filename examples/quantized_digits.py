"""Trains a network with 4-bit weights and activations on scikit-learn's handwritten digits.

Rounding has no useful gradient, so a PyLayer passes the gradient straight through it.
It needs the `examples` extra.
"""

from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

import xdsl_pir as paddle
import xdsl_pir.nn.functional as F
from xdsl_pir import nn
from xdsl_pir.autograd import PyLayer

EPOCHS = 25


class Quantize(PyLayer):
    @staticmethod
    def forward(ctx, x, step, lowest, highest):
        level = x / step
        ctx.save_for_backward((level >= lowest) & (level <= highest))
        return level.round().clip(lowest, highest) * step

    @staticmethod
    def backward(ctx, gradient):
        (in_range,) = ctx.saved_tensor()
        return gradient * in_range.astype(gradient.dtype)


class QuantizedLinear(nn.Linear):
    def forward(self, x):
        x = Quantize.apply(x, step=1 / 8, lowest=0, highest=15)
        weight = Quantize.apply(self.weight, step=1 / 16, lowest=-8, highest=7)
        return F.linear(x, weight, self.bias)


def main():
    images, labels = load_digits(return_X_y=True)
    images = (images / 16).astype("float32")
    train_x, test_x, train_y, test_y = train_test_split(images, labels, random_state=0)
    batches = paddle.io.DataLoader(list(zip(train_x, train_y)), batch_size=32, shuffle=True)

    paddle.seed(0)
    net = nn.Sequential(QuantizedLinear(64, 128), nn.ReLU(), QuantizedLinear(128, 10))
    schedule = paddle.optimizer.lr.CosineAnnealingDecay(0.01, T_max=EPOCHS)
    optimizer = paddle.optimizer.Adam(schedule, parameters=net.parameters())
    for _ in range(EPOCHS):
        for x, y in batches:
            F.cross_entropy(net(x), y).backward()
            optimizer.step()
            optimizer.clear_grad()
        schedule.step()

    with paddle.no_grad():
        guesses = net(paddle.to_tensor(test_x)).argmax(axis=1).numpy()
    accuracy = (guesses == test_y).mean()
    print(f"test accuracy: {accuracy:.1%}")
    return accuracy


if __name__ == "__main__":
    main()
