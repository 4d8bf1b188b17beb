"""Run some notebooks and print the processor time of each step. It calls only what every release exports."""

import json
import sys
import time
from pathlib import Path

import matplotlib

from mathlib.proof import Context

times: list[float] = []
derive = Context.derive


def timed(self: Context, label: str, start: str, *steps: tuple, **options: str) -> object:
    """The steps of one derivation share its time equally."""
    before = time.process_time()
    result = derive(self, label, start, *steps, **options)
    times.extend([(time.process_time() - before) / len(steps)] * len(steps))
    return result


if __name__ == "__main__":
    matplotlib.use("agg")
    Context.derive = timed
    for path in sys.argv[1:]:
        names: dict[str, object] = {}
        for cell in json.loads(Path(path).read_text(encoding="utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), names)
    print(json.dumps(times))
