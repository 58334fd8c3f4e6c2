import sqlite3
import subprocess
from contextlib import closing

import pytest

from benchmarks import paper
from benchmarks.deployment import deployed
from benchmarks.servers import ROOT, SIMGRADE
from tests import stories

ON_POSTGRESQL = pytest.param(False, id="postgresql", marks=pytest.mark.services)


@pytest.mark.parametrize("target_is_embedded", [pytest.param(True, id="sqlite"), ON_POSTGRESQL])
@pytest.mark.parametrize("source_is_embedded", [pytest.param(True, id="sqlite"), ON_POSTGRESQL])
def test_a_restored_site_carries_on_where_the_backup_was_made(
    tmp_path, source_is_embedded, target_is_embedded
):
    backup = tmp_path / "backup.sqlite3"
    with deployed(embedded=source_is_embedded) as site:
        api = site.api()
        _, quiz = paper.draft(api, [stories.SUM], pool_size=5, time_limit=3600)
        paper.publish(api, quiz)
        attempts = [api.post(f"/quizzes/{quiz}/attempts", json={"learner": n}).json() for n in "ab"]
        for attempt in attempts:
            total = stories.total_for(attempt["items"][0]["text"])
            api.put(f"/attempts/{attempt['id']}/items/1", json={"answers": {"total": total}})
        api.post(f"/attempts/{attempts[0]['id']}/submit")
        before = [api.get(f"/attempts/{attempt['id']}").json() for attempt in attempts]
        site.run("backup", backup)
        token = api.headers["Authorization"]

    with deployed(embedded=target_is_embedded) as site:
        site.run("restore", backup)
        api = site.api("another")
        api.headers["Authorization"] = token
        assert [api.get(f"/attempts/{attempt['id']}").json() for attempt in attempts] == before
        assert api.post(f"/attempts/{attempts[1]['id']}/submit").json()["score"] == 1
        assert api.post(f"/quizzes/{quiz}/attempts", json={"learner": "c"}).status_code == 201
        with pytest.raises(subprocess.CalledProcessError, match="exit status 2"):
            site.run("restore", backup)


@pytest.fixture
def simgrade(tmp_path):
    def run(*words, home="home"):
        env = {"SIMGRADE_HOME": str(tmp_path / home), "PYTHONPATH": str(ROOT)}
        ended = subprocess.run([*SIMGRADE, *words], env=env, capture_output=True, text=True)
        return ended.returncode, ended.stderr

    return run


def test_a_backup_needs_a_database_in_use_and_a_restore_one_that_is_not(tmp_path, simgrade):
    backup = tmp_path / "backup.sqlite3"
    assert "This database is empty" in simgrade("backup", backup)[1]
    simgrade("invite", "ada@example.edu")
    assert simgrade("backup", backup) == (0, "")
    assert "This database is in use" in simgrade("restore", backup)[1]


def test_a_backup_holds_no_session(tmp_path, simgrade):
    simgrade("token", "platform")
    with closing(sqlite3.connect(tmp_path / "home/simgrade.sqlite3")) as database, database:
        database.execute("INSERT INTO django_session VALUES ('a-live-key', '', '2099-01-01')")
    simgrade("backup", tmp_path / "backup.sqlite3")
    assert b"a-live-key" not in (tmp_path / "backup.sqlite3").read_bytes()


def test_a_file_that_is_not_from_this_release_or_an_earlier_one_is_refused(tmp_path, simgrade):
    notes, later = tmp_path / "notes.txt", tmp_path / "later.sqlite3"
    notes.write_text("Not a database, though long enough to hold the header of one. " * 9)
    assert simgrade("restore", notes) == (2, f"Error: {notes} is not a simgrade backup.\n")

    simgrade("token", "platform", home="later")
    simgrade("backup", later, home="later")
    with closing(sqlite3.connect(later)) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'assessments', '9999', '2099-01-01')"
        )
    assert "made by a later release" in simgrade("restore", later)[1]
