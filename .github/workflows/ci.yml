name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/opensim
      - run: sudo apt-get update && sudo apt-get install --yes valgrind libgdiplus
      - run: npm ci && echo "HEFT_THREE_JS=$PWD/node_modules/three/build/three.module.min.js" >> "$GITHUB_ENV"
      - name: Let the server tests make their network namespace
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
