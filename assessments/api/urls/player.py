from django.urls import path

from assessments.api import embeds, replays

urlpatterns = [
    path(
        "attempts/<int:attempt_id>/items/<int:position>/replay",
        replays.Replay.as_view(),
        name="api-replay",
    ),
    path("courses/<int:course_id>/embeds", embeds.EmbedList.as_view(), name="api-embeds"),
    path(
        "courses/<int:course_id>/embeds/<int:embed_id>",
        embeds.EmbedDetail.as_view(),
        name="api-embed",
    ),
]
