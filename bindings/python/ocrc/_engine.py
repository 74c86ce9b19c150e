"""The devices of this machine, and what a reader and a network have in common."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from ocrc import _native

if TYPE_CHECKING:
    from typing_extensions import Self

    from ocrc._images import Path


DeviceChoice: TypeAlias = int | Literal["cpu"] | None


class Device(NamedTuple):
    number: int
    """What `device=` takes."""
    name: str
    type: str
    """discrete, integrated, virtual, software, cpu or other."""
    driver: str
    memory_bytes: int


def devices() -> list[Device]:
    """The Vulkan devices of this machine, and then its CPU."""
    return [Device(*fields) for fields in _native.devices()]


def device_index(device: DeviceChoice) -> int | None:
    if isinstance(device, str) and device != "cpu":
        raise ValueError(f'device is {device!r}. Give a number from ocrc.devices(), or "cpu".')
    return _native.CPU_INDEX if device == "cpu" else device


def language_list(lang: Path | Sequence[Path]) -> list[str]:
    if isinstance(lang, str):
        return [one.strip() for one in lang.split(",") if one.strip()]
    return [os.fspath(one) for one in ([lang] if isinstance(lang, os.PathLike) else lang)]


def open_engine(
    model: str, languages: list[str], plan: Path, device: DeviceChoice, cpu_threads: int | None
) -> _native.Engine:
    if cpu_threads is not None and cpu_threads < 1:
        raise ValueError(f"cpu_threads is {cpu_threads}. Give at least 1.")
    return _native.Engine(model, languages, plan, device_index(device), cpu_threads or 0)


class EngineOwner:
    def __init__(self, engine: _native.Engine) -> None:
        self._engine = engine

    @property
    def device(self) -> Device:
        device = Device(*self._engine.device)
        return devices()[-1] if device.number == _native.CPU_INDEX else device

    @property
    def variant(self) -> str:
        """The target that the code in use was compiled for."""
        return self._engine.variant

    def close(self) -> None:
        """Frees the GPU's memory once running calls have ended. Results stay valid."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
