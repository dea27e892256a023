name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install torch without CUDA, which would take gigabytes
        run: |
          python -m venv .venv
          pipx run uv pip install --torch-backend cpu --constraint constraints.txt torch
      - run: make test
