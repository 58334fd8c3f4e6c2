"""How a quiz and its questions performed, from each learner's first attempt.

Later attempts are left out: they follow feedback, and would count one learner several times.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import msgspec
from django.db.models import Min, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import Http404

from assessments.models.attempts import Attempt, ProblemReport
from assessments.models.bank import Template, Variant
from assessments.models.quizzes import Quiz
from assessments.queries import adjustments, regrades
from assessments.rules import fairness, scoring, statistics
from assessments.rules.scoring import ItemMark

_IDS_A_QUERY = 20_000
_Shares = dict[int, dict[int, list[float]]]  # By template id, then by variant id.


@dataclass(frozen=True, slots=True)
class Mistake:
    part: str
    id: str
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class QuestionAnalysis:
    template: Template
    given: int
    figures: statistics.QuestionFigures
    rulings: Mapping[str, scoring.RulingKind]
    statuses: dict[str, Counter[str]]  # By part id.
    mistakes: list[Mistake]
    comparisons: list[fairness.Comparison]
    marks: dict[int, ItemMark]  # By attempt id.

    @property
    def findings(self) -> list[fairness.Comparison]:
        return fairness.findings(self.comparisons)

    @property
    def is_scored(self) -> bool:
        return not self.marks or any(item.worth for item in self.marks.values())

    @property
    def is_suspect(self) -> bool:
        return self.figures.suggests_wrong_key


@dataclass(frozen=True, slots=True, kw_only=True)
class QuizAnalysis:
    attempts: int
    scores: statistics.Distribution
    alpha: statistics.Figure
    questions: list[QuestionAnalysis]

    def question(self, slug: str) -> QuestionAnalysis:
        for question in self.questions:
            if question.template.slug == slug:
                return question
        raise Http404


def analyse(quiz: Quiz) -> QuizAnalysis:
    rows = first_attempts(quiz).values_list(
        "pk", "state", "grade__score", "grade__max_score", "grade__marks_json"
    )
    marks: dict[int, dict[int, ItemMark]] = defaultdict(dict)
    shares: _Shares = defaultdict(lambda: defaultdict(list))
    papers: list[dict[int, tuple[float, float]]] = []
    scores = []
    for attempt_id, state, score, max_score, marks_json in rows:
        items = scoring.read_marks(marks_json)
        for item in items:
            marks[item.template_id][attempt_id] = item
        if state != Attempt.State.GRADED:
            items = [item for item in items if _is_marked(item)]
        elif max_score:
            scores.append(float(score / max_score))
        papers.append(paper := {})
        for item in items:
            if item.worth:
                paper[item.template_id] = item.earned, item.worth
                shares[item.template_id][item.variant_id].append(item.earned / item.worth)

    figures = statistics.question_figures(papers)
    comparisons = fairness.compare_draws(_draws(shares))
    rulings = adjustments.in_force(adjustments.rulings_by_quiz([quiz.pk])[quiz.pk])
    return QuizAnalysis(
        attempts=len(papers),
        scores=statistics.distribution(scores),
        alpha=statistics.cronbach_alpha(papers),
        questions=[
            _question(
                template,
                marks[template.pk],
                figures=figures.get(template.pk, statistics.NO_FIGURES),
                comparisons=comparisons.get(template.pk, []),
                rulings=rulings.get(template.pk, {}),
            )
            for template in regrades.questions_of(quiz)
        ],
    )


def first_attempts(quiz: Quiz) -> QuerySet[Attempt]:
    first = regrades.finished_attempts(quiz).values("learner").annotate(first=Min("pk"))
    return Attempt.objects.filter(pk__in=first.values("first"))


def reports(quiz: Quiz) -> QuerySet[ProblemReport]:
    """Those on the quiz's questions, from its attempts or from practice."""
    on_questions = ProblemReport.objects.filter(
        attempt=None, variant__version__template__in=quiz.items.values("template")
    )
    found = ProblemReport.objects.filter(attempt__quiz=quiz) | on_questions
    related = found.select_related("learner", "variant__version__template")
    return related.defer("variant__document", "variant__version__source")


def _question(template: Template, marks: dict[int, ItemMark], **found: Any) -> QuestionAnalysis:
    statuses: dict[str, Counter[str]] = defaultdict(Counter)
    mistakes: Counter[tuple[str, str]] = Counter()
    for part, count in Counter(chain.from_iterable(m.parts for m in marks.values())).items():
        statuses[part.id][part.status] += count
        if part.mistake:
            mistakes[part.id, part.mistake] += count
    return QuestionAnalysis(
        template=template,
        given=len(marks),
        statuses=dict(statuses),
        mistakes=[Mistake(*which, count) for which, count in mistakes.most_common()],
        marks=marks,
        **found,
    )


def _is_marked(item: ItemMark) -> bool:
    return all(part.status != scoring.PENDING for part in item.parts)


def _draws(scores: _Shares) -> dict[int, list[fairness.Draw]]:
    drawn = dict(_drawn([pk for by_variant in scores.values() for pk in by_variant]))
    return {
        template_id: [fairness.Draw(drawn[pk], own) for pk, own in by_variant.items()]
        for template_id, by_variant in scores.items()
    }


def _drawn(variant_ids: Sequence[int]) -> Iterable[tuple[int, dict[str, fairness.Value]]]:
    for start in range(0, len(variant_ids), _IDS_A_QUERY):
        variants = Variant.objects.filter(pk__in=variant_ids[start : start + _IDS_A_QUERY])
        for pk, text in variants.values_list("pk", Cast("drawn", TextField())):
            drawn = msgspec.json.decode(text)
            yield pk, {name: _comparable(value) for name, value in drawn.items()}


def _comparable(value: Any) -> fairness.Value:
    return value if type(value) in (int, float, str) else msgspec.json.encode(value).decode()
