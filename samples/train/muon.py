# mypy: disable-error-code="import-not-found"
"""Muon, which moves each weight matrix by its orthogonalised momentum.

torch.optim.Muon takes no convolutions, and launches kernels for each matrix in turn.
"""

import torch
from torch import Tensor

MOMENTUM = 0.95
DECAY = 0.1


class Muon:
    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights
        shapes = [sorted(weight.flatten(1).shape) for weight in weights]
        # Zero padding changes no result, so all the matrices go in one batch.
        self.batch = weights[0].new_zeros(len(weights), *map(max, zip(*shapes, strict=True)))
        self.momentum = torch.zeros_like(self.batch)
        self.slots = []
        for slot, weight, (short, long) in zip(self.batch, weights, shapes, strict=True):
            matrix = slot[:short, :long] if len(weight) == short else slot[:short, :long].T
            self.slots.append(matrix.unflatten(1, weight.shape[1:]))
        # With these, a learning rate means what it does to AdamW.
        self.gains = self.batch.new_tensor([0.2 * long**0.5 for _, long in shapes]).view(-1, 1, 1)

    def step(self, rate: float) -> None:
        for slot, weight in zip(self.slots, self.weights, strict=True):
            assert weight.grad is not None
            slot.copy_(weight.grad)
        self.momentum.lerp_(self.batch, 1 - MOMENTUM)
        x = self.batch.lerp(self.momentum, MOMENTUM)
        x = x / (x.square().sum((1, 2), keepdim=True).sqrt() + 1e-12)
        for _ in range(5):  # Newton-Schulz steps bring the singular values near 1
            gram = x @ x.mT
            x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
        self.batch.copy_(x * self.gains)
        for slot, weight in zip(self.slots, self.weights, strict=True):
            weight.data.mul_(1 - rate * DECAY).sub_(slot, alpha=rate)
