"""`forbid` and `require` tell the student's functions from a library's as each language does."""

from types import SimpleNamespace

import pytest

from fairmark import structure
from fairmark.attempts import context
from fairmark.model.assignment import Limits
from fairmark.model.faults import Fault

RECURSES = structure.require, {"constructs": "recursion", "within": "f"}


def no(**what):
    return structure.forbid, {"within": "f", **what}


SORT, LOOP, RECURSION = no(calls=["sort", "sorted"]), no(constructs="loop"), no(constructs="recursion")
GLOBAL = no(constructs="global", within=None)
STACK = "class S:\n def __init__(self): self.items = []\n def f(self): return self.items.f()"
BASE = "class A:\n def g(self): pass\n"
UTIL = "import java.util.*; "

KEPT = [
    ("py", "def f(a, sort): return sort(a)", SORT),
    ("py", "def f(n):\n while n: pass\ndef f(n): return f(n - 1)", LOOP),
    ("py", "def f(a: list[int]) -> list: return isinstance(a, list) or type(a) == list", no(calls="list")),
    ("py", "class S:\n def f(self): return self.max", no(calls="max")),
    ("py", "def f(a): return a\ndef F(a): return sorted(a)", SORT),
    ("py", {"work.py": "def f(a): return a", "old.py": "def f(a): return sorted(a)"}, SORT),
    ("py", "class N:\n def f(self): return 1 + self.left.f()", RECURSES),
    ("py", "class N:\n def f(self, all): return sum(map(self.f, all))", RECURSES),
    ("java", "class W { int f(int n) { return f((long) n); } int f(long n) { return 1; } }", RECURSION),
    ("java", "class W { int f(int... n) { return f(); } }", RECURSES),
    ("java", "class W implements List { List rest; int f() { return rest.f(); } }", RECURSES),
    ("java", "class W { int f(W w) { int f = f(w.left); return f; } }", RECURSES),
    ("java", UTIL + "class Stack { Stack f() { String s; return new Stack(); } }", no(imports="java.util")),
    (
        "java",
        "class W { void f(int n) { while (true) switch (n) { case 1: break; } } }",
        no(constructs="break"),
    ),
    ("c", "#define SWAP(a) do { a++; } while (0)\nvoid f(int a) { SWAP(a); }", LOOP),
    ("c", "#if 0\nvoid f(int n) { while (n); }\n#endif\nvoid f(int n) { f(n); }", LOOP),
    ("c", "char *const name = 0;", GLOBAL),
    ("cpp", "#include <string.h>\nvoid f() {}", no(imports="string")),
    ("cpp", "struct T { int f() { return f(); } };", RECURSES),
    ("cpp", "int f(int n, int k = 1);\nint f(int n, int k) { return f(n - 1); }", RECURSES),
    ("cpp", "namespace my { int f(int a) { return my::f(a); } }", RECURSES),
    ("cpp", "int f(int n) { function<int(int)> go = [&](int k) { return go(k); }; return go(n); }", RECURSES),
    ("cpp", "struct T { int f() { vector<T>::iterator it; return it->f(); } };", RECURSES),
    ("cpp", "template <class X> int T<X>::f(int n) { return this->f(n); }", RECURSES),
    ("cpp", "void T::f() { sort(); }\nvoid T::sort() {}", SORT),
    ("cpp", {"t.h": "struct T { int max; };", "work.cpp": "int T::f() { return max; }"}, no(calls="max")),
    ("cpp", "class C { C(int a); operator int(); };", GLOBAL),
]
BROKEN = [
    ("py", "def f(a): return max(a, key=len)\ndef g(len): pass", no(calls="len")),
    ("py", "def f(a): return list(map(list.sort, a))", SORT),
    ("py", "def g():\n def sorted(x): pass\ndef f(a): return sorted(a)", SORT),
    ("py", {"work.py": "def f(a): return sorted(a)", "aid.py": "def sorted(a): pass"}, SORT),
    ("py", "from math import *\ndef f(n): return factorial(n)", no(calls="math.factorial")),
    ("py", STACK, no(calls="f")),
    ("py", STACK, RECURSES),
    ("py", "def f(n): return f(n - 1)\ndef f(n):\n while n: pass", RECURSES),
    ("py", BASE + "class B(A):\n def f(s): super().f()\nclass C(A):\n def f(s): super().f()", RECURSES),
    ("java", UTIL + "class W { List<Integer> a; void f() { sort(); } void sort() { a.sort(); } }", SORT),
    ("java", "class W { N head; int f() { return head.f(); } } class N { int f() { return 1; } }", RECURSES),
    ("java", "class W { W next; int f() { return 1 + next.f(); } }", RECURSION),
    ("java", "class W { S ONE; void f() { ONE.go(); } } class S { void go() { Arrays.sort(a); } }", SORT),
    ("java", UTIL + "class W { void f() { new Stack<>(); } }", no(imports="java.util.Stack")),
    ("c", "void f(int n) { switch (n) { case 1: for (;;) break; } }", no(constructs="break")),
    ("c", {"work.c": '#include "w.h"\nvoid f() {}', "w.h": "#include <string.h>"}, no(imports="string.h")),
    ("cpp", "#include <bits/stdc++.h>\nvoid f() {}", no(imports="algorithm")),
    ("cpp", "using namespace std;\nvoid f(int *a) { sort(a, a + 2); }", no(calls="std::sort")),
    ("cpp", "void T::f() { g(); }\nvoid T::g() { while (1); }", LOOP),
    ("cpp", "struct T { unique_ptr<T> left; int f() { return left->f(); } };", RECURSION),
    ("cpp", "struct T { std::list<int> all; void sort() { all.sort(); } void f() { sort(); } };", SORT),
]


@pytest.fixture
def apply(monkeypatch):
    def run(suffix, work, rule):
        files = {f"work.{suffix}": work} if isinstance(work, str) else work
        examination = SimpleNamespace(
            observers=(),
            language=suffix.replace("py", "python"),
            build=SimpleNamespace(work={path: text.encode() for path, text in files.items()}),
            assignment=SimpleNamespace(provided={}, reference_paths=["work.py"]),
            runtime=SimpleNamespace(compile_errors=list),
        )
        monkeypatch.setattr(context, "_running", [context.Attempt(examination, Limits(), set())])
        rule[0](**rule[1])

    return run


@pytest.mark.parametrize("case", KEPT)
def test_a_rule_that_is_kept(apply, case):
    apply(*case)


@pytest.mark.parametrize("case", BROKEN)
def test_a_rule_that_is_broken(apply, case):
    with pytest.raises(Fault, match=r"does not allow|must use"):
        apply(*case)
