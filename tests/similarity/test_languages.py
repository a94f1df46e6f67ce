"""Every language's tokens are blind to names, comments and layout, and to nothing else."""

import pytest

from fairmark.languages import registry
from fairmark.languages.info import LanguageInfo
from fairmark.similarity.fingerprints import fingerprints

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
