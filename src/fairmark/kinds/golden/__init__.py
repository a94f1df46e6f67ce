"""Golden cases: a program against its recorded output."""
