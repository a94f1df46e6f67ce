# For the instructor's private course repository, as .github/workflows/verify.yml.
name: Verify

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Name the repository that holds your copy of fairmark, and a commit or tag.
      - uses: YOUR-ORGANISATION/fairmark@YOUR-TAG
        with:
          command: verify
