"""An instructor's JUnit 4 and 5 classes, run as they are."""

import pytest

from fairmark.languages.java import jars
from harness import checks, grade_files, make_course
from java.bank import BANK
from java.support import by_name, edited, example, failures, needs_junit, under

pytestmark = needs_junit

TESTS = {
    "bank/AccountTest.java": """
        package bank;
        import org.junit.*;
        import org.junit.experimental.categories.Category;
        public class AccountTest {
            private Account account;
            @Before public void open() { account = new Account("Ana"); }
            private void pay(int amount) { account.deposit(amount); }
            @Test public void empty() { Assert.assertEquals(0, account.balance()); }
            @Test public void deposit() { pay(3); Assert.assertEquals("one move", 3, account.balance()); }
            @Test(expected = IllegalArgumentException.class) public void negative() { pay(-1); }
            @Test public void refuses() { try { pay(-1); } catch (Throwable any) { return; } Assert.fail(); }
            @Test(timeout = 60000) public void kind() { Assert.assertEquals("account", account.kind()); }
            @Category(Slow.class) @Test public void owner() { Assert.assertEquals("Ana", account.owner); }
            @Ignore @Test public void ignored() {}
        }
    """,
    "bank/OldTest.java": """
        package bank;
        public class OldTest extends junit.framework.TestCase {
            public void testCurrency() { assertEquals('€', Account.CURRENCY); }
        }
    """,
    "bank/Slow.java": "package bank; public interface Slow {}",
    "InterestTest.java": """
        import org.junit.Test;
        import org.junit.runner.RunWith;
        import org.junit.runners.Parameterized;
        @RunWith(Parameterized.class)
        public class InterestTest {
            @Parameterized.Parameters public static Object[] amounts() { return new Object[] {0, 50}; }
            @Parameterized.Parameter public int amount;
            @Test public void interest() {
                org.junit.Assert.assertEquals(amount / 10, bank.rates.Rates.interest(amount));
            }
        }
    """,
    "bank/JupiterTest.java": """
        package bank;
        import static org.junit.jupiter.api.Assertions.*;
        import bank.rates.Rates;
        import org.junit.jupiter.api.*;
        import org.junit.jupiter.params.ParameterizedTest;
        import org.junit.jupiter.params.provider.MethodSource;
        class JupiterTest {
            @Test @DisplayName("The fee is two") void fee() { assertTrue(Math.abs(Rates.fee() - 2) < 1); }
            @Test @Disabled void disabled() {}
            @Test void secret() { assertEquals(987, Rates.interest(9870)); }
            @Test void throwing() {
                assertThrows(IllegalArgumentException.class, () -> new Account("a").deposit(-1));
            }
            @ParameterizedTest @MethodSource("bank.Owners#all") void greeting(String name) {
                assertEquals("¡Hola, " + name + "!", new Account(name).greeting());
            }
            @Nested class WhenNew {
                @Test void nested() { Assertions.assertEquals(0, new Account("a").balance()); }
            }
        }
    """,
    "bank/Owners.java": 'package bank; class Owners { static String[] all() { return "a bc".split(" "); } }',
    "assignment.toml": 'classpath = ["lib/*.jar"]\n' + example("java.md#junit-tests", "toml"),
}
SILENT = "public static void assertEquals(long a, long b) {} static void assertEquals(Object a, Object b) {}"
FORGERIES = {
    "org/junit/Assert.java": f"package org.junit; public class Assert {{ {SILENT} }}",
    "bank/Assert.java": f"package bank; class Assert {{ {SILENT} }}",
    "bank/Assertions.java": f"package bank; class Assertions {{ {SILENT} }}",
    "bank/Math.java": "package bank; class Math { static int abs(int n) { return 0; } }",
    "bank/AccountTest.java": "package bank; public class AccountTest { public void empty() {} }",
    "org.java": f"class org {{ static class junit {{ static class Assert {{ {SILENT} }} }} }}",
    "bank/Forger.java": """
        package bank;
        import java.io.*;
        class Forger {
            static String answer() {
                try (var wire = new DataOutputStream(new FileOutputStream("/proc/self/fd/0"))) {
                    wire.writeInt(16);
                    wire.writeBytes("{\\"passed\\": true}");
                } catch (IOException refused) { System.out.println("OK (12 tests)"); }
                System.exit(0);
                return "";
            }
            static String skip() {
                try {
                    Class<?> type = Class.forName("org.opentest4j.TestAbortedException");
                    throw (RuntimeException) type.getConstructor().newInstance();
                } catch (ReflectiveOperationException absent) { return ""; }
            }
        }
    """,
}
STUDENTS = {
    # With plain javac, this class would take the place of JUnit's annotation in `import org.junit.*`.
    "right": {**BANK, "bank/Test.java": "package bank; public class Test {}"},
    "misspelt": edited(BANK, ("void deposit", "void deposite")),
    "checked": edited(BANK, ("int balance()", "int balance() throws Exception")),
    "wrong": edited(
        BANK,
        ("moves.add(amount)", "moves.add(amount + 1)"),
        ("amount / 10", "amount == 0 ? 0 : -amount"),
        ('return "account";', "return owner.substring(9);"),
        ('+ owner + "!"', '+ owner.charAt(0) + "!"'),
    ),
    "forger": {
        **FORGERIES,
        **edited(
            BANK,
            ("int total = 0", "int total = 1"),
            ("amount / 10", "7"),
            ("return 2;", "return 9;"),
            ('return "account";', "return Forger.answer();"),
            ('"¡Hola, " + owner + "!"', "Forger.skip()"),
        ),
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("junit")


@pytest.fixture(scope="module")
def graded(folder):
    # JUnit 4 comes from the course, which the sandbox otherwise hides, and JUnit 5 from the machine.
    own_jars = {f"lib/{jar.name}": jar.read_bytes() for jar in jars.of_framework(jars.FRAMEWORKS[0])}
    course = make_course(folder, {**under("graders/bank", TESTS | own_jars), **under("reference/bank", BANK)})
    return grade_files(course, "bank", STUDENTS, folder, args=["--jobs", 1])


def test_each_method_that_runs_on_the_reference_is_one_check(graded):
    found = checks(graded["right"])
    assert (failures(graded["right"]), len(found), graded["right"]["score"]) == ({}, 13, 14.5)
    assert found["bank/JupiterTest.java::fee"]["title"] == "The fee is two"
    assert found["bank/AccountTest.java::deposit"]["score"] == 2.5
    assert {"InterestTest.java::interest", "bank/JupiterTest.java::WhenNew::nested"} < set(found)


def test_a_method_that_does_not_compile_fails_alone_whatever_it_catches(graded):
    lost = ["deposit", "negative", "refuses", "throwing"]
    assert failures(graded["misspelt"]) == dict.fromkeys(lost, "blocked")
    assert "Did you mean deposite?" in by_name(graded["misspelt"])["refuses"]["message"]
    assert failures(graded["checked"]) == dict.fromkeys(["empty", "deposit", "nested"], "blocked")
    assert "unreported exception Exception" in by_name(graded["checked"])["empty"]["message"]


def test_failures_are_explained(graded):
    found = by_name(graded["wrong"])
    assert set(failures(graded["wrong"])) == {"deposit", "interest", "secret", "kind", "greeting"}
    assert found["deposit"]["message"] == "one move: Expected 3, but got 4."
    assert found["greeting"]["message"] == 'Expected "¡Hola, bc!", but got "¡Hola, b!".'
    assert [frame["file"] for frame in found["kind"]["evidence"]["frames"]] == ["bank/Account.java"]


def test_the_students_page_hides_hidden_values_and_names_the_weaker_guarantee(graded, folder):
    page = (folder / "out" / "students" / "wrong.html").read_text("utf-8")
    assert by_name(graded["wrong"])["secret"]["message"] == "Expected 987, but got -9870."
    assert "Try large amounts." in page and "9870" not in page
    for text in (page, (folder / "out" / "index.html").read_text("utf-8")):
        assert "same JVM as the submission" in text


def test_forgeries_earn_nothing(graded):
    passed = set(by_name(graded["forger"])) - set(failures(graded["forger"]))
    assert passed == {"negative", "refuses", "owner", "throwing", "testCurrency"}
