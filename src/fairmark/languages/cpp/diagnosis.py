from fairmark.languages.c.diagnosis import Compilers
from fairmark.languages.cpp.language import Cpp

CAPABILITY = Compilers(Cpp())
