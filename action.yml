name: fairmark
description: Check a student's push against a student pack, or verify an instructor's course.

inputs:
  command:
    description: "`check` for a student's repository, `verify` for an instructor's."
    default: check
  assignment:
    description: The assignment's name. `check` needs it; without it, `verify` takes them all.
    default: ""
  course:
    description: The folder that holds `graders`.
    default: .
  path:
    description: The student's work, as a folder, an archive or a source file.
    default: .
  min-score:
    description: The score from which `check` succeeds, such as 7.5 or 80%. Without it, no check may fail.
    default: ""
  artifact:
    description: The name of the artifact that holds the report. If empty, there is none.
    default: fairmark-report
  python-version:
    description: The Python that runs fairmark and the student's code; 3.11 or later.
    default: "3.12"
  packages:
    description: What the assignment's `requires` needs from pip, separated by spaces.
    default: ""

outputs:
  score:
    description: The score of `check`. It is empty if the work could not be graded, or its mark is in doubt.
    value: ${{ steps.run.outputs.score }}
  max-score:
    description: The most that the checks which ran are worth.
    value: ${{ steps.run.outputs.max-score }}

# Inputs reach the scripts only as variables, so that none can be read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install fairmark from this action's own files
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        COMMAND: ${{ inputs.command }}
        PACKAGES: ${{ inputs.packages }}
      # With -I, a pip.py or venv.py in the repository is never imported.
      run: |
        read -rd '' -a packages <<<"$PACKAGES" || true
        # A pack's tests may import Hypothesis, and nobody is here to type a line.
        packages+=(hypothesis)
        extra=""
        [ "$COMMAND" != verify ] || extra="[instructor]"
        "$PYTHON" -I -m venv --without-pip "$RUNNER_TEMP/fairmark"
        "$PYTHON" -I -m pip --python "$RUNNER_TEMP/fairmark/bin/python" install --quiet \
          --disable-pip-version-check --no-compile --constraint "$GITHUB_ACTION_PATH/requirements.lock" \
          "$GITHUB_ACTION_PATH$extra" "${packages[@]}"

    - id: run
      name: Run fairmark
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ASSIGNMENT: ${{ inputs.assignment }}
        COURSE: ${{ inputs.course }}
        WORK: ${{ inputs.path }}
        MIN_SCORE: ${{ inputs.min-score }}
      run: |
        fairmark="$RUNNER_TEMP/fairmark/bin/fairmark"
        if [ "$COMMAND" = verify ]; then
          "$fairmark" verify --course="$COURSE" -- ${ASSIGNMENT:+"$ASSIGNMENT"}
        elif [ "$COMMAND" = check ] && [ -n "$ASSIGNMENT" ]; then
          report="$(mktemp -d "$RUNNER_TEMP/report-XXXXXX")"
          echo "report=$report" >>"$GITHUB_OUTPUT"
          "$fairmark" check --github --course="$COURSE" --out="$report" \
            ${MIN_SCORE:+"--min-score=$MIN_SCORE"} -- "$ASSIGNMENT" "$WORK"
        else
          echo "::error::Give the input 'assignment', and set 'command' to check or verify."
          exit 2
        fi

    - name: Keep the report
      if: ${{ !cancelled() && steps.run.outputs.report != '' && inputs.artifact != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.run.outputs.report }}
        if-no-files-found: ignore
