- id: plangate
  name: plangate
  description: Fail when two cues share more melody than a declaration licenses.
  entry: plangate check --tracked
  language: python
  # A copy is a fact about two plans and a deletion changes no file, so the hook always reads the whole project.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
