"""The Python side of scripts/benchmark-bindings, which says what the input and the output are."""

import sys
import time

import numpy as np
from PIL import Image

import ocrc

holder, plan, _ = sys.argv[1:]
reader = ocrc.Reader(plan=plan)
while request := sys.stdin.buffer.readline():
    calls, width, height = map(int, request.split())
    picture = Image.frombytes("RGB", (width, height), sys.stdin.buffer.read(3 * width * height))
    given: ocrc.Picture = np.array(picture) if holder == "numpy" else picture
    rows = []
    for _call in range(calls):
        start = time.perf_counter()
        page = reader(given, skip="document")  # which C does not build
        text, inside = page.text, page.seconds
        del page
        whole = time.perf_counter() - start
        rows.append(f"{1e6 * whole:.1f} {1e6 * inside:.1f} {len(text.encode())}")
    print("\n".join(rows), flush=True)
