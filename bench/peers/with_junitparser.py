"""Benchmark peer: counts duplicate (classname, name) pairs with junitparser."""

import sys
from collections import Counter

from junitparser import JUnitXml


def main() -> None:
    reports = map(JUnitXml.fromfile, sys.argv[1:])
    seen = Counter((case.classname, case.name) for report in reports for suite in report for case in suite)
    groups = sum(count > 1 for count in seen.values())
    print(f"records={seen.total()} identities={len(seen)} collision_groups={groups}")


if __name__ == "__main__":
    main()
