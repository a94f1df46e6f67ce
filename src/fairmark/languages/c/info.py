from fairmark.languages.info import LanguageInfo

INFO = LanguageInfo("c", "C", (".c",), header_suffixes=(".h",), compiled_suffixes=(".o",))
