import json
import logging
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

from django.urls import resolve

from assessments.site import home
from assessments.site.logs import JsonFormatter


def test_the_secret_key_is_made_once_and_kept_private(tmp_path):
    folder = tmp_path / "home"
    with ThreadPoolExecutor(4) as pool:
        (key,) = set(pool.map(home.secret_key, [folder] * 8))
    assert len(key) >= 50
    assert key != home.secret_key(tmp_path / "another")
    paths = [folder, folder / "secret-key", home.database_file(folder)]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]


def test_a_logged_error_holds_neither_the_path_nor_the_errors_text(rf):
    request = rf.put("/api/v1/attempts/4242/items/1")
    request.resolver_match = resolve(request.path)
    answer = "my answer"
    try:
        raise ValueError(answer)
    except ValueError:
        record = logging.makeLogRecord(
            {"msg": request.path, "request": request, "exc_info": sys.exc_info()}
        )
    line = JsonFormatter().format(record)
    assert "4242" not in line
    assert answer not in line
    assert json.loads(line)["error"] == "ValueError"
