from fairmark.languages.info import LanguageInfo

INFO = LanguageInfo(
    "cpp",
    "C++",
    (".cpp", ".cc", ".cxx"),
    header_suffixes=(".h", ".hpp", ".hh", ".hxx", ".tpp"),
    compiled_suffixes=(".o",),
)
