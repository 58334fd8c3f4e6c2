from django.urls import path

from assessments.lti import launch, login, picking, registering

app_name = "lti"

urlpatterns = [
    path("login", login.login, name="login"),
    path("check", login.check, name="check"),
    path("launch", launch.launch, name="launch"),
    path("jwks", registering.jwks, name="jwks"),
    path("register", registering.register, name="register"),
    path("canvas.json", registering.canvas_configuration, name="canvas"),
    path("courses/<int:course_id>/pick", picking.pick, name="pick"),
    path("courses/<int:course_id>/links/<int:placement_id>", picking.link, name="link"),
]
