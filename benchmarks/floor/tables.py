from django.db import connection, models


class Parent(models.Model):
    name = models.CharField(max_length=20)

    class Meta:
        app_label = "floor"

    def __str__(self) -> str:
        return self.name


class Child(models.Model):
    parent = models.ForeignKey(Parent, models.CASCADE)
    value = models.CharField(max_length=20)

    class Meta:
        app_label = "floor"

    def __str__(self) -> str:
        return self.value


def create() -> None:
    with connection.schema_editor() as editor:
        editor.create_model(Parent)
        editor.create_model(Child)
    Parent.objects.create(pk=1, name="parent")
