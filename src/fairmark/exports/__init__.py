"""Files that go back to an LMS or a CI system. Like every report, each is rendered from the record."""
