"""The machinery under the Paddle API: tensors, op dispatch and the autograd graph. Not public."""
