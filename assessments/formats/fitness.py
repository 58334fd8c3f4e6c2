"""Putting a draft through the checks that publishing runs, so that its faults show at once."""

from assessments import questions
from assessments.formats import yaml_text
from assessments.formats.draft import Draft

# Every row of a data set with up to twice this many is built.
_SAMPLES = 100
_FAULTS_OF_A_ROW = {"expression-failed", "duplicate-options", "key-not-right"}
# The other platform asked such questions, so they are not held back here.
_WAIVABLE = {"duplicate-options", "guessable", "key-not-right", "rounded-value"}


def fit_source(heading: dict[str, object], draft: Draft) -> str:
    """The question file. Raises InvalidQuestion or UnfitVariant if it does not parse and build."""
    while True:
        source = yaml_text.dump(heading | draft.fields())
        question = questions.parse(source)
        problems = _problems(question)
        if not (_drop_rows(draft, question, problems) or _waive(draft, problems)):
            break
    if problems:
        questions.build(question, seed=0)
    for problem in problems:
        draft.note(f"Edit it before it is published. {problem}")
    return source


def _problems(question: questions.Question) -> tuple[questions.Problem, ...]:
    return () if questions.looks_fit(question) else questions.check(question, _SAMPLES).problems


def _drop_rows(
    draft: Draft, question: questions.Question, problems: tuple[questions.Problem, ...]
) -> bool:
    cause = next((problem for problem in problems if problem.code in _FAULTS_OF_A_ROW), None)
    sound = [row for row in draft.rows if _builds(question, dict(row))] if cause else []
    if not 0 < len(sound) < len(draft.rows):
        return False
    draft.note(
        f"{len(draft.rows) - len(sound)} of its {len(draft.rows)} rows were left out. {cause}"
    )
    draft.rows = sound
    return True


def _builds(question: questions.Question, row: dict[str, object]) -> bool:
    try:
        questions.build(question, 0, row)
    except questions.UnfitVariant:
        return False
    return True


def _waive(draft: Draft, problems: tuple[questions.Problem, ...]) -> bool:
    new = [problem for problem in problems if problem.code in _WAIVABLE - draft.waived]
    for problem in new:
        draft.waived.add(problem.code)
        draft.note(f"The check {problem.code} is waived; look into it. {problem}")
    return bool(new)
