"""`check50.flask`, which would serve a student's application inside the judge."""

from fairmark.kinds.check50.check_run import current_run


class app:
    def __init__(self, *args: object, **named: object) -> None:
        current_run().refuse("check50.flask.app")
