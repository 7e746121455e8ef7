"""Sums gcov's JSON, from standard input, over src/runtime. With --missed, lists what never ran."""
import json
import sys
from collections import defaultdict
from pathlib import Path

RUNTIME = Path(__file__).resolve().parent.parent / "src/runtime"
LEAST_SHARE = 0.9


def read_lines() -> dict[Path, dict[int, bool]]:
    """Whether each line ran, in any of the objects that it was compiled into."""
    files: dict[Path, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for report in map(json.loads, sys.stdin):
        for file in report["files"]:
            path = Path(report["current_working_directory"], file["file"]).resolve()
            if RUNTIME in path.parents and path.exists():
                for line in file["lines"]:
                    files[path.relative_to(RUNTIME)][line["line_number"]] |= line["count"] > 0
    return files


def describe(name: str, ran: list[bool]) -> str:
    return f"{name:12}{sum(ran):6} of{len(ran):6}{sum(ran) / len(ran):8.1%}"


def main() -> None:
    folders: dict[str, list[bool]] = defaultdict(list)
    for path, lines in sorted(read_lines().items()):
        folders[path.parts[0]] += lines.values()
        missed = sorted(number for number, ran in lines.items() if not ran)
        if missed and "--missed" in sys.argv:
            print(f"{path}:", *missed)
    everything = [ran for lines in folders.values() for ran in lines]
    for name, ran in [*folders.items(), ("runtime", everything)]:
        print(describe(name, ran))
    if sum(everything) < LEAST_SHARE * len(everything):
        sys.exit(f"The tests must reach {LEAST_SHARE:.0%} of the runtime's lines.")


if __name__ == "__main__":
    main()
