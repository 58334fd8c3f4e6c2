from django.urls import path

from assessments.api import accommodations, courses, questions, quizzes, tokens

COURSE = "courses/<int:course_id>"
QUIZ = "quizzes/<int:quiz_id>"

urlpatterns = [
    path("courses", courses.CourseList.as_view(), name="api-courses"),
    path(COURSE, courses.CourseDetail.as_view(), name="api-course"),
    path(f"{COURSE}/questions", questions.QuestionList.as_view(), name="api-questions"),
    path(f"{COURSE}/questions/<str:slug>", questions.QuestionDetail.as_view(), name="api-question"),
    path(f"{COURSE}/quizzes", quizzes.QuizList.as_view(), name="api-quizzes"),
    path(QUIZ, quizzes.QuizDetail.as_view(), name="api-quiz"),
    path(f"{QUIZ}/publish", quizzes.Publish.as_view(), name="api-publish"),
    path(f"{QUIZ}/unpublish", quizzes.Unpublish.as_view(), name="api-unpublish"),
    path(
        f"{COURSE}/accommodations",
        accommodations.AccommodationList.as_view(),
        name="api-accommodations",
    ),
    path(
        f"{COURSE}/accommodations/<int:accommodation_id>",
        accommodations.AccommodationDetail.as_view(),
        name="api-accommodation",
    ),
    path("tokens", tokens.TokenList.as_view(), name="api-tokens"),
    path("tokens/<int:token_id>", tokens.TokenDetail.as_view(), name="api-token"),
]
