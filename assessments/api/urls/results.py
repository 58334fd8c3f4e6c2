from django.urls import path

from assessments.api import analysis, exams, grades, learner_data, regrades

COURSE = "courses/<int:course_id>"
QUIZ = "quizzes/<int:quiz_id>"
ATTEMPT = "attempts/<int:attempt_id>"
ITEM = f"{ATTEMPT}/items/<int:position>"
REGRADE = "regrades/<int:regrade_id>"

urlpatterns = [
    path(f"{QUIZ}/monitor", exams.Monitor.as_view(), name="api-monitor"),
    path(f"{QUIZ}/notices", exams.NoticeList.as_view(), name="api-notices"),
    path(f"{QUIZ}/extend", exams.ExtendQuiz.as_view(), name="api-extend-quiz"),
    path(f"{ATTEMPT}/extend", exams.ExtendAttempt.as_view(), name="api-extend"),
    path(f"{ATTEMPT}/reopen", exams.ReopenAttempt.as_view(), name="api-reopen"),
    path(f"{ATTEMPT}/void", exams.VoidAttempt.as_view(), name="api-void"),
    path(f"{ATTEMPT}/restore", exams.RestoreAttempt.as_view(), name="api-restore"),
    path(f"{ATTEMPT}/history", exams.AttemptHistory.as_view(), name="api-history"),
    path(f"{QUIZ}/grades", grades.GradeList.as_view(), name="api-grades"),
    path(f"{QUIZ}/grades.csv", grades.GradesCsv.as_view(), name="api-grades-csv"),
    path(f"{QUIZ}/answers.csv", grades.AnswersCsv.as_view(), name="api-answers-csv"),
    path(f"{COURSE}/grades.csv", grades.GradebookCsv.as_view(), name="api-gradebook-csv"),
    path(f"{COURSE}/essays", grades.EssayQueue.as_view(), name="api-essays"),
    path(f"{ITEM}/marks", grades.EssayMarkList.as_view(), name="api-marks"),
    path(f"{ITEM}/overrides", grades.OverrideList.as_view(), name="api-overrides"),
    path(f"{QUIZ}/regrade", regrades.StartRegrade.as_view(), name="api-start-regrade"),
    path(f"{QUIZ}/regrades", regrades.RegradeList.as_view(), name="api-regrades"),
    path(REGRADE, regrades.RegradeDetail.as_view(), name="api-regrade"),
    path(f"{REGRADE}/apply", regrades.ApplyRegrade.as_view(), name="api-apply-regrade"),
    path(f"{REGRADE}/undo", regrades.UndoRegrade.as_view(), name="api-undo-regrade"),
    path(f"{QUIZ}/analysis", analysis.Analysis.as_view(), name="api-analysis"),
    path(
        f"{QUIZ}/analysis/<str:slug>",
        analysis.QuestionAnalysis.as_view(),
        name="api-question-analysis",
    ),
    path(f"{QUIZ}/reports", analysis.ReportList.as_view(), name="api-reports"),
    path(f"{QUIZ}/reports/<int:report_id>", analysis.ReportDetail.as_view(), name="api-report"),
    path(
        f"{COURSE}/learner-data/<path:learner>",
        learner_data.LearnerData.as_view(),
        name="api-learner-data",
    ),
]
