from fairmark.languages.c.source_file import CFile
from fairmark.languages.cpp.info import INFO


class CppFile(CFile):
    language = INFO
