name: OpenSim
description: Installs .NET 8, and sets OPENSIM_BIN to the published binaries of the oldest OpenSim that Heft supports.
runs:
  using: composite
  steps:
    - uses: actions/setup-dotnet@v4
      with:
        dotnet-version: 8.0.x
    - shell: bash
      run: |
        mkdir "$RUNNER_TEMP/opensim"
        curl --fail --silent --show-error --location http://opensimulator.org/dist/opensim-0.9.3.0.tar.gz |
          tar --extract --gzip --strip-components 1 --directory "$RUNNER_TEMP/opensim"
        echo "OPENSIM_BIN=$RUNNER_TEMP/opensim/bin" >> "$GITHUB_ENV"
