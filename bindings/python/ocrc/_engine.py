"""The GPUs of this machine, and what a reader and a network have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ocrc import _native

if TYPE_CHECKING:
    from typing_extensions import Self


class Device(NamedTuple):
    number: int
    """What `device=` takes."""
    name: str
    type: str
    """discrete, integrated, virtual, software or other."""
    driver: str
    memory_bytes: int


def devices() -> list[Device]:
    """The Vulkan devices of this machine."""
    return [Device(*fields) for fields in _native.devices()]


class EngineOwner:
    def __init__(self, engine: _native.Engine) -> None:
        self._engine = engine

    @property
    def device(self) -> Device:
        return Device(*self._engine.device)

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
