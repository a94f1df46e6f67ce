from fairmark.languages.c.language import C
from fairmark.languages.cpp.info import INFO


class Cpp(C):
    info = INFO
    compilers = ("g++", "clang++")
