"""What runs in the sandbox beside a student's pytest tests."""
