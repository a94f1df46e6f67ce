# That folder is a small course's tests, which run against its solution.
collect_ignore = ["idioms"]
