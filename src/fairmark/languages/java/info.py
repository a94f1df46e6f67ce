from fairmark.languages.info import LanguageInfo

INFO = LanguageInfo(
    "java", "Java", (".java",), compiled_suffixes=(".class",), is_callable=True, names_are_identifiers=True
)
