"""Short ways to write a question and answer it."""

from pathlib import Path

import msgspec

from assessments.questions import Variant, build, check, grade, parse

EXAMPLES = Path(__file__).parent / "examples"
LESSON = {"partitions": 6, "graders": 4, "per_partition": 300, "job_ms": 300}


def example(name):
    return parse((EXAMPLES / f"{name}.yaml").read_text())


def source(*parts, top=""):
    """A question whose parts, named a, b, c..., each have these fields."""
    lines = [f"  - {{id: {name}, {part}}}" for name, part in zip("abcdef", parts, strict=False)]
    return "\n".join(["id: q", top, "parts:" if parts else "parts: []", *lines])


def stored(variant):
    """The variant as it comes back from the database."""
    return msgspec.json.decode(msgspec.json.encode(variant, order="sorted"), type=Variant)


def variant_of(*parts, top="", seed=0, **pins):
    return stored(build(parse(source(*parts, top=top)), seed, pins))


def graded(variant, answer, locale="en", part=0):
    key = variant.key.parts[part]
    return grade(variant.key, {key.id: key.from_author(answer)}, locale).parts[part]


def score(part, answer, **options):
    return graded(variant_of(part, **options), answer).score


def problems(*parts, top=""):
    return {problem.code: problem for problem in check(parse(source(*parts, top=top))).problems}
