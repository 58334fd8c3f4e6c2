from django.urls import path

from assessments.api import courses, drafts, files, people, questions, quizzes

COURSE = "courses/<int:course_id>"
PERSON = f"{COURSE}/people/<int:user_id>"
VERSIONS = f"{COURSE}/questions/<str:slug>/versions"
QUIZ = "quizzes/<int:quiz_id>"

urlpatterns = [
    path(f"{COURSE}/copy", courses.CourseCopy.as_view(), name="api-course-copy"),
    path(f"{COURSE}/people", people.PersonList.as_view(), name="api-people"),
    path(PERSON, people.PersonDetail.as_view(), name="api-person"),
    path(f"{PERSON}/link", people.PersonalLink.as_view(), name="api-personal-link"),
    path(f"{COURSE}/roster", people.Roster.as_view(), name="api-roster"),
    path(
        f"{COURSE}/invitations",
        people.CourseInvitationList.as_view(),
        name="api-course-invitations",
    ),
    path("invitations", people.AccountInvitationList.as_view(), name="api-invitations"),
    path(
        "invitations/<int:invitation_id>", people.InvitationDetail.as_view(), name="api-invitation"
    ),
    path(VERSIONS, questions.VersionList.as_view(), name="api-versions"),
    path(f"{VERSIONS}/<int:number>", questions.VersionDetail.as_view(), name="api-version"),
    path(f"{COURSE}/preview", drafts.Preview.as_view(), name="api-preview"),
    path(f"{COURSE}/check", drafts.Check.as_view(), name="api-check"),
    path(f"{COURSE}/files", files.Files.as_view(), name="api-files"),
    path(f"{COURSE}/files.zip", files.Archive.as_view(), name="api-archive"),
    path(f"{COURSE}/copies", files.Copies.as_view(), name="api-copies"),
    path("starter-bank", files.StarterBank.as_view(), name="api-starter-bank"),
    path(f"{QUIZ}/readiness", quizzes.QuizReadiness.as_view(), name="api-readiness"),
    path(f"{QUIZ}/copy", quizzes.QuizCopy.as_view(), name="api-quiz-copy"),
]
