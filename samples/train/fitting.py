# mypy: disable-error-code="import-not-found,no-untyped-call"
"""The training loop. Its learning rate follows the clock."""

import itertools
import time
from collections.abc import Callable, Iterator

import torch
from muon import Muon
from networks import Network
from torch import Tensor

Batch = tuple[Tensor, ...]
PEAK_RATE = 4e-3


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def batches(make: Callable[[int], Batch], size: int, parts: int) -> Iterator[Batch]:
    """Pictures are made many at a time, which is faster, and the parts are then shuffled."""
    while True:
        made = [
            torch.cat(group) for group in zip(*(make(4 * size) for _ in range(parts)), strict=True)
        ]
        for chosen in torch.randperm(len(made[0])).split(size):
            yield tuple(tensor[chosen] for tensor in made)


def fit(name: str, network: Network, data: Iterator[Batch], seconds: float) -> None:
    device = best_device()
    torch.set_float32_matmul_precision("high")
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for weight in network.parameters():
        is_hidden_matrix = weight.dim() == 4 and weight.shape[1] > 3  # not depthwise, stem or head
        (matrices if is_hidden_matrix else others).append(weight)
    muon, adam = Muon(matrices), torch.optim.AdamW(others, betas=(0.9, 0.98), fused=True)

    start, reported = time.monotonic(), 0
    for step in itertools.count(1):
        with device:
            pictures, *labels = next(data)
        pictures = pictures.to(torch.float32, memory_format=torch.channels_last)
        with torch.autocast("cuda", torch.bfloat16, enabled=device.type == "cuda"):
            loss = network.loss(pictures, *labels)
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        progress = min((time.monotonic() - start) / seconds, 1)
        rate = adam.param_groups[0]["lr"] = PEAK_RATE * min(step / 50, 1, 1.3 * (1 - progress))
        adam.step()
        muon.step(rate)
        if int(10 * progress) > reported:
            reported = int(10 * progress)
            print(f"{name} {progress:4.0%}  step {step}  loss {loss.item():.4f}", flush=True)
        if progress == 1:
            break
