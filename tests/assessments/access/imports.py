from tests.assessments.access.rules import INSTRUCTOR

RULES = dict.fromkeys(["import", "export", "api-import", "api-export"], INSTRUCTOR)
