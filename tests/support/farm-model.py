"""Spreads a round's images over its machines in simulated time, with the workers' own claiming code.

Arguments: the round's folder, the images, the seconds of a load and of an average image, and a result to
write for each image. Machines and images differ in speed by up to a fifth either way. Prints JSON.
"""

import heapq
import json
import random
import sys
from pathlib import Path

from vred_mcp_bridge.tries import Tries

folder, (images, load, seconds), result = Path(sys.argv[1]), map(int, sys.argv[2:5]), sys.argv[5]
tasks = json.loads((folder / "round.json").read_text())["tasks"]
chance = random.Random(1)
speeds = [chance.uniform(0.8, 1.2) for _ in range(tasks)]
work = [seconds * chance.uniform(0.8, 1.2) for _ in range(images)]
workers = [Tries(folder, task, tasks, images, 3) for task in range(tasks)]
claims = [worker.claims() for worker in workers]
free = sorted((load / speed, task) for task, speed in enumerate(speeds))
ends, counts = [], [0] * tasks
while free:
    now, task = heapq.heappop(free)
    if attempt := next(claims[task], None):
        workers[task].file(attempt, "done").write_text(result)
        counts[task] += 1
        heapq.heappush(free, (now + work[attempt.image] / speeds[task], task))
    else:
        ends.append(now)
        (folder / f"{task}.exited").touch()
shares = [(load + sum(work[task::tasks])) / speed for task, speed in enumerate(speeds)]
ideal = (load * tasks + sum(work)) / sum(speeds)
print(
    json.dumps({"first": ends[0], "last": ends[-1], "ideal": ideal, "fixed": max(shares), "counts": counts})
)
