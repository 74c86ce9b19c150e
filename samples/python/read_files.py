"""Prints the lines of pictures, PDF files and folders, each after its place and its score."""

import argparse
import sys

import ocrc

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("paths", nargs="+")
parser.add_argument("--model", help="a model's name")
arguments = parser.parse_args()

failures: list[ocrc.PictureError] = []
with ocrc.Reader(arguments.model) as reader:
    for page in reader.read_many(arguments.paths, on_error=failures.append):
        for line in page.lines:
            x, y = line.box[0]
            print(f"{page.file}:{page.number}\t{x:.0f},{y:.0f}\t{line.score:.2f}\t{line.text}")

for failure in failures:
    print(f"error: {failure}", file=sys.stderr)
sys.exit(1 if failures else 0)
