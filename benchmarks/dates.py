"""Print pairs for a toy task: rewrite a date as ISO 8601. No date comes twice.

python benchmarks/dates.py > dates.jsonl
"""

import datetime
import json
import random

FORMS = ["%d %B %Y", "%B %d, %Y", "%A, %d %b %Y", "%d/%m/%Y", "%b %d %Y", "%d.%m.%Y"]

chance = random.Random(0)
for days in chance.sample(range(40_000), 10_000):
    date = datetime.date(1930, 1, 1) + datetime.timedelta(days)
    source = date.strftime(chance.choice(FORMS)).lstrip("0")
    print(json.dumps({"source": source, "target": date.isoformat()}))
