"""What qpdf, PDFium, Poppler and pypdf make of a PDF file."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import pypdf
import pypdfium2 as pdfium
import pytest


def tool(name, *arguments):
    """Runs a program of the toolchain, which must not complain."""
    program = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    if program is None and not Path(sys.prefix, ".installed-packages.yml").exists():
        pytest.skip(f"needs {name}, which the toolchain has")
    done = subprocess.run([program or name, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


def parsed(path):
    return pypdf.PdfReader(io.BytesIO(Path(path).read_bytes()))


def words(path):
    """Those of each page, sorted. The file must be valid, and all three readers must agree."""
    tool("qpdf", "--check", path)
    pages = pdfium.PdfDocument(Path(path).read_bytes())
    found = [sorted(page.get_textpage().get_text_range().split()) for page in pages]
    poppler = tool("pdftotext", "-raw", path, "-").decode().split("\f")[:-1]
    assert [sorted(text.split()) for text in poppler] == found
    plain = pypdf.PdfReader(io.BytesIO(tool("qpdf", "--decrypt", path, "-")))
    assert [sorted(page.extract_text().split()) for page in plain.pages] == found
    return found


def looks(path):
    """Each page as PDFium draws it, and as Poppler does."""
    document = pdfium.PdfDocument(Path(path).read_bytes())
    document.init_forms()
    return [
        (page.render().to_pil(), tool("pdftoppm", "-r", "72", "-f", str(n), "-l", str(n), path))
        for n, page in enumerate(document, 1)
    ]
