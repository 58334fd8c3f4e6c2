"""How fast questions are parsed, built and graded: `python -m benchmarks.questions`."""

import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import starmap
from pathlib import Path
from statistics import median

import msgspec

from assessments import questions
from assessments.cli.files import question_files

BANK = Path(questions.__file__).parents[1] / "bank"
SEED = random.SystemRandom().getrandbits(63)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def pool_rate(source: str, size: int) -> tuple[float, list[questions.Variant]]:
    """Checked variants a CPU-second, from the file's text, with nothing remembered."""
    pool: list[questions.Variant] = []
    spent = cpu_seconds(
        lambda: pool.extend(questions.draw_pool(questions.parse(source), size, SEED))
    )
    return len(pool) / spent, pool


def grading_times(pools: list[list[questions.Variant]]) -> dict[str, list[float]]:
    """Microseconds for each part type, for an answer that is right for another variant."""
    times: dict[str, list[float]] = {}
    for pool in pools:
        for index, part in enumerate(pool[0].key.parts):
            cases = [
                (
                    questions.Key((variant.key.parts[index],)),
                    {part.id: _answer(variant, other, index)},
                )
                for variant, other in zip(pool[:50], pool[::-1], strict=False)
            ]
            spent = cpu_seconds(partial(list, starmap(questions.grade, cases)))
            times.setdefault(part.type, []).append(spent / len(cases) * 1e6)
    return times


def _answer(variant: questions.Variant, other: questions.Variant, index: int) -> object:
    key = variant.key.parts[index]
    return other.key.parts[index].response if key.kept_as_typed else key.response


def command_seconds(*arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-m", "assessments", *arguments], check=True, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    files = question_files([BANK])
    sources = [file.read_text() for file in files]
    pool_rate(sources[0], 1)  # Loads the libraries that are imported on first use.
    rows = []
    for size in (20, 200):
        rates, pools = zip(*(pool_rate(source, size) for source in sources), strict=True)
        measured = f"{median(rates):,.0f} (slowest {min(rates):,.0f})"
        rows.append(
            (f"checked variants a CPU-second, median template, pool of {size}", measured, "500")
        )
    for kind, times in sorted(grading_times(list(pools)).items()):
        target = "simulated" if kind == "design" else "under 50 µs"
        rows.append((f"grading a part: {kind}", f"{median(times):,.0f} µs", target))
    sizes = [len(msgspec.json.encode(pool[0])) for pool in pools]
    rows.append(("a stored variant, median", f"{median(sizes) / 1000:.1f} KB", ""))
    parsing = median(cpu_seconds(partial(questions.parse, source)) for source in sources)
    rows.append(("parsing a template, median", f"{parsing * 1000:.1f} ms", ""))
    graded = median(command_seconds("grade", str(file)) for file in random.sample(files, 5))
    rows.append(("`simgrade grade`, start to end", f"{graded:.2f} s", "under 0.5 s"))
    checked = command_seconds("check", str(BANK))
    rows.append((f"`simgrade check` of {len(files)} templates", f"{checked:.1f} s", "under 30 s"))
    print("| what | measured | target |\n| --- | --- | --- |")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
