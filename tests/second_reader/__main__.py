"""Put random programs to the checker and to the second reader, and print every disagreement."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tqdm import tqdm

from .generator.programs import program
from .trial import report, trial

COUNTS = ("proved", "refuted", "undecided", "refused", "abandoned")


def try_seed(seed):
    lines = program(seed)
    result = trial(lines)
    return result, result.fault and f"# seed {seed}\n{report(lines, result.kind)}\n"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.second_reader", description=__doc__)
    parser.add_argument("--count", type=int, default=20_000, help="how many programs")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first; the others follow it")
    parser.add_argument("--jobs", type=int, help="how many processes; by default, one for each core")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    counts, not_judged, faults = Counter(), Counter(), Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for result, text in tqdm(pool.map(try_seed, seeds, chunksize=5), total=len(seeds), disable=None):
            counts += result.counts
            not_judged += result.not_judged
            if text:
                faults[result.kind] += 1
                tqdm.write(text)
    print(f"{len(seeds)} programs:", ", ".join(f"{counts[name]} {name}" for name in COUNTS))
    for title, table in (("verdicts not judged", not_judged), ("disagreements and crashes", faults)):
        print(f"{table.total()} {title}")
        for reason, count in table.most_common():
            print(f"{count:8} {reason}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
