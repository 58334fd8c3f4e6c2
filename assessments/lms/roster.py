"""Names and Role Provisioning Services: who is in a course."""

import msgspec

from assessments.lms.access import Access, NotPermitted
from assessments.lms.people import Person, PersonClaims
from assessments.lms.values import Id

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class _Member(PersonClaims, frozen=True, kw_only=True):
    user_id: Id
    status: str = "Active"


class _Page(msgspec.Struct):
    members: tuple[_Member, ...]


def fetch_people(access: Access, url: str) -> list[Person]:
    """Everyone with a role in the course. It fails unless every page arrives."""
    if not access.allows(SCOPE):
        access.forget_token()
        raise NotPermitted("The platform does not allow this tool to read the roster.")
    people = (
        member.as_person(member.user_id)
        for page in access.pages(url, MEDIA_TYPE)
        for member in page.read(_Page, "the roster").members
        if member.status.lower() == "active"
    )
    return list({person.subject: person for person in people if person.role}.values())
