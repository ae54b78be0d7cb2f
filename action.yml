name: plangate
description: Fail when two cues of a soundtrack share more melody than a declaration licenses.
branding:
  icon: music
  color: purple

inputs:
  paths:
    description: Plans or folders of them, one a line. By default the configured paths, else plans/.
    default: ""
  config:
    description: A configuration file to use in place of the nearest one.
    default: ""
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  changed-only:
    description: On a pull request, report only what involves the plans that it changes.
    default: "true"
  sarif:
    description: A file to write a SARIF report to.
    default: ""
  python-version:
    description: The Python that runs plangate. The job's own Python is left as it is.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install plangate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # -I keeps a venv.py or a pip.py in the repository from being run.
        "${PYTHON:-python3}" -I -m venv "$RUNNER_TEMP/plangate"
        bin="$RUNNER_TEMP/plangate/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/plangate/Scripts"
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Check the plans
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_CHANGED_ONLY: ${{ inputs.changed-only }}
        INPUT_SARIF: ${{ inputs.sarif }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PUSH_BASE: ${{ github.event.before }}
      run: |
        bin="$RUNNER_TEMP/plangate/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/plangate/Scripts"
        out=$(mktemp -d "$RUNNER_TEMP/plangate-XXXXXX")
        args=(--report "github=$out/annotations" --report "markdown=$out/summary")
        if [ -n "${INPUT_CONFIG:-}" ]; then args+=("--config=$INPUT_CONFIG"); fi
        if [ -n "${INPUT_SARIF:-}" ]; then args+=("--report=sarif=$INPUT_SARIF"); fi
        is_on() {
          case "$2" in
            [Tt][Rr][Uu][Ee]) return 0 ;;
            [Ff][Aa][Ll][Ss][Ee]) return 1 ;;
            *) echo "::error::The input $1 must be true or false."; exit 2 ;;
          esac
        }
        if is_on strict "${INPUT_STRICT:-false}"; then args+=(--strict); fi

        # With no base to compare against, everything is reported.
        base="${PULL_REQUEST_BASE:-${PUSH_BASE:-}}"
        if [[ "$base" =~ ^[0-9a-f]{7,}$ ]] &&
          { git cat-file -e "$base^{commit}" || git fetch --quiet --no-tags --depth=1 origin "$base"; } 2>/dev/null; then
          args+=(--changed-since "$base")
          if [ -z "${PULL_REQUEST_BASE:-}" ] || ! is_on changed-only "${INPUT_CHANGED_ONLY:-true}"; then
            args+=(--report-all)
          fi
        fi

        while read -r line; do
          if [ -e "$line" ]; then paths=("$line"); else read -r -a paths <<<"$line"; fi
          for path in ${paths[@]+"${paths[@]}"}; do args+=("${path/#-/./-}"); done
        done <<<"${INPUT_PATHS:-}"

        status=0
        "$bin/plangate" check "${args[@]}" || status=$?
        if [ -f "$out/summary" ]; then
          grep '^::' "$out/annotations" || true
          cat "$out/summary" >>"$GITHUB_STEP_SUMMARY"
        else
          echo "::error::plangate could not run. The log of this step says why."
        fi
        exit "$status"
