name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: "0"
  CARGO_PROFILE_DEV_DEBUG: "false"
  # A later clippy may have lints that the code has not met.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - name: Everything, on Linux
        if: runner.os == 'Linux'
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo yes | ./dev test
      - name: The pinned Node.js is the one that its maker lists
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: |
          pins=tools/runtimes/node-lock.json
          curl -fsS -o "$RUNNER_TEMP/listed" "https://nodejs.org/dist/v$(jq -r .version $pins)/SHASUMS256.txt"
          jq -r '.version as $v | .sha256 | to_entries[] | "\(.value)  node-v\($v)-\(.key).tar.gz"' $pins |
            while IFS= read -r line; do grep -Fx "$line" "$RUNNER_TEMP/listed"; done
      - name: The pinned hashes of nats-server are its maker's
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: |
          pins=tools/nats/lock.json
          curl -fsSL -o "$RUNNER_TEMP/listed" "https://github.com/nats-io/nats-server/releases/download/v$(jq -r .version $pins)/SHA256SUMS"
          jq -r '.sha256[]' $pins | while IFS= read -r hash; do grep -F "$hash" "$RUNNER_TEMP/listed"; done
      # The journeys keep the real runtimes off the network with Linux's namespaces.
      - name: The crates and the UI's logic, elsewhere
        if: runner.os != 'Linux'
        run: ./dev test --portable
      # Each runs whatever became of the last, so that one run shows all that is wrong.
      - name: A sign-in's terminal, on Windows
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: cargo test --locked -p city-runtimes --lib a_sign_in_shows_its_question -- --nocapture
      - name: The cage, the gate and a turn on each runtime, on macOS
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: ./dev test --platform
      - name: What the cage refused, on macOS
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: |
          mkdir -p test-results
          log show --last 90m --style compact --predicate 'sender == "Sandbox"' > test-results/refusals.log
          grep -o 'deny([0-9]*) .*' test-results/refusals.log | sort | uniq -c | sort -rn | sed -n 1,200p || true
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: screenshots-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A program runs on the glibc that it was built with, and on later ones.
        os: [ubuntu-22.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      SIGN_FOR_APPLE: ${{ github.event_name != 'pull_request' && secrets.APPLE_CERTIFICATE != '' }}
      SIGN_FOR_WINDOWS: ${{ github.event_name != 'pull_request' && secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # No dependency's build script runs in a step that holds a secret.
      - name: Build and bundle, unsigned
        run: echo yes | ./dev package
      - name: The built program closes a committee
        run: |
          export AGENTS_CITY_HOME="$RUNNER_TEMP/home"
          target/release/agents-city demo --text --fast --json | jq --exit-status '.status == "closed"'
          target/release/agents-city core stop

      - name: Sign for macOS
        if: runner.os == 'macOS' && env.SIGN_FOR_APPLE == 'true'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          # The bundler notarises whenever these are set, even to nothing.
          [ -n "$APPLE_ID" ] || unset APPLE_ID APPLE_PASSWORD APPLE_TEAM_ID
          tools/package/bundle target/release target/packages
      - name: Import the certificate for Windows
        id: certificate
        if: runner.os == 'Windows' && env.SIGN_FOR_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $ours = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "thumbprint=$($ours.Thumbprint)" >> $env:GITHUB_OUTPUT
      - name: Sign for Windows
        if: steps.certificate.outputs.thumbprint
        env:
          WINDOWS_CERTIFICATE_THUMBPRINT: ${{ steps.certificate.outputs.thumbprint }}
        run: tools/package/bundle target/release target/packages

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ matrix.os }}
          path: target/packages
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, bundle]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: installers-*
          merge-multiple: true
      - name: Draft a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
