"""A person as a launch or a roster describes them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from assessments.lms.values import printable
from assessments.models.courses import Role

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
LEARNER = f"{MEMBERSHIP}#Learner"
TEACHING = {f"{MEMBERSHIP}#Instructor", f"{MEMBERSHIP}#Administrator"}
ASSISTING = {
    f"{MEMBERSHIP}/Instructor#TeachingAssistant",
    f"{MEMBERSHIP}/Instructor#Grader",
    f"{MEMBERSHIP}#TeachingAssistant",
}
TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"


@dataclass(frozen=True, slots=True, kw_only=True)
class Person:
    subject: str
    name: str
    email: str
    role: Role | None
    is_test_user: bool

    @property
    def stand_in_name(self) -> str:
        return f"Participant {hashlib.sha256(self.subject.encode()).hexdigest()[:6].upper()}"


class PersonClaims(msgspec.Struct, frozen=True, kw_only=True):
    roles: tuple[str, ...] = ()
    name: str = ""
    given_name: str = ""
    family_name: str = ""
    email: str = ""

    def as_person(self, subject: str | int) -> Person:
        return Person(
            subject=str(subject),
            name=printable(self.name or f"{self.given_name} {self.family_name}")[:255],
            email=printable(self.email)[:254],
            role=course_role(self.roles),
            is_test_user=TEST_USER in self.roles,
        )


def course_role(roles: Iterable[str]) -> Role | None:
    """Only roles in the course count: a teacher of the institution may be a learner here."""
    held = {role if ":" in role else f"{MEMBERSHIP}#{role}" for role in roles}
    if held & TEACHING:
        return Role.ASSISTANT if held & ASSISTING else Role.INSTRUCTOR
    # Open edX calls a learner who moderates the forum an assistant. They must not see keys.
    if LEARNER in held:
        return Role.LEARNER
    return Role.ASSISTANT if held & ASSISTING else None
