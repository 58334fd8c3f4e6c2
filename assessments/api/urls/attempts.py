from django.urls import path

from assessments.api import attempts, links

urlpatterns = [
    path(
        "attempts/<int:attempt_id>/items/<int:position>",
        attempts.AttemptItemDetail.as_view(),
        name="api-save",
    ),
    path("attempts/<int:attempt_id>", attempts.AttemptDetail.as_view(), name="api-attempt"),
    path("attempts/<int:attempt_id>/submit", attempts.Submit.as_view(), name="api-submit"),
    path("quizzes/<int:quiz_id>/attempts", attempts.AttemptList.as_view(), name="api-attempts"),
    path("courses/<int:course_id>/links", links.LinkList.as_view(), name="api-links"),
]
