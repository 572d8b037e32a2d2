"""Measures the product beside its peers and prints Markdown tables. `bench/run` builds what it needs and calls it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import shapes

HERE = Path(__file__).resolve().parent
WORKLOADS = ["dense", "logs", "many-files", "retries", "escaped"]
Command = Sequence[str | Path]


def cpu_ms(command: Command) -> float:
    usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2]
    return 1000 * (usage.ru_utime + usage.ru_stime)


def peak_mib(command: Command) -> float:
    """Through GNU time, because a child of this process would inherit its peak."""
    run = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    return int(run.stderr.split()[-1]) / 1024


def output_of(command: Command) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout


def size_of(files: Sequence[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


@dataclass
class Bench:
    programs: Path
    scratch: Path
    runs: int

    def files(self, workload: str) -> list[Path]:
        return sorted((self.scratch / workload).iterdir())

    def cli(self, *arguments: str | Path) -> Command:
        return [self.programs / "cli", *arguments]

    def audit(self, files: Sequence[Path], *flags: str | Path) -> Command:
        return self.cli(*files, "--format", "json", *flags)

    def versus(self, base: Command, other: Command, runs: int | None = None) -> tuple[float, float, float]:
        """Both medians, and the median ratio of runs taken in turn."""
        pairs = [(cpu_ms(base), cpu_ms(other)) for _ in range(runs or self.runs)]
        return median(a for a, _ in pairs), median(b for _, b in pairs), median(b / a for a, b in pairs)

    def peers(self) -> None:
        peers: list[tuple[Command, int]] = [
            ([self.programs / "quick-xml"], self.runs),
            ([self.programs / "expat"], self.runs),
            ([sys.executable, HERE / "peers/with_junitparser.py"], 3),
        ]
        expected = json.loads((self.scratch / "expected.json").read_text())
        heading("Workload", "Input", "CPU time", "Peak memory", "quick-xml", "expat", "junitparser")
        for name in WORKLOADS:
            files, counts = (
                self.files(name),
                [expected[name][key] for key in ("records", "identities", "collision_groups")],
            )
            ours = self.audit(files)
            summary = json.loads(output_of(ours))["summary"]
            assert [summary[key] for key in ("testcases", "unique_identities", "collision_groups")] == counts, name
            times, cells = [], []
            for peer, runs in peers:
                theirs = [*peer, *files]
                assert [int(word.split(b"=")[1]) for word in output_of(theirs).split()[:3]] == counts, peer
                mine, _, ratio = self.versus(ours, theirs, runs)
                times.append(mine)
                cells.append(f"{ratio:.2f}x, {peak_mib(theirs):.0f} MiB")
            row(name, f"{size_of(files) / 1e6:.0f} MB", f"{times[0]:.1f} ms", f"{peak_mib(ours):.1f} MiB", *cells)

    def interfaces(self) -> None:
        names = ["rust", "c", "c++", "go"]
        heading("Workload", "CLI", "Rust", "C", "C++", "Go")
        for workload in ["tiny", "dense", "logs", "retries"]:
            files = self.files(workload)
            results = [self.versus(self.audit(files), [self.programs / name, *files]) for name in names]
            row(workload, f"{results[0][0]:.1f} ms", *(f"{ratio:.2f}x" for *_, ratio in results))

    def cost(self, base: Sequence[Path], files: Sequence[Path], command: Command, also_read: int = 0) -> str:
        """Time for each byte read and written, against the default's on `base`."""
        default, result = self.audit(base), output_of(command)
        assert b"INVALID" not in result[:10] and b'"invalid"' not in result[:60], command
        _, time, ratio = self.versus(default, command, min(self.runs, 5))
        moved = (size_of(files) + also_read + len(result)) / (size_of(base) + len(output_of(default)))
        return f"{time:.0f} ms, {ratio / moved:.2f}x"

    def options(self) -> None:
        flags = [
            f"--identity={name}" for name in ("suite-class-name", "gitlab", "testrail", "suite,hostname,file,name")
        ]
        flags += ["--scope=file", "--scope=dir", "--strict", "--baseline"]
        flags += [f"--format={name}" for name in ("text", "github", "markdown", "sarif")]
        heading("Option", "dense", "retries")
        for flag in flags:
            cells = []
            for files in map(self.files, ("dense", "retries")):
                baseline = self.scratch / "baseline.json"
                stored = baseline.write_bytes(output_of(self.audit(files))) if flag == "--baseline" else 0
                cells.append(self.cost(files, files, self.audit(files, flag, *([baseline] if stored else [])), stored))
            row(f"`{flag}`", *cells)

    def shapes(self) -> None:
        heading("Shape", "Made from", "Cost")
        for index, (name, (workload, change)) in enumerate(shapes.SHAPES.items()):
            base = self.files(workload)
            files = shapes.write(self.scratch / f"shape{index}", (change(file.read_text()) for file in base))
            row(name, workload, self.cost(base, files, self.audit(files)))
        files = shapes.write(self.scratch / "runners", [shapes.runner_reports()])
        row("real runners' reports", "against dense", self.cost(self.files("dense"), files, self.audit(files)))
        base = self.files("many-files")
        copies = (file.read_bytes().replace(b'classname="', b'classname="%d' % n) for n in range(50) for file in base)
        files = shapes.write(self.scratch / "globbed", copies)
        row(
            f"a glob of {len(files):,} files",
            "many-files",
            self.cost(base, files, self.audit([self.scratch / "globbed/**/*.xml"])),
        )

    def diagnose(self) -> None:
        heading("Log", "Size", "Speed", "Peak memory")
        for name, content in shapes.logs().items():
            (self.scratch / "job.log").write_bytes(content)
            # With status 0, no copy of the output is left behind.
            command = self.cli("diagnose", self.scratch / "job.log", "--exit-code=0", "--root", self.scratch / "tiny")
            speed = len(content) / 1000 / median(cpu_ms(command) for _ in range(5))
            row(name, f"{len(content) / 1e6:.0f} MB", f"{speed:.0f} MB/s", f"{peak_mib(command):.0f} MiB")

    def scale(self) -> None:
        generate(self.scratch / "ten", "1", "10")
        heading("At ten times the size", "Time", "Peak memory")
        for name in WORKLOADS:
            small, large = self.audit(self.files(name)), self.audit(self.files(f"ten/{name}"))
            row(name, f"{self.versus(small, large, 5)[2]:.1f}x", f"{peak_mib(large) / peak_mib(small):.1f}x")
        copies = (
            file.read_bytes().replace(b'"tests.', b'"t%d.' % n) for n in range(5) for file in self.files("ten/dense")
        )
        huge = self.audit(shapes.write(self.scratch / "huge", copies))
        row("ten million cases", f"{cpu_ms(huge):.0f} ms", f"{peak_mib(huge):.0f} MiB")


def generate(folder: Path, seed: str, scale: str) -> None:
    subprocess.run([sys.executable, HERE / "workloads.py", folder, "--seed", seed, "--scale", scale], check=True)


def main() -> None:
    every: list[Callable[[Bench], None]] = [
        Bench.peers,
        Bench.interfaces,
        Bench.options,
        Bench.shapes,
        Bench.diagnose,
        Bench.scale,
    ]
    tables = {table.__name__: table for table in every}
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("programs", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--seed", default="1")
    parser.add_argument("--runs", type=int, default=21)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch), args.seed, "1")
        for name in args.only:
            tables[name](Bench(args.programs, Path(scratch), args.runs))


if __name__ == "__main__":
    main()
