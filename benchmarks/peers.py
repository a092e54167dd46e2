"""gistbot beside other summarizers: in turns, on the same articles and the same cores.

uv run --with-requirements benchmarks/requirements.txt benchmarks/peers.py news.jsonl
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import contenders
import numpy as np
from common import articles, filling_a_window, peak_megabytes, print_table

from bot.training.metrics import scores

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="articles and their summaries")
parser.add_argument("--count", type=int, default=40)
parser.add_argument("--only", default="", help="keep only the peers whose names hold this")
arguments = parser.parse_args()

contenders.convert()
rows = list(islice(filling_a_window(articles(arguments.data)), arguments.count + 1))
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
processes = {
    name: subprocess.Popen([sys.executable, contenders.__file__, name], **pipes)
    for name in contenders.CONTENDERS
    if name == "gistbot" or arguments.only in name
}
results: dict[str, list] = {name: [] for name in processes}
for row in rows:
    ours = ""
    for name, process in processes.items():
        time.sleep(0.1)  # let the last one's threads stop spinning
        print(json.dumps([row.context, ours]), file=process.stdin, flush=True)
        first, total, summary = json.loads(process.stdout.readline())
        ours = ours or summary
        results[name].append([1000 * first, 1000 * total, *scores(summary, row.targets)[:2]])

table = []
for name, process in processes.items():
    first, total, *rouge = np.array(results[name][1:]).T  # the first article warms it up
    ratio = total.sum() / np.array(results["gistbot"][1:])[:, 1].sum()
    times = f"{np.median(first):.0f}", f"{np.median(total):.0f}", f"{ratio:.1f}"
    quality = " / ".join(f"{each.mean():.1f}" for each in rouge)
    table.append([name, *times, f"{peak_megabytes(process.pid):.0f}", quality])
    process.communicate()
print(f"{len(rows) - 1} articles")
print_table(
    ["", "First token, ms", "Total, ms", "Time ÷ gistbot's", "Peak MB", "ROUGE-1 / 2"], table
)
