from django.urls import path

from assessments.pages.lti import deliveries, platforms

COURSE = "courses/<int:course_id>"

urlpatterns = [
    path("platforms", platforms.platform_list, name="platforms"),
    path("platforms/new", platforms.platform_edit, name="platform-new"),
    path("platforms/<int:platform_id>", platforms.platform_edit, name="platform"),
    path(f"{COURSE}/deliveries", deliveries.delivery_list, name="deliveries"),
    path(f"{COURSE}/deliveries/resend", deliveries.resend, name="deliveries-resend"),
    path(
        f"{COURSE}/links/<int:placement_id>/comparison",
        deliveries.compare,
        name="deliveries-compare",
    ),
    path(f"{COURSE}/roster-sync", deliveries.sync_roster, name="roster-sync"),
]
