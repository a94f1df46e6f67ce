"""A test talks with the student's program, a line at a time."""

from harness import checks, grade_files, lost, make_course

GAME = """
    import sys

    print("Guess!")
    for line in sys.stdin:
        guess = int(line)
        print("right" if guess == 37 else "higher" if guess < 37 else "lower")
        if guess == 37:
            break
"""
TESTS = """
    import fairmark

    def test_search():
        game = fairmark.start()
        assert game.opening == "Guess!\\n"
        low, high = 0, 100
        while (reply := game.send(str(guess := (low + high) // 2))) != "right\\n":
            assert reply == ("higher\\n" if guess < 37 else "lower\\n")
            low, high = (guess + 1, high) if reply == "higher\\n" else (low, guess - 1)
        assert (game.ended, game.exit_status) == (True, 0)

    def test_end_of_input():
        game = fairmark.start()
        assert game.send("1") == "higher\\n"
        assert game.end_input() == ""

    def test_all_at_once():
        assert fairmark.run(stdin="1\\n37\\n").stdout == "Guess!\\nhigher\\nright\\n"
"""
BUFFERED = "import io, sys\nsys.stdout = io.TextIOWrapper(open(1, 'wb', buffering=1 << 20))\n"


def test_dialogues(tmp_path):
    files = {"graders/g/test_game.py": TESTS, "reference/g/main.py": GAME}
    submissions = {
        "buffered": {"main.py": GAME.replace("import sys", BUFFERED.replace("\n", "; ").rstrip("; "))},
        "slow": {
            "main.py": GAME.replace("guess = int(line)", "guess = int(line); __import__('time').sleep(0.06)")
        },
        "wrong-at-two": {"main.py": GAME.replace("guess < 37", "guess < 20")},
        "quits-early": {"main.py": GAME.replace("if guess == 37:\n", "if guess >= 37:\n")},
        "crashes": {"main.py": GAME.replace("int(line)", "int(line) + 0 // (int(line) - 24)")},
    }
    graded = grade_files(make_course(tmp_path, files), "g", submissions, tmp_path)
    search = "test_game.py::test_search"
    assert {name: lost(record) for name, record in graded.items()} == {
        "buffered": set(),
        "slow": set(),
        "wrong-at-two": {search},
        "quits-early": {search},
        "crashes": {search},
    }
    evidence = checks(graded["wrong-at-two"])[search]["evidence"]
    assert [(s["sent"], s["received"], s["wrong"]) for s in evidence["steps"]] == [
        (None, "Guess!\n", False), ("50", "lower\n", False), ("24", "lower\n", True),
    ]  # fmt: skip
    assert [(d["expected"], d["actual"]) for d in evidence["differences"]] == [("higher\n", "lower\n")]
    assert "ended before it read the line '24'" in checks(graded["quits-early"])[search]["message"]
    crash = checks(graded["crashes"])[search]
    assert (crash["status"], crash["evidence"]["steps"][-1]["sent"]) == ("crashed", "24")


def test_short_pauses_do_not_add_up_to_a_timeout(tmp_path):
    tests = "import fairmark\ndef test_turns():\n    game = fairmark.start()\n"
    tests += "    assert [game.send('1') for _ in range(15)] == ['higher\\n'] * 15"
    files = {"graders/g/test_game.py": tests, "reference/g/main.py": GAME}
    files["graders/g/assignment.toml"] = 'title = "G"\n[limits]\nwall_seconds = 0.5'
    pausing = {
        name: {"main.py": GAME.replace("int(line)", f"int(line); __import__('time').sleep({seconds})")}
        for name, seconds in (("short", 0.08), ("long", 2))
    }
    graded = grade_files(make_course(tmp_path, files), "g", pausing, tmp_path)
    assert [graded[name]["checks"][0]["status"] for name in pausing] == ["passed", "timeout"]
