import secrets
import subprocess
import sys

from benchmarks.servers import ROOT


def manage(home, *words, **env):
    command = [sys.executable, ROOT / "manage.py", *words]
    return subprocess.check_output(command, env={"SIMGRADE_HOME": str(home), **env}, text=True)


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    env = {"SIMGRADE_URL": "https://quiz.example.org", "SECRET_KEY": secrets.token_urlsafe(50)}
    report = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **env)
    assert report.startswith("System check identified no issues")


def test_by_default_debug_is_off_and_only_loopback_is_answered(tmp_path):
    show = "from django.conf import settings; print(settings.DEBUG, *settings.ALLOWED_HOSTS)"
    printed = manage(tmp_path, "shell", "--no-imports", "--command", show)
    assert printed.split() == ["False", "127.0.0.1", "localhost", "[::1]"]
