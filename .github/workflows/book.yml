name: Book

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # Monthly, so that a package that no longer installs or runs is noticed.
    - cron: "17 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: book-${{ github.ref }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Fill in the addresses that course.toml leaves empty
        env:
          GH_TOKEN: ${{ github.token }}
          PRIVATE: ${{ github.event.repository.private }}
        run: |
          if grep -q '^repository *= *""' course.toml && [ "$PRIVATE" != true ]; then
            echo "BOOK_REPOSITORY=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" >> "$GITHUB_ENV"
          fi
          if grep -q '^site *= *""' course.toml &&
            site=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .html_url); then
            echo "BOOK_SITE=$site" >> "$GITHUB_ENV"
          fi
      - name: Let bubblewrap make its namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Build the site and run every test
        run: .ci/run test
      - if: matrix.python == '3.11'
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # It fails on stale French, and does not hold the site back.
  translations:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - run: make translations

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v7
        with:
          name: github-pages
      - name: Put the student's folder on the branch that Colab and JupyterHub read
        run: |
          tar -xf artifact.tar ./notebooks
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          pipx run ghp-import==2.1.0 --branch notebooks --push notebooks
