"""Rewrites the workloads in shapes that the product was not tuned to, and makes logs for diagnose."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path

RUNNERS = Path(__file__).resolve().parent.parent / "tests/fixtures/runners"
TAG = re.compile(r'<testcase (classname="[^"]*") (name="[^"]*") (time="[^"]*")')
SIZE = 20_000_000


def cjk(xml: str) -> str:
    return xml.replace("test_", "試験の").replace("tests.", "単体.")


def deep(xml: str) -> str:
    opening = "".join(f'<testsuite name="level {n}">' for n in range(40))
    return xml.replace("<testsuites>", f"<testsuites>{opening}").replace(
        "</testsuites>", "</testsuite>" * 40 + "</testsuites>"
    )


def relabelled(label: str) -> Callable[[str], bytes]:
    return lambda xml: cjk(xml).replace("UTF-8", label, 1).encode(label)


# Each shape is a workload and a change to its files.
SHAPES: dict[str, tuple[str, Callable[[str], bytes]]] = {
    "other attributes first": ("dense", lambda xml: TAG.sub(r'<testcase assertions="1" \3 id="7" \2 \1', xml).encode()),
    "single quotes": ("dense", lambda xml: xml.replace('"', "'").encode()),
    "CRLF, a line per attribute": ("dense", lambda xml: TAG.sub("\r\n<testcase\r\n \\1\r\n \\2\r\n \\3", xml).encode()),
    "CRLF logs": ("logs", lambda xml: xml.replace("\n", "\r\n").encode()),
    "namespace": ("dense", lambda xml: xml.replace("<testsuites>", '<testsuites xmlns="urn:junit">').encode()),
    "deep suites": ("retries", lambda xml: deep(xml).encode()),
    "CJK names": ("retries", lambda xml: cjk(xml).encode()),
    "UTF-16": ("dense", relabelled("UTF-16")),
    "Shift_JIS": ("dense", relabelled("Shift_JIS")),
    "ISO-8859-1": ("dense", lambda xml: xml.replace("UTF-8", "ISO-8859-1").replace("test_", "tést_").encode("latin-1")),
}


def write(folder: Path, files: Iterable[bytes]) -> list[Path]:
    folder.mkdir()
    for index, content in enumerate(files):
        (folder / f"report-{index:05}.xml").write_bytes(content)
    return sorted(folder.iterdir())


def repeated(unit: bytes) -> bytes:
    return unit * (SIZE // len(unit))


def runner_reports() -> bytes:
    """Each runner's report of a failed run, over and over, with its test names made unique."""
    reports = b"".join(path.read_bytes() for path in sorted(RUNNERS.glob("*/failure.xml")))
    reports = re.sub(rb"<\?xml.*?\?>|</?testsuites[^>]*>", b"", reports)
    copies = (reports.replace(b' name="', b' name="%d ' % n) for n in range(SIZE // len(reports)))
    return b"<testsuites>" + b"".join(copies) + b"</testsuites>"


def logs() -> dict[str, bytes]:
    place = {"physicalLocation": {"artifactLocation": {"uri": "src/a.py"}, "region": {"startLine": 3}}}
    result = {
        "ruleId": "F401",
        "level": "error",
        "message": {"text": "os is imported but unused"},
        "locations": [place],
    }
    return {
        "plain noise": repeated(
            b"2027-01-02 03:04:05.678 INFO  [worker-3] compiling module cart::checkout (17 of 412)\n"
        )
        * 5,
        "coloured noise": repeated(b"\x1b[32m   Compiling\x1b[0m cart v0.1.0 (List<String> & co) 41%\r\x1b[K done\r\n"),
        "JSON lines": repeated(b'{"level":"info","time":1735787045,"msg":"request done","path":"/v1/cart","ms":12}\n'),
        "runner reports": runner_reports(),
        "SARIF": json.dumps({"version": "2.1.0", "runs": [{"results": [result] * 50_000}]}, indent=2).encode(),
    }
