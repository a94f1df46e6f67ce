"""Generated checks: seeded cases, the reference's recorded answers, and the smallest counterexample."""
