"""`python -m tools.evaluate [JOB...]`. A job prints its figures as lines of text."""

import sys
from importlib import import_module

JOBS = (
    "transitions",
    "views",
    "sport",
    "numbers",
    "names",
    "boards",
    "replays",
    "audio",
    "highlights",
    "guide",
)
# These need the training environment, or take long, and run only when named.
EXTRA_JOBS = ("strategies", "baselines.numbers", "baselines.audio", "baselines.descriptors")

for job in sys.argv[1:] or JOBS:
    if job not in JOBS + EXTRA_JOBS:
        sys.exit(f"choose from: {', '.join(JOBS + EXTRA_JOBS)}")
    for line in import_module(f"tools.evaluate.{job}").report():
        print(f"{job}: {line}", flush=True)
