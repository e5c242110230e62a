"""Layers, branches, loops, stacks and tensor arrays in each consumer."""

import os

import pytest
from exports.comparing import EXPORTS, check
from support import parse
from support.nests import Nest

import xdsl_pir as pir

SEEDS = range(int(os.environ.get("NESTS", 4)))


@pytest.mark.parametrize("to", EXPORTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_gradients_of_random_nests(seed, to):
    nest = Nest(seed, depth=3 if to == "onnx" else 2)
    check(parse(nest.text).apply("autodiff{wrt=x,y,z}"), nest.feeds, to, max_trips=3)


@pytest.mark.parametrize("to", EXPORTS)
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_second_gradients_of_random_nests(seed, to):
    nest = Nest(seed + 100, depth=2)
    program = parse(nest.text).apply("autodiff{wrt=x,y,z}")
    found = pir.Interpreter(program, "numpy").run(nest.feeds)
    names = ",".join(f'"{name}"' for name, data in found.items() if data is not None)
    check(program.apply(f"autodiff{{wrt=x,y,z of={names}}}"), nest.feeds, to, max_trips=3)
