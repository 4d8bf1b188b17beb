"""A process that builds one folder again for each line on its standard input.

It keeps Sphinx, MathJax and the notebooks' outputs in memory, which is what makes a later build quick.
"""

import logging
import shutil
import sys
from pathlib import Path

from mathlib.book.build import build_here

BUILT, FAILED = "\0built", "\0failed"  # the last line that each build prints


def main(folder: Path, output: Path) -> None:
    logging.disable(logging.INFO)  # after one build, the kernels' routine messages would be printed
    shutil.rmtree(output.parent, ignore_errors=True)
    for _ in sys.stdin:
        result = build_here(folder, "html", output, strict=False, afresh=False)
        sys.stderr.flush()
        print("", BUILT if result == 0 else FAILED, sep="\n", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
