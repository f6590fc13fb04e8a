name: OpenSim
description: Installs .NET 8, and sets OPENSIM_BIN to the published binaries of the oldest OpenSim that Heft supports.
runs:
  using: composite
  steps:
    - uses: actions/setup-dotnet@v5
      with:
        dotnet-version: 8.0.x
    - shell: bash
      working-directory: ${{ runner.temp }}
      env:
        # The download is over plain HTTP. This sum is one that another user of the archive published.
        SHA256: 169421336640c5a10d83826443160ad177e4185c51fb69107f64b327b52287f2
      run: |
        curl --fail --silent --show-error --location --retry 3 --output opensim.tar.gz \
          http://opensimulator.org/dist/opensim-0.9.3.0.tar.gz
        echo "$SHA256  opensim.tar.gz" | sha256sum --check
        mkdir opensim
        tar --extract --file opensim.tar.gz --strip-components 1 --directory opensim
        echo "OPENSIM_BIN=$PWD/opensim/bin" >> "$GITHUB_ENV"
