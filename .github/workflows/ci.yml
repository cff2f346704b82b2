name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Allow the user namespaces that bubblewrap needs, which AppArmor restricts on Ubuntu
        run: sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
