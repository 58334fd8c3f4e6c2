from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import assessments.models.courses
import assessments.models.fields
import assessments.models.lti


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Deployment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("media_type", models.CharField(max_length=50)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="PasswordTry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("counter", models.CharField(db_index=True, max_length=64)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "verbose_name_plural": "password tries",
            },
        ),
        migrations.CreateModel(
            name="RateCount",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField(default=0)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="RegistrationInvitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="SpentNonce",
            fields=[
                ("nonce", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("keep_until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ToolKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kid", models.CharField(max_length=32, unique=True)),
                ("public_jwk", models.JSONField()),
                ("sealed_private_key", models.TextField()),
                ("signs_from", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("source", models.CharField(max_length=40)),
                ("external_id", models.CharField(max_length=255)),
                (
                    "username",
                    models.EmailField(
                        blank=True,
                        max_length=254,
                        null=True,
                        unique=True,
                        verbose_name="e-mail address",
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=255)),
                (
                    "email",
                    models.EmailField(
                        blank=True,
                        help_text="For contact only: it identifies nobody.",
                        max_length=254,
                    ),
                ),
                ("is_operator", models.BooleanField(default=False)),
                ("can_create_courses", models.BooleanField(default=False)),
                ("signed_out_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("source", "external_id"), name="one_user_an_identity"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Submitted"),
                            ("graded", "Graded"),
                            ("void", "Void"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "is_preview",
                    models.BooleanField(
                        default=False, help_text="Staff's or a test user's: uncounted."
                    ),
                ),
                (
                    "locale",
                    models.CharField(
                        help_text="Kept, so that a regrade reads 1,500 alike.", max_length=35
                    ),
                ),
                (
                    "seed",
                    models.BigIntegerField(help_text="Secret. It orders this attempt's options."),
                ),
                ("started_at", models.DateTimeField()),
                (
                    "extra_seconds",
                    models.PositiveIntegerField(default=0, help_text="Granted during the exam."),
                ),
                (
                    "overtime_seconds",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Granted by reopening a late attempt, which stays late.",
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                (
                    "deadline",
                    models.DateTimeField(
                        help_text="What the learner's clock counts down to.", null=True
                    ),
                ),
                (
                    "cutoff",
                    models.DateTimeField(help_text="The deadline and its grace.", null=True),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "updated_at",
                    models.DateTimeField(help_text="When the state or the grade last changed."),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AttemptItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("points", models.DecimalField(decimal_places=7, max_digits=14)),
                ("answers", assessments.models.fields.DocumentField(default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("saved_at", models.DateTimeField(null=True)),
                ("flagged", models.BooleanField(default=False)),
                (
                    "attempt",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="assessments.attempt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Course",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[assessments.models.courses.validate_time_zone],
                    ),
                ),
                (
                    "locale",
                    models.CharField(
                        default="en",
                        help_text="A language tag, such as en or pt-BR. It decides whether 1,500 is 1500 or 1.5.",
                        max_length=35,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$",
                                "Give a language tag, such as en or pt-BR.",
                            )
                        ],
                        verbose_name="number format",
                    ),
                ),
                (
                    "sends_scores",
                    models.BooleanField(default=False, help_text="A platform awaits its grades."),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "client",
                    models.ForeignKey(
                        blank=True,
                        help_text="The REST client that made the course and speaks for its learners.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="client_courses",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Context",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=300)),
                ("roster_url", models.TextField(blank=True)),
                ("roster_asked_at", models.DateTimeField(null=True)),
                ("roster_read_at", models.DateTimeField(null=True)),
                ("roster_failure", models.TextField(blank=True)),
                (
                    "roster_asker",
                    models.ForeignKey(
                        help_text="Empty: only add newcomers.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_context",
                        to="assessments.course",
                    ),
                ),
                (
                    "deployment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contexts",
                        to="assessments.deployment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.DecimalField(decimal_places=7, max_digits=14)),
                ("max_score", models.DecimalField(decimal_places=7, max_digits=14)),
                (
                    "penalty",
                    models.DecimalField(
                        decimal_places=7,
                        default=0,
                        help_text="Points already taken off for lateness.",
                        max_digits=14,
                    ),
                ),
                (
                    "is_pending",
                    models.BooleanField(help_text="A part waits for a worker or a marker."),
                ),
                ("marks_json", models.BinaryField()),
                (
                    "remarks_json",
                    models.BinaryField(
                        help_text="Apart from the marks, which statistics read in bulk."
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("submission", "Submission"),
                            ("deadline", "Deadline"),
                            ("simulation", "Simulation"),
                            ("marking", "Marking"),
                            ("override", "Override"),
                            ("regrade", "Regrade"),
                            ("undo", "Undo"),
                            ("restoration", "Restoration"),
                            ("extension", "Extension"),
                        ],
                        max_length=12,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="assessments.attempt",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="assessments.grade",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="grade",
            field=models.ForeignKey(
                help_text="The one that stands.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="assessments.grade",
            ),
        ),
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=255)),
                ("request_digest", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField(default=0)),
                ("body", models.BinaryField(default=b"")),
                ("created_at", models.DateTimeField(db_index=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Intervention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("extended", "Given more time"),
                            ("reopened", "Reopened"),
                            ("voided", "Voided"),
                            ("restored", "Restored"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "seconds",
                    models.PositiveIntegerField(default=0, help_text="The time that was given."),
                ),
                ("reason", models.TextField(blank=True, max_length=2000)),
                ("created_at", models.DateTimeField()),
                (
                    "attempt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="interventions",
                        to="assessments.attempt",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(max_length=254)),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[(1, "Learner"), (2, "Assistant"), (3, "Instructor")],
                        null=True,
                    ),
                ),
                ("can_create_courses", models.BooleanField(default=False)),
                ("is_operator", models.BooleanField(default=False)),
                ("resets_password", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField()),
                (
                    "course",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="assessments.course",
                    ),
                ),
                (
                    "invited_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("closing", "Closing"),
                            ("designs", "Designs"),
                            ("pools", "Pools"),
                            ("regrades", "Regrades"),
                            ("rosters", "Rosters"),
                            ("scores", "Scores"),
                        ],
                        max_length=20,
                    ),
                ),
                ("subject", models.BigIntegerField(help_text="The id of the row to work on.")),
                ("created_at", models.DateTimeField()),
                (
                    "due_at",
                    models.DateTimeField(help_text="Moved ahead while a worker holds the job."),
                ),
                ("tries", models.PositiveIntegerField(default=0)),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "due_at"], name="jobs_due")],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Learner"), (2, "Assistant"), (3, "Instructor")]
                    ),
                ),
                ("groups", models.JSONField(blank=True, default=list)),
                (
                    "is_test_user",
                    models.BooleanField(
                        default=False, help_text="Sits quizzes, but is not counted."
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True, help_text="Those who leave keep their grades."
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="assessments.course",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("part", models.CharField(max_length=200)),
                (
                    "answer",
                    assessments.models.fields.DocumentField(
                        help_text="By part id. If a reopened attempt changes it, this lapses."
                    ),
                ),
                (
                    "points",
                    models.DecimalField(
                        blank=True,
                        decimal_places=7,
                        help_text="Empty: grade the part automatically again.",
                        max_digits=14,
                        null=True,
                    ),
                ),
                ("reason", models.TextField(max_length=2000)),
                (
                    "feedback",
                    models.TextField(blank=True, help_text="For the learner.", max_length=10000),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overrides",
                        to="assessments.attemptitem",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "issuer",
                    models.CharField(help_text="Also called the platform ID.", max_length=500),
                ),
                ("client_id", models.CharField(max_length=255, verbose_name="client ID")),
                (
                    "auth_url",
                    models.CharField(
                        max_length=2000,
                        validators=[assessments.models.lti.validate_web_address],
                        verbose_name="authentication URL",
                    ),
                ),
                (
                    "token_url",
                    models.CharField(
                        max_length=2000,
                        validators=[assessments.models.lti.validate_web_address],
                        verbose_name="access token URL",
                    ),
                ),
                (
                    "jwks_url",
                    models.CharField(
                        max_length=2000,
                        validators=[assessments.models.lti.validate_web_address],
                        verbose_name="keyset URL",
                    ),
                ),
                (
                    "audience",
                    models.CharField(
                        blank=True,
                        help_text="Of token requests, if not the access token URL.",
                        max_length=500,
                    ),
                ),
                (
                    "frame_origins",
                    models.CharField(
                        blank=True,
                        help_text="Other sites of the platform that show quizzes in a frame, separated by spaces.",
                        max_length=2000,
                        validators=[assessments.models.lti.validate_origins],
                    ),
                ),
                ("is_enabled", models.BooleanField(default=True, verbose_name="accept launches")),
                ("created_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("issuer", "client_id"), name="one_platform_a_client"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="deployment",
            name="platform",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deployments",
                to="assessments.platform",
            ),
        ),
        migrations.CreateModel(
            name="Quiz",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Changing an answer after this costs the late penalty.",
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                (
                    "closes_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="The quiz file that this quiz is kept in step with.",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[^/\\\\\\x00-\\x1f]*\\Z", "Give the file a plainer name."
                            )
                        ],
                    ),
                ),
                (
                    "file",
                    models.TextField(
                        blank=True, help_text="That file's text, as it was last sent."
                    ),
                ),
                ("description", models.TextField(blank=True, max_length=10000)),
                (
                    "time_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Seconds.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(31622400),
                        ],
                    ),
                ),
                (
                    "grace",
                    models.PositiveIntegerField(
                        default=3,
                        help_text="Seconds after the deadline in which saves that were on their way still count.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                (
                    "max_attempts",
                    models.PositiveIntegerField(
                        blank=True,
                        default=1,
                        help_text="Empty: no limit.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "counting",
                    models.CharField(
                        choices=[("best", "Best"), ("last", "Last"), ("average", "Average")],
                        default="best",
                        max_length=10,
                    ),
                ),
                (
                    "late_penalty",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        help_text="The share of the score that a late attempt loses, from 0 to 1.",
                        max_digits=5,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("1")),
                        ],
                    ),
                ),
                (
                    "shuffle",
                    models.BooleanField(
                        default=False, help_text="Give each attempt its own item order."
                    ),
                ),
                ("access_code", models.CharField(blank=True, max_length=100)),
                (
                    "pool_size",
                    models.PositiveIntegerField(
                        default=200,
                        help_text="Distinct variants to build of each question.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                    ),
                ),
                (
                    "allow_practice",
                    models.BooleanField(
                        default=False,
                        help_text="Let learners practise these questions, with other numbers.",
                    ),
                ),
                (
                    "show_score",
                    models.CharField(
                        choices=[
                            ("submission", "As soon as the attempt is graded"),
                            (
                                "finish",
                                "After the last learner's close or, with no close, their last attempt",
                            ),
                            ("release", "When an instructor releases them"),
                        ],
                        default="submission",
                        max_length=12,
                    ),
                ),
                (
                    "show_keys",
                    models.CharField(
                        choices=[
                            ("submission", "As soon as the attempt is graded"),
                            (
                                "finish",
                                "After the last learner's close or, with no close, their last attempt",
                            ),
                            ("release", "When an instructor releases them"),
                        ],
                        default="finish",
                        max_length=12,
                    ),
                ),
                (
                    "released_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                (
                    "review_ends_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("building", "Building"),
                            ("published", "Published"),
                            ("failed", "Failed"),
                        ],
                        default="draft",
                        help_text="Of the last publication.",
                        max_length=10,
                    ),
                ),
                (
                    "cause",
                    models.TextField(blank=True, help_text="Why the last publication failed."),
                ),
                (
                    "is_live",
                    models.BooleanField(
                        default=False,
                        help_text="Attempts can start, on the old pools while new ones are built.",
                    ),
                ),
                ("attempts_started", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField()),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quizzes",
                        to="assessments.course",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "quizzes",
            },
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
                ("title", models.CharField(blank=True, max_length=200)),
                (
                    "named_quiz",
                    models.CharField(blank=True, help_text="At the last launch.", max_length=100),
                ),
                ("column_url", models.TextField(blank=True)),
                ("columns_url", models.TextField(blank=True)),
                (
                    "scopes",
                    models.TextField(blank=True, help_text="Those offered, separated by spaces."),
                ),
                (
                    "context",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="placements",
                        to="assessments.context",
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="placements",
                        to="assessments.quiz",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=1000)),
                ("created_at", models.DateTimeField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="assessments.quiz",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="quiz",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="attempts",
                to="assessments.quiz",
            ),
        ),
        migrations.CreateModel(
            name="Accommodation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "opens_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Changing an answer after this costs the late penalty.",
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                (
                    "closes_at",
                    models.DateTimeField(
                        blank=True,
                        null=True,
                        validators=[assessments.models.fields.validate_moment],
                    ),
                ),
                ("group", models.CharField(blank=True, max_length=100)),
                (
                    "time_multiplier",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=4,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("1")),
                            django.core.validators.MaxValueValidator(Decimal("10")),
                        ],
                    ),
                ),
                (
                    "extra_attempts",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="accommodations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="accommodations",
                        to="assessments.course",
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="accommodations",
                        to="assessments.quiz",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="QuizReference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=assessments.models.lti.new_reference, max_length=32, unique=True
                    ),
                ),
                (
                    "is_vouched_for",
                    models.BooleanField(
                        default=False,
                        help_text="An instructor of the original has launched in the copy's course.",
                    ),
                ),
                (
                    "copied_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="copies",
                        to="assessments.quizreference",
                    ),
                ),
                (
                    "quiz",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lti_reference",
                        to="assessments.quiz",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Regrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("correct", "Grade under the newest version"),
                            ("accept", "Accept another answer"),
                            ("drop", "Drop"),
                            ("give", "Give everyone the points"),
                            ("undo", "Undo"),
                        ],
                        default="correct",
                        max_length=10,
                    ),
                ),
                (
                    "part",
                    models.CharField(
                        blank=True, help_text="Empty: the whole question.", max_length=200
                    ),
                ),
                (
                    "answer",
                    models.CharField(blank=True, help_text="The one to accept.", max_length=1000),
                ),
                ("never_lower", models.BooleanField(default=False)),
                ("dry_run", models.BooleanField()),
                ("reason", models.TextField(blank=True, max_length=2000)),
                ("created_at", models.DateTimeField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("previewing", "Previewing"),
                            ("applying", "Applying"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="previewing",
                        max_length=10,
                    ),
                ),
                ("cause", models.TextField(blank=True, help_text="Why it failed.")),
                ("plan_json", models.TextField(blank=True)),
                ("basis_json", models.TextField(blank=True)),
                ("applied_at", models.DateTimeField(blank=True, null=True)),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="regrades",
                        to="assessments.quiz",
                    ),
                ),
                (
                    "undoes",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="undoings",
                        to="assessments.regrade",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("part", models.CharField(max_length=200)),
                (
                    "answer",
                    assessments.models.fields.DocumentField(
                        help_text="By part id. If a reopened attempt changes it, this lapses."
                    ),
                ),
                ("points", models.FloatField(help_text="As in the grade's marks.")),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="assessments.attemptitem",
                    ),
                ),
                (
                    "regrade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="assessments.regrade",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="grade",
            name="regrade",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="grades",
                to="assessments.regrade",
            ),
        ),
        migrations.CreateModel(
            name="Response",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("answers", assessments.models.fields.DocumentField()),
                ("saved_at", models.DateTimeField()),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="responses",
                        to="assessments.attemptitem",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "salt",
                    models.CharField(
                        blank=True,
                        help_text="With SECRET_KEY, it gives a personal link again.",
                        max_length=32,
                    ),
                ),
                ("destination", models.CharField(default="/", max_length=255)),
                ("single_use", models.BooleanField()),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sign_in_links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Template",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.CharField(help_text="The id in the question file.", max_length=200),
                ),
                (
                    "course",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="templates",
                        to="assessments.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "part",
                    models.CharField(
                        blank=True, help_text="Empty: the whole question.", max_length=200
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("dropped", "dropped"), ("given", "given")], max_length=12
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="assessments.quiz",
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="assessments.template",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="regrade",
            name="template",
            field=models.ForeignKey(
                help_text="Empty: every question.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="assessments.template",
            ),
        ),
        migrations.AddField(
            model_name="attemptitem",
            name="template",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="attempt_items",
                to="assessments.template",
            ),
        ),
        migrations.CreateModel(
            name="TemplateVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("source", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("tags", models.JSONField(default=list)),
                (
                    "points",
                    models.DecimalField(
                        decimal_places=7, help_text="The sum of the parts' points.", max_digits=14
                    ),
                ),
                (
                    "in_editor",
                    models.BooleanField(
                        default=False, help_text="Saved in a browser, not from a file."
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("images", models.ManyToManyField(related_name="versions", to="assessments.image")),
                (
                    "template",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="assessments.template",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="template",
            name="latest",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="assessments.templateversion",
            ),
        ),
        migrations.CreateModel(
            name="QuizItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.PositiveIntegerField()),
                ("pick", models.PositiveIntegerField(default=1)),
                ("points", models.DecimalField(decimal_places=7, max_digits=14)),
                (
                    "variant_ids",
                    models.JSONField(default=list, help_text="Dealt to attempts in this order."),
                ),
                (
                    "pool_size",
                    models.PositiveIntegerField(default=0, help_text="The quiz's, as published."),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="assessments.quiz",
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="quiz_items",
                        to="assessments.template",
                    ),
                ),
                (
                    "building",
                    models.ForeignKey(
                        help_text="The version that a worker is to build variants of.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="assessments.templateversion",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        help_text="As published.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="assessments.templateversion",
                    ),
                ),
            ],
            options={
                "ordering": ["slot", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("label", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("exam", "Exam"), ("practice", "Practice")],
                        default="exam",
                        max_length=10,
                    ),
                ),
                ("fingerprint", models.CharField(max_length=64)),
                ("simulator_version", models.CharField(max_length=20)),
                (
                    "drawn",
                    models.JSONField(
                        help_text="The drawn parameters again, for statistics to read in bulk."
                    ),
                ),
                ("document", models.TextField(help_text="A questions.Variant as JSON.")),
                (
                    "graded_as",
                    models.ForeignKey(
                        help_text="The corrected variant that a regrade put in this one's place for grading.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="assessments.variant",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="assessments.templateversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProblemReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=2000)),
                ("created_at", models.DateTimeField()),
                ("resolved_at", models.DateTimeField(blank=True, null=True)),
                (
                    "attempt",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="assessments.attempt",
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="problem_reports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="assessments.variant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exercise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("hints_shown", models.PositiveSmallIntegerField(default=0)),
                ("answers", assessments.models.fields.DocumentField(default=dict)),
                (
                    "score",
                    models.FloatField(
                        help_text="A fraction, once the answers are checked.", null=True
                    ),
                ),
                (
                    "mistakes",
                    assessments.models.fields.DocumentField(
                        default=dict, help_text="Their feedback as HTML, by mistake id."
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exercises",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exercises",
                        to="assessments.template",
                    ),
                ),
                (
                    "variant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exercises",
                        to="assessments.variant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Embed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=32, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("introduction", models.TextField(blank=True, max_length=2000)),
                (
                    "scenario",
                    assessments.models.fields.DocumentField(
                        blank=True, default=dict, help_text="Empty for a question."
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeds",
                        to="assessments.course",
                    ),
                ),
                (
                    "template",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeds",
                        to="assessments.template",
                    ),
                ),
                (
                    "variants",
                    models.ManyToManyField(
                        help_text="Built ahead, so that visitors build none.",
                        related_name="embeds",
                        to="assessments.variant",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attemptitem",
            name="variant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="attempt_items",
                to="assessments.variant",
            ),
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        max_length=2000, validators=[assessments.models.lti.validate_web_address]
                    ),
                ),
                ("sealed_secret", models.TextField()),
                ("created_at", models.DateTimeField()),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhooks",
                        to="assessments.course",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Receiver",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("holder", models.UUIDField(help_text="The worker that is sending.", null=True)),
                (
                    "free_at",
                    models.DateTimeField(help_text="When the holder's lease, or a pause, ends."),
                ),
                (
                    "setbacks",
                    models.PositiveIntegerField(
                        default=0, help_text="Pauses since the last success."
                    ),
                ),
                (
                    "platform",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receiver",
                        to="assessments.platform",
                    ),
                ),
                (
                    "webhook",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receiver",
                        to="assessments.webhook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("nothing", "Nothing to send"),
                            ("withheld", "Withheld until the score shows"),
                            ("waiting", "Waiting"),
                            ("sending", "Being sent"),
                            ("accepted", "Accepted by the platform"),
                            ("refused", "Refused"),
                        ],
                        max_length=10,
                    ),
                ),
                ("owed_at", models.DateTimeField()),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When a worker should look at it next.", null=True
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("tried_at", models.DateTimeField(null=True)),
                (
                    "answer",
                    models.TextField(blank=True, help_text="The receiver's, to the last try."),
                ),
                (
                    "report_json",
                    models.TextField(blank=True, help_text="The last that may have arrived."),
                ),
                (
                    "arrival",
                    models.CharField(
                        choices=[("no", "No"), ("maybe", "Maybe"), ("yes", "Yes")],
                        default="no",
                        max_length=5,
                    ),
                ),
                (
                    "stamped_at",
                    models.DateTimeField(help_text="The latest timestamp used.", null=True),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "placement",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="assessments.placement",
                    ),
                ),
                (
                    "quiz",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="assessments.quiz",
                    ),
                ),
                (
                    "receiver",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="assessments.receiver",
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="assessments.webhook",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.AddConstraint(
            model_name="context",
            constraint=models.UniqueConstraint(
                fields=("deployment", "external_id"), name="one_context_an_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="idempotencykey",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="one_answer_a_key"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("course", "user"), name="one_role_a_course"),
        ),
        migrations.AddConstraint(
            model_name="deployment",
            constraint=models.UniqueConstraint(
                fields=("platform", "external_id"), name="one_deployment_an_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(
                fields=("context", "external_id"), name="one_placement_a_link"
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("state", "open")), fields=["cutoff"], name="open_by_cutoff"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                fields=("quiz", "learner", "number"), name="one_attempt_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "open")),
                fields=("quiz", "learner"),
                name="one_open_attempt",
            ),
        ),
        migrations.AddConstraint(
            model_name="response",
            constraint=models.UniqueConstraint(
                fields=("item", "revision"), name="one_response_a_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="templateversion",
            constraint=models.UniqueConstraint(
                fields=("template", "number"), name="one_version_a_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="template",
            constraint=models.UniqueConstraint(
                fields=("course", "slug"), name="one_template_an_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="quizitem",
            constraint=models.UniqueConstraint(
                fields=("quiz", "template"), name="a_question_once_a_quiz"
            ),
        ),
        migrations.AddConstraint(
            model_name="attemptitem",
            constraint=models.UniqueConstraint(
                fields=("attempt", "position"), name="one_item_a_position"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["receiver", "due_at"],
                name="deliveries_due",
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                fields=("placement", "learner"), name="one_score_a_column"
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                fields=("webhook", "quiz", "learner"), name="one_grade_a_webhook"
            ),
        ),
    ]
