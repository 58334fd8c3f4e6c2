"""A course platform, as strict as the strictest real one. It shares no code with the tool."""

import secrets
import time
from datetime import datetime
from functools import cache

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standin.server import Reply, Server

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DL = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
GRADE_SCOPES = [f"{SCOPE}{name}" for name in ("score", "result.readonly", "lineitem")]
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER, INSTRUCTOR = f"{ROLE}membership#Learner", f"{ROLE}membership#Instructor"
ABSENT = object()


@cache
def key(kid):
    return rsa.generate_private_key(65537, 2048)


class Platform(Server):
    def __init__(self, tls=None, client_id="client-1"):
        super().__init__(tls)
        self.issuer, self.client_id, self.audience = self.url, client_id, f"{self.url}/token"
        self.kids = ["first"]
        self.tool_keys = None  # A keyset, or its URL.
        self.allowed_scopes = {*GRADE_SCOPES, ROSTER_SCOPE}
        self.tokens = {}
        self.members, self.columns = [], []
        self.grades = {}  # The last score accepted, by column and learner.
        self.accepted = []

    @property
    def registration(self):
        return {
            "issuer": self.issuer,
            "client_id": self.client_id,
            "auth_url": f"{self.url}/auth",
            "token_url": f"{self.url}/token",
            "jwks_url": f"{self.url}/keys",
        }

    def column_url(self, link="link-1"):
        return f"{self.url}/lineitems/{link}/lineitem?type_id=3"

    def claims(self, sub="learner-1", roles=(LEARNER,), course="course-1", link="link-1", quiz=""):
        now = int(time.time())
        return {
            "iss": self.issuer,
            "aud": self.client_id,
            "sub": sub,
            "iat": now,
            "exp": now + 60,
            f"{LTI}version": "1.3.0",
            f"{LTI}message_type": "LtiResourceLinkRequest",
            f"{LTI}deployment_id": "1",
            f"{LTI}target_link_uri": "https://tool.example/lti/launch",
            f"{LTI}roles": list(roles),
            f"{LTI}context": {"id": course, "title": "Message queues"},
            f"{LTI}resource_link": {"id": link, "title": "Week 1"},
            f"{LTI}custom": {"simgrade_quiz": quiz},
            GRADES: {
                "scope": GRADE_SCOPES,
                "lineitem": self.column_url(link),
                "lineitems": f"{self.url}/lineitems?type_id=3",
            },
        }

    def deep_linking_claims(self, **settings):
        defaults = {
            "deep_link_return_url": f"{self.url}/return?data=A%2Fb",
            "accept_types": ["link", "ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe"],
        }
        return self.claims("teacher-1", [INSTRUCTOR]) | {
            f"{LTI}message_type": "LtiDeepLinkingRequest",
            f"{LTI}resource_link": ABSENT,
            GRADES: ABSENT,
            f"{DL}deep_linking_settings": defaults | settings,
        }

    @property
    def roster_claim(self):
        return {ROSTER: {"context_memberships_url": f"{self.url}/Course/members"}}

    def sign(self, claims, kid=None):
        kid = kid or self.kids[-1]
        present = {name: value for name, value in claims.items() if value is not ABSENT}
        return jwt.encode(present, key(kid), "RS256", headers={"kid": kid})

    def read_tool_token(self, token, audience):
        keys = self.tool_keys
        keys = httpx.get(keys, trust_env=False).json() if isinstance(keys, str) else keys
        signing_key = jwt.PyJWKSet.from_dict(keys)[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(
            token,
            signing_key,
            ["RS256"],
            audience=audience,
            issuer=self.client_id,
            subject=self.client_id,
            # Tests move the tool's clock ahead, so `iat` has a test of its own.
            options={"require": ["iat", "exp", "jti"], "strict_aud": True, "verify_iat": False},
        )

    def grade_of(self, learner="learner-1", link="link-1"):
        score = self.grades.get((link, learner), {})
        is_graded = score.get("gradingProgress") == "FullyGraded"
        return (score["scoreGiven"], score["scoreMaximum"]) if is_graded else None

    def on_keys(self, request):
        to_jwk = jwt.algorithms.RSAAlgorithm.to_jwk
        keys = [to_jwk(key(kid).public_key(), as_dict=True) | {"kid": kid} for kid in self.kids]
        return Reply(body={"keys": keys})

    def on_token(self, request):
        try:
            self.read_tool_token(request.form["client_assertion"], self.audience)
        except (jwt.PyJWTError, KeyError):
            return Reply(400, {"error": "invalid_client"})
        token, scopes = secrets.token_hex(), self.allowed_scopes & {*request.form["scope"].split()}
        self.tokens[token] = scopes
        grant = {"token_type": "bearer", "expires_in": 3600, "scope": " ".join(scopes)}
        return Reply(body=grant | {"access_token": token})

    def on_scores(self, request):
        if not self._may(request, f"{SCOPE}score"):
            return Reply(401)
        is_score = request.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        if not is_score or request.query != {"type_id": "3"}:
            return Reply(400, [])
        score = request.json
        cell = request.path.split("/")[2], score["userId"]
        if cell in self.grades and _second(score) <= _second(self.grades[cell]):
            return Reply(409, [], reason="Refusing score with an earlier timestamp")
        self.grades[cell] = score
        self.accepted.append(score)
        return Reply(200)

    def on_results(self, request):
        if not self._may(request, f"{SCOPE}result.readonly"):
            return Reply(401)
        link = request.path.split("/")[2]
        results = [
            # Rescaled to a column out of 100, and rounded.
            {
                "userId": user,
                "resultScore": round(100 * grade[0] / grade[1], 2),
                "resultMaximum": 100,
            }
            for column, user in self.grades
            if column == link and request.query.get("user_id", user) == user
            if (grade := self.grade_of(user, link))
        ]
        return self._page(request, results, lambda page: page)

    def on_lineitems(self, request):
        if not self._may(request, f"{SCOPE}lineitem") or request.query["type_id"] != "3":
            return Reply(401)
        if request.method == "GET":
            return self._page(request, self.columns, lambda page: page)
        self.columns.append(request.json | {"id": self.column_url(request.json["resourceLinkId"])})
        return Reply(201, self.columns[-1])

    def on_members(self, request):
        if not self._may(request, ROSTER_SCOPE):
            return Reply(401)
        if request.headers["Accept"] != "application/vnd.ims.lti-nrps.v2.membershipcontainer+json":
            return Reply(406)
        return self._page(request, self.members, lambda page: {"members": page})

    def _page(self, request, rows, wrap, size=50):
        start = int(request.query.get("From", 0))
        link = f'<{self.url}{request.path}?type_id=3&From={{}}>; rel="{{}}"'.format
        links = [link(0, "first"), *([link(start + size, "next")] if rows[start + size :] else [])]
        return Reply(body=wrap(rows[start : start + size]), headers={"Link": ",".join(links)})

    def _may(self, request, scope):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return scope in self.tokens.get(token, ())


def _second(score):
    return int(datetime.fromisoformat(score["timestamp"]).timestamp())
