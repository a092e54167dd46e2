import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from bot import Bot

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
CASES = Path(__file__).with_name("cases")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def bot():
    return Bot.load()


@pytest.fixture(scope="session")
def tokenizer(bot):
    return bot.writer.tokenizer


@pytest.fixture(scope="session")
def texts():
    return {path.stem: path.read_text("utf-8") for path in (CASES / "texts").glob("*.txt")}


@pytest.fixture(scope="session")
def article(texts):
    return texts["bridge"]


@pytest.fixture(scope="session")
def cases():
    return lambda name: [
        json.loads(line) for line in (CASES / f"{name}.jsonl").open(encoding="utf-8")
    ]


@pytest.fixture(scope="session")
def filler():
    """About so many words of distinct, dull paragraphs."""

    def write(words):
        return "\n\n".join(
            f"Depot {n} received {n * 7 % 90 + 10} crates of tiles in week {n % 52 + 1}. "
            f"The staff of depot {n} stacked them and signed the usual delivery form."
            for n in range(words // 22)
        )

    return write


@pytest.fixture(scope="session")
def gistbot():
    """Run the real command in a new process."""

    def run(*arguments, **options):
        command = [Path(sys.executable).with_name("gistbot"), *map(str, arguments)]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", timeout=400, **options
        )

    return run
