"""The two faults that are not a student's. A student's fault is a result, never one of these."""


class FairmarkError(Exception):
    """Reaches the user as one message, without a traceback."""

    exit_status = 2


class CourseError(FairmarkError):
    """The call or the course is wrong. The message names the file, the key and the fix."""


class MachineError(FairmarkError):
    """Our fault or the machine's. What it touches is "not graded", never a zero."""

    exit_status = 3


class InternalError(MachineError):
    """A bug of ours. Its message holds a traceback, so it is for the instructor only."""
