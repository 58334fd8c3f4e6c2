from django.db import transaction
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from benchmarks.floor.tables import Child, Parent


class Floor(APIView):
    def put(self, request: Request, pk: int) -> Response:
        with transaction.atomic():
            parent = Parent.objects.get(pk=pk)
            child = Child.objects.create(parent=parent, value=request.data["value"])
        return Response({"id": child.pk})


urlpatterns = [path("floor/<int:pk>", Floor.as_view())]
