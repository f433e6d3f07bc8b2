# Builds with the compilers that Debian lacks: Microsoft's and Apple's. The macOS runner draws on
# Metal, and the Windows runner on Direct3D's software device.
name: Ports

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, runner: windows-2022, triplet: x64-windows-static-md, backend: d3d }
          - { name: macOS, runner: macos-15, triplet: arm64-osx, backend: metal }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          ref: "2025.06.13"
          path: build-vcpkg
      - name: Configure
        env:
          TRIPLET: ${{ matrix.triplet }}
        run: >
          cmake -B build --toolchain "$GITHUB_WORKSPACE/build-vcpkg/scripts/buildsystems/vcpkg.cmake"
          -DVCPKG_TARGET_TRIPLET="$TRIPLET" -DVCPKG_MANIFEST_FEATURES=tests
          -DCMAKE_BUILD_TYPE=Release -DHALATION_TESTS=ON
      - name: Build
        run: cmake --build build --config Release --parallel 3
      - name: Test
        run: >
          ctest --test-dir build --build-config Release --output-on-failure
          --tests-regex '^(core|spirv|glsl|reflect|cache|runtime|release|golden|random-directives)$'
      - name: Compile the example
        run: |
          cmake --install build --config Release --prefix prefix
          prefix/bin/halation check examples/crt --target all
      - name: Draw
        env:
          BACKEND: ${{ matrix.backend }}
          MTL_DEBUG_LAYER: "1"
        run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error --tests-regex "^$BACKEND"
      - name: Measure
        if: ${{ !cancelled() && matrix.backend == 'metal' }}
        run: prefix/bin/halation bench
