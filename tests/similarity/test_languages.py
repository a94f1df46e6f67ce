"""Every language's tokens are blind to names, comments and layout, and to nothing else."""

import pytest

from fairmark.languages import registry
from fairmark.languages.info import LanguageInfo
from fairmark.similarity.fingerprints import fingerprints, scan

C = "int f(int *all, int n) {\n int sum = 0;\n for (int i = 0; i < n; i++) sum += all[i];\n return sum;\n}\n"
RUST = "fn add(all: &[i32]) -> i32 {\n let mut sum = 0;\n for n in all { sum += n; }\n return sum;\n}\n"


@pytest.mark.parametrize(
    "language, source, comment",
    [
        (registry.built_in()["c"], C, "/* mine */\n"),
        (registry.built_in()["cpp"], C.replace("int *all", "std::vector<int> &all"), "// mine\n"),
        (LanguageInfo("rust", "Rust", (".rs",)), RUST, "// mine\n"),
        (LanguageInfo("ours", "Ours", (".ours",)), RUST, "\n"),
    ],
)
def test_a_disguise_changes_no_fingerprint(language, source, comment):
    original = fingerprints([source], language).whole.tolist()
    disguised = comment + source.replace("sum", "total").replace(" = ", "=").replace("\n ", "\n\n\t")
    assert len(original) > 10 and fingerprints([disguised], language).whole.tolist() == original
    assert fingerprints([source.replace("+=", "-=")], language).whole.tolist() != original


def test_macros_are_read_as_what_they_stand_for():
    macros = (
        "#define REP(k, end) \\\n for (ll k = 0; k < end; k++) // all\n#define ll long long\n#define MOD 97\n"
    )
    disguised = macros + C.replace("for (int i = 0; i < n; i++)", "REP(i, n)").replace("int sum", "ll sum")
    cpp = registry.built_in()["cpp"]
    assert fingerprints([disguised], cpp).whole.tolist() == fingerprints([C], cpp).whole.tolist()
    assert disguised[scan(disguised, cpp).offsets.max() :].startswith(" return sum;")


def test_macros_that_name_each_other_do_not_grow_without_end():
    source = "#define A" + " B" * 200 + "\n#define B" + " A" * 200 + "\nint n = A;\n"
    assert len(scan(source, registry.built_in()["c"]).offsets) < 5 * len(source)


def test_a_class_that_nothing_names_is_not_reached_through_its_methods_names():
    java = registry.built_in()["java"]
    main = "class Main { static int twice(int n) { return 2 * n; } void main() { all.add(twice(3)); } }"
    tree = "class Tree { int[] sums = new int[99]; void add(int at) { sums[at & -at]++; } }"
    alone = fingerprints([main], java).reached().tolist()
    assert fingerprints([main + tree], java).reached().tolist() == alone
    assert set(fingerprints([main.replace("all", "new Tree()") + tree], java).reached().tolist()) >= set(
        fingerprints([tree], java).whole.tolist()
    )
