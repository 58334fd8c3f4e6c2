"""Who may use a URL. Each other module here states `RULES`, by URL name, for one area.

A rule is one of the levels below, or a mapping from HTTP method to level. A module can also define
`arguments(world)`, which makes rows in `world.course` and returns values for its URLs' arguments,
by argument name or by (URL name, argument name).
"""

PUBLIC = "public"  # Needs no sign-in: it is open to all, or guarded by a secret of its own.
SIGNED_IN = "signed in"
CREATOR = "creator"  # Anyone who may create courses.
MEMBER = "member"  # Anyone in the course.
OWNER = "owner"  # The learner whose attempt it is, the course's client and, perhaps, its staff.
STAFF = "staff"  # Assistants and instructors.
INSTRUCTOR = "instructor"
CLIENT = "client"  # The REST client that made the course.
OPERATOR = "operator"
