# Audits every change to journals/, then publishes the site from the default branch.
# It holds no signing key: journals are sealed where they are played, and only checked here.
#
# Set two variables under Settings > Secrets and variables > Actions:
#   BRIDGEBENCH_PACKAGE  what pip installs to get bb, pinned to a release that you trust: a wheel's URL,
#                        or git+https://...@COMMIT. A repository that holds BridgeBench itself needs none.
#   BRIDGEBENCH_BRANCH   the branch to publish to, such as gh-pages. Until it is set, nothing is published.
name: Audit and publish

on:
  push:
    branches: ["**"]
    paths: ["journals/**", "tasks/**", "data/**", "site/**", "mkdocs.yml", ".github/workflows/publish.yml"]
  pull_request:
    paths: ["journals/**"]
  workflow_dispatch:

permissions:
  contents: read

env:
  PACKAGE: ${{ vars.BRIDGEBENCH_PACKAGE || '.' }}

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install BridgeBench (set BRIDGEBENCH_PACKAGE if this fails)
        if: hashFiles('journals/**') != ''
        run: python -m pip install "$PACKAGE"
      - name: Audit
        if: hashFiles('journals/**') != ''
        run: bb audit

  publish:
    needs: audit
    if: >-
      vars.BRIDGEBENCH_BRANCH != '' && github.event_name != 'pull_request' &&
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency:
      group: publish
      cancel-in-progress: false
    permissions:
      contents: write
      pages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install BridgeBench
        run: python -m pip install "$PACKAGE"
      - name: Publish
        env:
          BRANCH: ${{ vars.BRIDGEBENCH_BRANCH }}
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          bb publish --yes --to "git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git#$BRANCH"
      # A push with a workflow's own token need not start a build of GitHub Pages.
      - name: Ask GitHub Pages to build
        if: github.event.repository.has_pages
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh api --method POST "repos/$GITHUB_REPOSITORY/pages/builds"
