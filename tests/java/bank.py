"""A small Java assignment, in which each check needs different members."""

from java.support import example, under

BANK = {
    "bank/Account.java": """
        package bank;
        import java.util.ArrayList;
        import java.util.List;
        public class Account extends Holder {
            public static final char CURRENCY = '€';
            private final List<Integer> moves = new ArrayList<>();
            public Account(String owner) { super(owner); }
            public void deposit(int amount) {
                if (amount < 0) throw new IllegalArgumentException("negative");
                moves.add(amount);
            }
            public int balance() {
                int total = 0;
                for (int move : moves) total += move;
                return total;
            }
            public String kind() { return "account"; }
            @Override public String greeting() { return "¡Hola, " + owner + "!"; }
        }
    """,
    "bank/Holder.java": """
        package bank;
        public abstract class Holder {
            protected final String owner;
            protected Holder(String owner) { this.owner = owner; }
            public abstract String kind();
            public String greeting() { return "Hello"; }
        }
    """,
    "bank/rates/Rates.java": """
        package bank.rates;
        public class Rates {
            public static int interest(int amount) { return amount / 10; }
            public static int fee() { return 2; }
        }
        class Tax { static final int RATE = 21; }
    """,
    "bank/Main.java": """
        package bank;
        public class Main {
            public static void main(String[] args) {
                System.out.println(new Account(new java.util.Scanner(System.in).nextLine()).greeting());
            }
        }
    """,
}
GRADER = """
    from bank import Account
    from bank.rates import Rates, Tax

    def test_currency(): assert Account.CURRENCY == "€"
    def test_empty(): assert Account("a").balance() == 0
    def test_kind(): assert Account("a").kind() == "account"
    def test_greeting(): assert Account("Núria").greeting() == "¡Hola, Núria!"
    def test_interest(): assert Rates.interest(50) == 5
    def test_fee(): assert Rates.fee() == 2
    def test_tax(): assert Tax.RATE == 21
"""
COURSE = {
    "graders/bank/assignment.toml": 'title = "Bank"',
    "graders/bank/test_bank.py": GRADER,
    "graders/bank/test_manual.py": example("java.md", "python"),
    "fixtures/bank/program.in": "Begoña\n",
    "expected_output/bank/program.out": "¡Hola, Begoña!\n",
    **under("reference/bank", BANK),
}
