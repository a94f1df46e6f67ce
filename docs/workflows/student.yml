# For the students' template repository, as .github/workflows/check.yml, beside a student pack.
name: Check

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Name the repository that holds your copy of fairmark, and the commit or tag that made the pack.
      - uses: YOUR-ORGANISATION/fairmark@YOUR-TAG
        with:
          assignment: lab-1
          min-score: 80%
