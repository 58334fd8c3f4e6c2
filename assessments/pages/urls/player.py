from django.urls import path

from assessments.pages.player import embeds, practice, replays

COURSE = "courses/<int:course_id>"
EXERCISE = f"{COURSE}/exercises/<int:exercise_id>"

urlpatterns = [
    path("attempts/<int:attempt_id>/items/<int:position>/replay", replays.of_item, name="replay"),
    path(f"{COURSE}/practice", practice.overview, name="practice"),
    path(f"{COURSE}/practice/<int:template_id>", practice.draw, name="practice-draw"),
    path(EXERCISE, practice.exercise, name="exercise"),
    path(f"{EXERCISE}/replay", replays.of_exercise, name="exercise-replay"),
    path(f"{EXERCISE}/report", practice.report, name="exercise-report"),
    path(f"{COURSE}/embeds", embeds.manage, name="embeds"),
    path(f"{COURSE}/embeds/<int:embed_id>/withdraw", embeds.withdraw, name="embed-withdraw"),
    path("embed/<slug:code>", embeds.public, name="embed"),
]
