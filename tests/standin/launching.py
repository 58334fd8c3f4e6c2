"""The browser's part in a launch, for Django's test client or for httpx."""

from urllib.parse import parse_qsl, urlsplit


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def log_in(browser, platform, headers=None, **parameters):
    login = {"iss": platform.issuer, "client_id": platform.client_id, "login_hint": "7"}
    return browser.post("/lti/login", data=login | parameters, headers=headers)


def launch_form(browser, platform, claims):
    """What the platform posts in answer to a login from this browser."""
    request = query_of(log_in(browser, platform).headers["Location"])
    token = platform.sign({"nonce": request["nonce"]} | claims)
    return {"state": request["state"], "id_token": token}


def launch(browser, platform, claims):
    return browser.post("/lti/launch", data=launch_form(browser, platform, claims))
