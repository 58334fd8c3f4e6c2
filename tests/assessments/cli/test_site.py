import pytest

from assessments.cli import site
from assessments.site import server


@pytest.mark.parametrize(
    ("host", "url", "is_warned"),
    [("0.0.0.0", "", True), ("0.0.0.0", "https://a.example", False), ("127.0.0.1", "", False)],
)
def test_listening_beyond_loopback_asks_for_the_public_address(
    settings, monkeypatch, capsys, host, url, is_warned
):
    settings.PUBLIC_URL = url
    monkeypatch.setattr(server, "listen", lambda host, port: None)
    site.listen(host, 8000)
    assert ("SIMGRADE_URL is not set" in capsys.readouterr().err) == is_warned
