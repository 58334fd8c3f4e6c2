from tests.standin.school import new_school, platform, school

__all__ = ["new_school", "platform", "school"]
