from fairmark.languages.info import LanguageInfo

INFO = LanguageInfo(
    "python",
    "Python",
    (".py",),
    other_suffixes=(".pyw", ".ipynb"),
    compiled_suffixes=(".pyc",),
    is_callable=True,
    starts_cheaply=True,
    runs_pytest=True,
)
