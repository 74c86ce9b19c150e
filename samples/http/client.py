"""Sends files to `ocrc serve`, and prints each line with its score. Needs only Python."""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

ATTEMPTS = 5
DIRECT = build_opener(ProxyHandler({}))  # or $http_proxy would get even what is for localhost


def read(url: str, file: Path) -> list[dict[str, Any]]:
    """The file's pages. Waits and tries again while the server is busy."""
    request = Request(f"{url}/v1/ocr?{urlencode({'name': file.name})}", file.read_bytes())
    if key := os.environ.get("OCRC_API_KEY"):
        request.add_header("Authorization", f"Bearer {key}")
    for _ in range(ATTEMPTS):
        try:
            with DIRECT.open(request) as response:
                return [json.loads(row) for row in response]
        except HTTPError as refusal:
            message = json.load(refusal)["error"]["message"]
            if "Retry-After" not in refusal.headers:
                break
            time.sleep(int(refusal.headers["Retry-After"]))
        except URLError as error:
            sys.exit(f"{url}: {error.reason}. Is `ocrc serve` running?")
    sys.exit(message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--url", default="http://127.0.0.1:8080")
    arguments = parser.parse_args()
    for file in arguments.files:
        for page in read(arguments.url, file):
            for line in page["lines"]:
                print(page["file"], page["page"], f"{line['score']:.2f}", line["text"], sep="\t")


if __name__ == "__main__":
    main()
