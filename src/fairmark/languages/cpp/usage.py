from fairmark.languages.c.usage import CUsage

CAPABILITY = CUsage("cpp")
