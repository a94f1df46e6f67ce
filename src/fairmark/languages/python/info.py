from fairmark.languages.info import LanguageInfo

INFO = LanguageInfo(
    "python",
    "Python",
    (".py", ".ipynb"),
    other_suffixes=(".pyw",),
    compiled_suffixes=(".pyc",),
    is_callable=True,
    starts_cheaply=True,
    runs_pytest=True,
)
