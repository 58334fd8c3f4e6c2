"""Open edX's LTI platform without the rest of Open edX. It runs in the environment of build.sh.

python lms.py PORT TOOL_URL, in an empty folder
"""

import sys
from html import escape
from types import SimpleNamespace

import django
from django.conf import settings
from django.core.management import call_command
from django.http import HttpResponse, JsonResponse
from django.urls import include, path

PORT, TOOL_URL = sys.argv[1:]
COURSE = "course-v1:Org+C1+R1"
BLOCK = "block-v1:Org+C1+R1+type@lti_consumer+block@q1"
ROLES = {1: "instructor", 2: "student", 3: "student", 4: "student", 5: "staff"}

settings.configure(
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "rest_framework",
        "config_models",
        "lti_consumer",
    ],
    MIDDLEWARE=[
        "edx_django_utils.cache.middleware.RequestCacheMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    SESSION_COOKIE_NAME="openedx",  # The tool shares this host, and cookies ignore ports.
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": "openedx.sqlite3",
            "ATOMIC_REQUESTS": True,
            "OPTIONS": {"transaction_mode": "IMMEDIATE"},
        }
    },
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    DEBUG_PROPAGATE_EXCEPTIONS=True,  # To the log.
    LMS_ROOT_URL=f"http://127.0.0.1:{PORT}",
    PLATFORM_NAME="Open edX",
    USAGE_ID_PATTERN=r"(?P<usage_id>[^/]+)",
)
django.setup()

from lti_consumer import api, models  # noqa: E402
from lti_consumer.data import Lti1p3LaunchData  # noqa: E402
from lti_consumer.exceptions import LtiError  # noqa: E402
from lti_consumer.plugin import compat, views  # noqa: E402
from opaque_keys.edx.keys import CourseKey, UsageKey  # noqa: E402

gradebook = {}
block = SimpleNamespace(
    lti_1p3_passport_id="",
    display_name="Quiz",
    context_id=COURSE,
    weight=10,
    has_score=True,
    accept_grades_past_due=False,
    scope_ids=SimpleNamespace(usage_id=UsageKey.from_string(BLOCK)),
    is_past_due=lambda: False,
    max_score=lambda: 10,
    set_user_module_score=lambda user, score, *_: gradebook.update({user: score}),
)


def user_of(external_id):
    if external_id not in {f"user-{number}" for number in ROLES}:
        raise LtiError("Unknown user")
    return external_id


def members(course_key):
    return {
        n: {"id": n, "name": f"Member {n}", "email": f"member{n}@example.org", "roles": [role]}
        for n, role in ROLES.items()
    }


def attach_external_ids(view, members):
    for number, member in members.items():
        member["external_id"] = f"user-{number}"


def replace_the_rest_of_open_edx():
    compat.load_enough_xblock = compat.load_block_as_user = lambda location: block
    compat.get_user_from_external_user_id = user_of
    compat.user_has_studio_write_access = lambda *_: True
    compat.get_course_members = members
    compat.merge_course_forum_roles = lambda course_key, members: members
    views.LtiNrpsContextMembershipViewSet.attach_external_user_ids = attach_external_ids


def configure_the_tool():
    models.CourseAllowPIISharingInLTIFlag.objects.create(
        course_id=CourseKey.from_string(COURSE), enabled=True
    )
    models.LtiConfiguration.objects.create(
        lti_1p3_passport=models.Lti1p3Passport.objects.create(
            lti_1p3_tool_keyset_url=f"{TOOL_URL}/lti/jwks"
        ),
        version="lti_1p3",
        config_store=models.LtiConfiguration.CONFIG_ON_DB,
        location=block.scope_ids.usage_id,
        lti_1p3_oidc_url=f"{TOOL_URL}/lti/login",
        lti_1p3_launch_url=f"{TOOL_URL}/lti/launch",
        lti_advantage_deep_linking_launch_url=f"{TOOL_URL}/lti/launch",
        lti_advantage_enable_nrps=True,
        lti_advantage_deep_linking_enabled=True,
        lti_advantage_ags_mode="declarative",
    )


def launch_data(user):
    return Lti1p3LaunchData(
        user_id=user,
        user_role=ROLES[user],
        external_user_id=f"user-{user}",
        config_id=models.LtiConfiguration.objects.get().config_id,
        resource_link_id=BLOCK,
        context_id=COURSE,
        context_title="Message queues",
    )


def framed(url):
    return HttpResponse(f'<iframe src="{escape(url)}" width="1100" height="900"></iframe>')


def unit(request, user):
    return framed(api.get_lti_1p3_content_url(launch_data(user)))


def studio(request, user):
    return framed(api.get_lti_1p3_launch_start_url(launch_data(user), deep_link_launch=True))


urlpatterns = [
    path("api/", include("lti_consumer.plugin.urls")),
    path("registration", lambda _: JsonResponse(api.get_lti_1p3_launch_info(launch_data(1)))),
    path("gradebook", lambda _: JsonResponse(gradebook)),
    path("unit/<int:user>", unit),
    path("studio/<int:user>", studio),
]

if __name__ == "__main__":
    replace_the_rest_of_open_edx()
    call_command("migrate", verbosity=0)
    configure_the_tool()
    call_command("runserver", f"127.0.0.1:{PORT}", "--noreload")
