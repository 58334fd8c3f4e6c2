"""The stand-in platform's side of a launch in a browser."""

import json
from html import escape
from urllib.parse import urlencode

from tests.standin.server import Reply

STORAGE = """<script>
const stored = new Map();
addEventListener("message", ({ data, source, origin }) => {
  if (data.subject === "lti.put_data") stored.set(origin + data.key, data.value);
  const value = stored.get(origin + data.key);
  source.postMessage({ ...data, subject: `${data.subject}.response`, value }, origin);
});
</script>"""

COURSE = """<!doctype html>
<iframe name="storage" src="/storage" hidden onload="tool.src = {login}"></iframe>
<iframe id="tool" width="1000" height="600"></iframe>
<script>
addEventListener("message", ({{ data }}) => {{
  if (data.subject === "lti.frameResize") tool.dataset.asked = tool.height = data.height;
}});
</script>"""


def add_pages(platform, tool_url, claims, *, storage=None):
    """Gives the course's URL. Of the frames that `storage` may name, only "storage" answers."""
    login = {"iss": platform.issuer, "login_hint": "7", "lti_message_hint": "once"}
    login |= {"lti_storage_target": storage} if storage else {}
    login_url = json.dumps(f"{tool_url}/lti/login?{urlencode(login)}")

    def auth(request):
        if len(platform.received("auth")) > 1:
            return Reply(400, "As on Moodle, a hint works once.")
        token = platform.sign(claims | {"nonce": request.query["nonce"]})
        return Reply(
            body=f"""<form method="post" action="{escape(request.query["redirect_uri"])}">
            <input name="state" value="{escape(request.query["state"])}">
            <input name="id_token" value="{token}"></form>
            <script>document.forms[0].submit()</script>"""
        )

    platform.on_auth, platform.on_storage = auth, Reply(body=STORAGE)
    platform.on_course = Reply(body=COURSE.format(login=escape(login_url)))
    return f"{platform.url}/course"
