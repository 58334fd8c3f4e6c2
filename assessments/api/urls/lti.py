from django.urls import path

from assessments.api import deliveries, lti

COURSE = "courses/<int:course_id>"
LINK = f"{COURSE}/lti-links/<int:placement_id>"

urlpatterns = [
    path(f"{COURSE}/webhooks", deliveries.WebhookList.as_view(), name="api-webhooks"),
    path(
        f"{COURSE}/webhooks/<int:webhook_id>",
        deliveries.WebhookDetail.as_view(),
        name="api-webhook",
    ),
    path(f"{COURSE}/deliveries", deliveries.DeliveryList.as_view(), name="api-deliveries"),
    path(f"{COURSE}/deliveries/resend", deliveries.Resend.as_view(), name="api-resend"),
    path(f"{COURSE}/lti-links", lti.LinkList.as_view(), name="api-lti-links"),
    path(LINK, lti.LinkDetail.as_view(), name="api-lti-link"),
    path(f"{LINK}/comparison", lti.LinkComparison.as_view(), name="api-lti-comparison"),
    path(f"{COURSE}/roster-sync", lti.RosterSync.as_view(), name="api-roster-sync"),
]
