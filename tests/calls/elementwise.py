"""Elementwise mathematics."""

from calls import calls, normal, paddle

X, Y = normal(2, 3), normal(3)

calls(
    lambda x, y: paddle.add(x, y),
    lambda x: paddle.sin(x),
)
