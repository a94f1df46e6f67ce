"""A small course in both languages, whose first two tests are the manual's examples."""

import re
from textwrap import dedent

from manual_pages import manual

CALLS, SHOWN, LINES = re.findall(r"```python\n(.*?)```", manual("checks.md#generated-checks"), re.S)
CANARY = "CANARY_7731"
VALUES = """
from labels import label

@fairmark.generated(lambda st: {"amounts": st.lists(st.integers(0, 1000), min_size=2)}, cases=6)
def test_label(amounts):
    yield label("$", amounts)
"""
HIDDEN = f"""
import fairmark, pytest
from labels import label

@fairmark.generated(lambda st: {{"steps": [lambda earlier: st.integers(1, 9)]}}, cases=2, seed=8)
@pytest.mark.hidden
def test_secret(steps):
    for n in steps:
        yield "{CANARY}" + label("#", [77310 + n])
"""

PYTHON = {
    "bank.py": dedent("""
        class Account:
            def __init__(self, owner, balance):
                self._balance = balance

            def deposit(self, amount):
                self._balance += amount

            def withdraw(self, amount):
                if amount > self._balance:
                    raise ValueError("too much")
                self._balance -= amount

            def get_balance(self):
                return self._balance
        """),
    "labels.py": "def label(mark, amounts):\n    return mark + str(sum(amounts))\n",
    "main.py": dedent("""
        import sys

        total = 0
        for line in sys.stdin:
            way, amount = line.split()
            total += int(amount) if way == "in" else -int(amount)
            print(total)
        """),
}
JAVA = {
    "bank/Account.java": dedent("""
        package bank;

        public class Account {
            private int balance;

            public Account(String owner, int balance) { this.balance = balance; }
            public void deposit(int amount) { balance += amount; }
            public int getBalance() { return balance; }

            public void withdraw(int amount) {
                if (amount > balance) throw new IllegalArgumentException("no funds");
                balance -= amount;
            }
        }
        """),
    "Labels.java": dedent("""
        public class Labels {
            public static String label(char mark, long[] amounts) {
                return "" + mark + java.util.Arrays.stream(amounts).sum();
            }
        }
        """),
}

COURSE = {
    "graders/bank/assignment.toml": 'title = "B"\nlanguages = ["python", "java"]\nlimits.seconds = 0.3\n',
    "graders/bank/test_generated.py": "\n".join([CALLS, LINES, VALUES]),
    "graders/bank/test_hidden.py": HIDDEN,
    **{f"reference/bank/{path}": text for path, text in PYTHON.items()},
}


def edited(files, *edits):
    for old, new in edits:
        assert any(old in text for text in files.values()), old
        files = {path: text.replace(old, new) for path, text in files.items()}
    return files
