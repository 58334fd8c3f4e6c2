from contextlib import closing

import pytest
from django.db import connection


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no server to restart.")
@pytest.mark.django_db(transaction=True)
def test_the_first_request_after_a_restart_of_the_database_is_served(api):
    with closing(connection.copy()) as other, other.cursor() as cursor:
        backend = connection.connection.info.backend_pid
        cursor.execute("SELECT pg_terminate_backend(%s, 5000)", [backend])
    assert api.get("/api/v1/courses").status_code == 200
