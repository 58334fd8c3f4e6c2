from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from assessments.api.base import ApiView
from assessments.models.courses import Role
from assessments.queries import access, learner_data
from assessments.services import erasure


class LearnerData(ApiView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, course_id: int, learner: str) -> Response:
        """Export all that a course holds about a learner."""
        course = access.course_for(self.user, course_id, Role.INSTRUCTOR)
        return Response(learner_data.export(learner_data.member_called(course, learner)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, course_id: int, learner: str) -> Response:
        """Erase a learner from a course, with their attempts and grades. It cannot be undone."""
        course = access.course_for(self.user, course_id, Role.INSTRUCTOR)
        erasure.erase_learner(member=learner_data.member_called(course, learner))
        return Response(status=204)
