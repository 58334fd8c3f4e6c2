import pytest


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def teacher(client, instructor):
    """A browser in which the instructor is signed in."""
    client.force_login(instructor.user)
    return client
