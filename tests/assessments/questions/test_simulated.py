import math
from fractions import Fraction

import pytest

from assessments.questions import TIMELINE_MARKER, UnfitVariant, build, explanation_html, grade
from tests.assessments.questions.asking import LESSON, example, graded, stored, variant_of

DRAIN = "type: duration, answer: =sim.drain_time, tolerance: 1%"
CATCH_UP = "type: duration, answer: =sim.catch_up_time, tolerance: 1%"


def scenario(broker, consumers, *entries, more=""):
    workload = ", ".join(f"{{{entry}}}" for entry in entries)
    return (
        f"scenario: {{broker: {{{broker}}}, consumers: {{{consumers}}},"
        f" workload: [{workload}], {more}}}"
    )


def paused_stream(partitions, consumers):
    return scenario(
        f"type: kafka, partitions: {partitions}",
        f"count: {consumers}",
        "jobs: 40000000, job_time: 0.4 ms, rate: 20000",
        more="events: [{at: 0, pause: 5 min}]",
    )


GRADERS = scenario("type: kafka, partitions: 6", "count: 4", "jobs: 1800, job_time: 300 ms")
HOT_PARTITION = scenario(
    "type: kafka, partitions: 12",
    "count: 24",
    "jobs: 300, job_time: 24, keys: 1, partition: 7",
    "jobs: 840, job_time: 24",
)


def test_the_grading_backlog():
    variant = stored(build(example("grading-backlog"), 0, LESSON))
    assert variant.key.parts[0].answer == 180
    assert graded(variant, "3 min").status == "right"
    assert (graded(variant, "135").status, graded(variant, "135").mistake) == (
        "wrong",
        "even-split",
    )


def test_the_key_is_the_busiest_graders_work_for_any_draw():
    question = example("grading-backlog")
    for seed in range(20):
        variant = build(question, seed)
        drawn = variant.params
        jobs = math.ceil(drawn["partitions"] / drawn["graders"]) * drawn["per_partition"]
        assert variant.key.parts[0].answer == jobs * drawn["job_ms"] / 1000


@pytest.mark.parametrize(
    ("part", "top", "typed", "mistake"),
    [
        (DRAIN, HOT_PARTITION, 1140 * 24 / 12, "average-not-busiest"),
        (DRAIN, HOT_PARTITION, 1140 * 24 / 24, "ignored-cap"),
        (DRAIN, HOT_PARTITION, "148", "unit-slip"),
        (DRAIN, GRADERS, "180000", "unit-slip"),
        (DRAIN, GRADERS, "77", None),
        (DRAIN, scenario("type: sqs", "count: 2", "jobs: 4, job_time: 1, failures: 1"), 2, None),
        (CATCH_UP, paused_stream(10, 10), 6_000_000 / 25_000, "ignored-arrivals"),
        (CATCH_UP, paused_stream(12, 20), 6_000_000 / (50_000 - 20_000), "ignored-cap"),
        ("type: number, answer: =sim.peak_concurrency", HOT_PARTITION, 24, "ignored-cap"),
    ],
)
def test_built_in_mistakes(part, top, typed, mistake):
    result = graded(variant_of(part, top=top), typed)
    assert (result.status, result.mistake, bool(result.feedback)) == (
        "wrong",
        mistake,
        bool(mistake),
    )


def test_a_built_in_mistake_that_is_the_key_is_left_out():
    even = scenario("type: kafka, partitions: 6", "count: 6", "jobs: 2400, job_time: 200 ms")
    assert [band.mistake for band in variant_of(DRAIN, top=even).key.parts[0].bands] == [None]


def test_a_learners_arithmetic_is_right_for_a_run_of_whole_jobs_without_a_tolerance():
    variant = variant_of("type: duration, answer: =sim.catch_up_time", top=paused_stream(10, 10))
    assert [graded(variant, typed).score for typed in ("20 min", "1201")] == [1, 0]
    assert variant.key.parts[0].shown == "1200 s"


def test_a_mistake_made_by_changing_the_scenario():
    mistake = (
        "mistakes: [{id: pooled, set: {broker.type: sqs}, feedback: 'Not {{ sim.drain_time }}.'}]"
    )
    part = graded(variant_of(f"{DRAIN}, {mistake}", top=GRADERS), "135")
    assert (part.mistake, part.feedback) == ("pooled", "Not 135.")


@pytest.mark.parametrize(
    ("change", "seconds"),
    [
        ("set: {consumers.count: 6}", 90),
        ("set: {consumers: {count: 12}, broker: {partitions: 12}}", 45),
        ("set: {'workload[0].jobs': 600}", 60),
        ("set: {workload.job_time: 1}", 600),
        ("set: {consumers: null}", 540),
        ("set: {consumers.count: 12}, then: {at: 0.1, add_partitions: 6}", 90),
    ],
)
def test_named_runs(change, seconds):
    top = (
        f"{GRADERS}\nruns: {{other: {{{change}}}}}"
        f"\nparams: {{saved: =sim.drain_time - runs.other.drain_time}}"
    )
    variant = variant_of("type: duration, answer: =runs.other.drain_time", top=top)
    assert (variant.key.parts[0].answer, variant.params["saved"]) == (seconds, 180 - seconds)


def test_a_scenario_that_cannot_run_names_its_field_and_the_parameters():
    top = "params: {n: {choice: [0]}}\n" + GRADERS.replace("count: 4", "count: =n")
    with pytest.raises(UnfitVariant, match=r"scenario\.consumers\.count: .*n=0"):
        variant_of(DRAIN, top=top)


@pytest.mark.parametrize(
    ("part", "top", "arithmetic"),
    [
        (DRAIN, GRADERS, "600 jobs × 0.3 s = 180 s"),
        (DRAIN, HOT_PARTITION, "370 jobs × 24 s = 8,880 s"),
        (
            DRAIN,
            scenario("type: sqs", "count: 6", "jobs: 50, job_time: 60"),
            "9 rounds × 60 s = 540 s",
        ),
        (
            DRAIN,
            scenario("type: bullmq", "count: 4, concurrency: 10", "jobs: 2400, job_time: 0.2"),
            "2,400 jobs ÷ 40 at once × 0.2 s = 12 s",
        ),
        (
            DRAIN,
            scenario(
                "type: sqs_fifo",
                "count: 40",
                "jobs: 6000, job_time: 0.2, keys: 1",
                "jobs: 2000, job_time: 0.2, keys: 2",
            ),
            "6,000 jobs × 0.2 s = 1,200 s",
        ),
        (
            DRAIN,
            scenario("type: rabbitmq", "count: 2, slowdown: [100, 1]", "jobs: 100, job_time: 0.1"),
            "50 jobs × 10 s = 500 s",
        ),
        (CATCH_UP, paused_stream(10, 10), "6,000,000 ÷ (25,000 − 20,000) = 1,200 s"),
        (CATCH_UP, paused_stream(12, 10), "never catches up"),
        ("type: number, answer: =sim.drain_time / 60", GRADERS, "180 ÷ 60 = 3"),
        ("type: number, answer: '=sim.jobs_per_consumer[3] * 2'", GRADERS, "is 300 × 2 = 600"),
        (
            "type: number, answer: =0 if sim.lost else ceil(sim.jobs / 7)",
            GRADERS,
            "is ceil(1800 ÷ 7)",
        ),
    ],
)
def test_a_run_explains_itself_in_arithmetic_that_comes_to_the_key(part, top, arithmetic):
    explanation = variant_of(part, top=top).explanation
    assert arithmetic in explanation.markdown
    assert arithmetic in explanation.html


@pytest.mark.parametrize(
    "more",
    [
        "events: [{at: 1, scale_to: 3}]",
        "events: [{at: 1, pause: 10}]",
        "downstream: {write_time: 1}",
    ],
)
def test_the_average_is_not_blamed_where_something_else_delays_the_run(more):
    top = scenario("type: kafka, partitions: 6", "count: 4", "jobs: 60, job_time: 1", more=more)
    mistakes = [band.mistake for band in variant_of(DRAIN, top=top).key.parts[0].bands]
    assert "average-not-busiest" not in mistakes


def test_an_author_can_leave_the_timeline_out():
    for explanation in ("", "explanation: Add it up."):
        variant = variant_of(DRAIN, top=f"{GRADERS}\ntimeline: false\n{explanation}")
        assert variant.explanation.markdown
        assert TIMELINE_MARKER not in variant.explanation.html


def test_the_timeline_is_drawn_at_review_time_where_the_author_put_it():
    variant = variant_of(
        DRAIN, top=f"{GRADERS}\nexplanation: 'See {{{{ timeline }}}} then {{{{ working }}}}'"
    )
    assert variant.explanation.html.startswith(f"<p>See</p>\n{TIMELINE_MARKER}\n<p>then</p>\n<ol>")
    assert "<svg" not in variant.explanation.html
    assert explanation_html(variant).startswith("<p>See</p>\n<figure><svg")


@pytest.fixture(scope="module")
def captions():
    pins = {"workers": 24, "languages": 6, "unit": "track"}
    return stored(build(example("caption-groups"), 0, pins))


def test_the_right_option_is_whichever_wins_in_this_variant(captions):
    assert captions.key.parts[0].answer == "track"
    assert build(example("caption-groups"), 0, {"unit": "video"}).key.parts[0].answer == "video"


def test_an_options_feedback_is_what_happened_when_it_ran(captions):
    assert "the last job ended at 10 min" in graded(captions, "channel").feedback
    assert "order was not guaranteed" in graded(captions, "The edit").feedback


def test_an_options_feedback_says_why_it_is_wrong(captions):
    assert graded(captions, "edit").feedback.endswith("Goal missed: “order is guaranteed”.")
    assert graded(captions, "video").feedback.endswith("Another option has a lower drain time.")
    assert graded(captions, "track").feedback.endswith("order was guaranteed.")


def test_the_workload_table(captions):
    assert "| 1 (news) | 1 | 6 | 100 | 600 | 500 ms |" in captions.sheet.text
    assert "<th>Tracks in each video</th>" in captions.sheet.html


@pytest.mark.parametrize(
    ("design", "status", "earned"),
    [
        ({"key": "track", "consumers.count": 6}, "right", 1),
        ({"key": "video", "consumers": {"count": "10"}}, "right", 1),
        ({"key": "track", "consumers.count": 5}, "partial", "1/2"),
        ({"key": "channel", "consumers.count": 10}, "partial", "1/2"),
        ({"key": "job", "consumers.count": 10}, "wrong", 0),
        ({"key": "track", "consumers.count": 11}, "unreadable", 0),
        ({"key": "track"}, "unreadable", 0),
        ({"key": "track", "consumers.count": 6, "workload": []}, "unreadable", 0),
    ],
)
def test_a_design_is_simulated_against_its_goals(captions, design, status, earned):
    # 4,800 jobs of half a second take 400 s on six consumers, and 480 s on five.
    part = graded(captions, design, part=1)
    assert (part.status, part.score) == (status, Fraction(earned))


def test_the_design_shown_as_the_key_passes(captions):
    assert graded(captions, captions.key.parts[1].answer, part=1).status == "right"


def test_a_design_within_a_budget():
    variant = variant_of(
        "type: design, controls: {consumers.count: {min: 1, max: 20},"
        " broker.partitions: {min: 1, max: 20}},"
        " goals: [sim.drain_time <= base.drain_time / 2,"
        " design.consumers.count + design.broker.partitions <= 12]",
        top=GRADERS,
    )
    assert variant.key.parts[0].answer == {"consumers.count": 6, "broker.partitions": 6}
    assert graded(variant, {"consumers.count": 9, "broker.partitions": 9}).score == Fraction(1, 2)


def test_an_expensive_design_waits_for_a_worker():
    top = scenario(
        "type: sqs", "count: 1", "jobs: 25000, job_time: {distribution: uniform, min: 1, max: 2}"
    )
    part = (
        "type: design, controls: {consumers.count: {min: 1, max: 4}},"
        " goals: [sim.drain_time < 30000]"
    )
    key, answers = variant_of(part, top=top).key, {"a": {"consumers.count": 2}}
    assert grade(key, answers, defer_expensive=True).pending
    assert grade(key, answers).score == 1


def test_options_ticked_or_ordered_by_simulation():
    options = ", ".join(f"{{text: n{n}, set: {{consumers.count: {n}}}}}" for n in (2, 6, 3))
    variant = variant_of(
        f"type: multi_choice, goals: [sim.drain_time <= 180], options: [{options}]",
        f"type: order, minimize: sim.drain_time, options: [{options}]",
        top=GRADERS,
    )
    assert [key.answer for key in variant.key.parts] == [["n6", "n3"], ["n6", "n3", "n2"]]
