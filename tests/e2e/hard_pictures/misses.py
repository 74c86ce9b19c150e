"""The pictures that are still misread: for each model and kind, their seeds.

None is a shared picture. Many are near ties, which only some instruction sets or precisions lose.
docs/accuracy.md says what goes wrong.
"""

MISSES = {
    "pp-ocrv6-tiny": {
        "cells-dashes": [1, 3],
        "cells-dashes-unruled": [0, 7],
        "code": [None, 2, 3, 4, 5, 6, 7],
        "comb-ticks": [None, 5, 6],
        "digit-columns": [0, 2, 3, 4, 6],
        "drop-cap": [4, 7],
        "invoice": [4, 6, 7],
        "leaders": [3, 5],
        "leaders-spaced": [0, 1, 2],
        "mrz": [2, 4, 6, 7],
        "mrz-seed2": [None],
        "notext-windows": [6, 7],
        "perspective": [6],
        "receipt-tilt": [2],
        "repeats": [4, 6],
        "upside-down": [0],
    },
    "pp-ocrv6-small": {
        "arc": [4, 7],
        "book-curl": [0, 1],
        "book-curl-24": [None],
        "cells-dashes": [0, 3],
        "cells-dashes-unruled": [6],
        "code": [2, 3],
        "comb-ticks": [None],
        "digit-columns": [2],
        "drawing-labels": [4],
        "drop-cap": [3, 4, 5],
        "invoice": [4],
        "leaders-spaced": [7],
        "mrz": [2, 5, 6, 7],
        "mrz-seed2": [None],
        "notext-windows": [1, 4],
        "repeats": [1, 4, 6],
        "seal": [7],
    },
    "latin-mini": {"upside-down": [2]},
}
