"""How soon a cut link between the core's host and the bridge's holds the arm. Run it under tests/loopback."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from hosts import cut_the_link

# The cut follows a target at once, which is the worst case.
delays = [last["stopped"]["time"] - cut_at for last, cut_at in (cut_the_link() for _ in range(3))]
print(f"Cut link to hold, worst of {len(delays)}: {max(delays):.2f} s (target: 0.5 s)")
