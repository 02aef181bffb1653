"""`python -m tests.bench` prints the table in docs/figures.md."""

import argparse
import os
import tempfile
from pathlib import Path

from agent.language import encoder
from agent.model.settings import load_settings
from agent.model.token_estimate import tokens
from tests.bench import growth, hostile, kills, reading, startup, traffic

PARTS = ("growth", "startup", "reading", "traffic", "kills", "hostile", "model")


def counter(path):
    if not path:
        return tokens
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path).compile()
    return lambda text: len(tokenizer.encode(text).ids)


def rows(given, home):
    settings = load_settings(given.model or "none", given.base_url)
    os.environ["OVERSEER_READER"] = str(encoder.folder())
    os.environ |= {"OVERSEER_HOME": str(home), "OVERSEER_MODEL": "none"}
    if "growth" in given.only:
        yield from growth.rows(home, given.turns)
    if "startup" in given.only:
        yield from startup.rows()
    if "reading" in given.only:
        yield from reading.rows()
    if "traffic" in given.only:
        yield from traffic.rows(counter(given.tokenizer))
    if "kills" in given.only:
        yield "Turns lost or half saved in 200 kills", len(kills.survives_kills(200, home)), "0"
    if "hostile" in given.only:
        yield from hostile.rows()
    if "model" in given.only and settings.model:
        yield from traffic.first_sentence(settings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--turns", type=int, default=10_000)
    parser.add_argument(
        "--tokenizer", help="a model's tokenizer.json; needs tokenizers 1.0 or later"
    )
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    print("| What | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for row in rows(parser.parse_args(), Path(folder)):
            print("| {} | {} | {} |".format(*row), flush=True)
