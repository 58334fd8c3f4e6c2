"""The picture of a run."""

from xml.etree import ElementTree

import pytest

import simulator
from simulator.timeline import BUSIEST, WORK, svg, svg_file
from tests.simulator.random_scenarios import BROKERS, random_scenario


def run(partitions, consumers, *workload, **more):
    broker = {"type": "kafka", "partitions": partitions}
    scenario = {"broker": broker, "consumers": {"count": consumers}, "workload": list(workload)}
    return simulator.run(simulator.Scenario.parse(scenario | more))


def texts(picture):
    return [text.text for text in ElementTree.fromstring(picture).iterfind(".//{*}text")]


def bars(picture, colour):
    """Where each bar of a colour starts and how wide it is, in whole percent."""
    boxes = ElementTree.fromstring(picture).iterfind(f".//{{*}}rect[@fill='{colour}']")
    return [tuple(round(float(box.get(size)[:-1])) for size in ("x", "width")) for box in boxes]


def test_consumers_with_half_the_work_stop_halfway():
    picture = svg(run(6, 4, {"jobs": 1800, "job_time": 0.3}))
    assert texts(picture)[:5] == [
        "Finishes at 3 min",
        "consumers 0 and 1 (busiest)",
        "600 jobs each",
        "consumers 2 and 3",
        "300 jobs each",
    ]
    assert (bars(picture, BUSIEST), bars(picture, WORK)) == ([(0, 100)], [(0, 50)])


def test_a_screen_reader_is_told_what_the_picture_shows():
    root = ElementTree.fromstring(svg(run(1, 4, {"jobs": 3, "job_time": 2})))
    assert root.get("role") == "img"
    assert root.find("{*}title").text == (
        "Timeline. Finishes at 6 s; consumer 0: 3 jobs; consumers 1 to 3: idle."
    )


def test_a_few_jobs_are_drawn_one_by_one():
    assert bars(svg(run(1, 1, {"jobs": 4, "job_time": 1})), WORK) == [
        (start, 25) for start in (0, 25, 50, 75)
    ]


def test_a_pause_and_the_catching_up_are_shown():
    stream = {"job_time": 0.0004, "rate": 20_000}
    picture = svg(run(10, 10, stream, events=[{"at": 0, "pause": 300}], until="caught_up"))
    assert {"Catches up 20 min after the pause", "paused"} <= set(texts(picture))
    assert bars(picture, WORK) == [(20, 80)]


def test_a_consumer_that_seldom_works_is_not_drawn_as_busy():
    picture = svg(run(1, 1, {"jobs": 5000, "job_time": 0.01, "rate": 1, "start": 0.5}))
    boxes = ElementTree.fromstring(picture).findall(f".//{{*}}rect[@fill='{WORK}']")
    solid = [box for box in boxes if box.get("fill-opacity") == "1"]
    assert boxes
    # A frame that happens to fall inside a job still paints its whole step.
    assert sum(float(box.get("width")[:-1]) for box in solid) < 10


def test_a_run_that_cannot_finish_says_so():
    assert texts(svg(run(1, 1, {"jobs": 1, "job_time": 1, "poison": True})))[0] == "Never finishes"


def test_runs_in_one_file_share_a_time_scale_and_their_names_stay_text():
    slow, fast = (run(count, count, {"jobs": 400, "job_time": 1}) for count in (1, 4))
    picture = svg_file({"<slow> & sure": slow, "fast": fast})
    assert texts(picture)[0] == "<slow> & sure: Finishes at 6 min 40 s"
    assert bars(picture, WORK) == [(0, 100), (0, 25)]


def test_the_picture_of_a_huge_group_stays_small():
    jobs = {"jobs": 5000, "job_time": {"distribution": "exponential", "mean": 1}}
    assert len(svg(run(500, 500, jobs))) < 50_000


@pytest.mark.parametrize("broker", BROKERS)
def test_any_run_is_drawn_inside_the_frame_with_no_styles(broker):
    for seed in range(4):
        picture = svg(simulator.run(simulator.Scenario.parse(random_scenario(broker, seed))))
        assert "style" not in picture
        drawn = bars(picture, WORK) + bars(picture, BUSIEST)
        assert max(start + width for start, width in drawn) in (99, 100, 101)
