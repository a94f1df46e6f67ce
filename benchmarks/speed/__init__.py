"""`make bench`: fairmark against its peers, on workloads that it builds itself."""
