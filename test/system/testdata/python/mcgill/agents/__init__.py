from . import student_agent  # noqa: F401
