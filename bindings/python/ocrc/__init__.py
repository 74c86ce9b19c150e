"""Reads text on any Vulkan GPU.

import ocrc

print(ocrc.Reader()("scan.png").text)
"""

from ocrc._archive import Tally
from ocrc._compile import compile
from ocrc._document import Document
from ocrc._engine import Device, devices
from ocrc._errors import DeviceLostError, Error, PictureError
from ocrc._images import Picture
from ocrc._native import VERSION, Block, Cell, Line, Span, Table, UnreadLine, Word
from ocrc._network import Network
from ocrc._options import ReadOptions
from ocrc._page import Page
from ocrc._reader import Reader

__version__ = VERSION
__all__ = [
    "Block",
    "Cell",
    "Device",
    "DeviceLostError",
    "Document",
    "Error",
    "Line",
    "Network",
    "Page",
    "Picture",
    "PictureError",
    "ReadOptions",
    "Reader",
    "Span",
    "Table",
    "Tally",
    "UnreadLine",
    "Word",
    "compile",
    "devices",
]
