# shellcheck shell=bash
# What ./dev installs. Sourced from the root of the checkout.

BUILD_PACKAGES=(build-essential pkg-config libwebkit2gtk-4.1-dev librsvg2-dev libxdo-dev
    libssl-dev libdbus-1-dev bubblewrap procps)
TEST_PACKAGES=(webkit2gtk-driver xvfb xauth xdotool openbox dbus-x11 gnome-keyring libsecret-tools
    iproute2 util-linux ripgrep git git-lfs openssh-client fish zsh imagemagick adwaita-icon-theme fonts-noto-color-emoji
    fonts-wqy-microhei desktop-file-utils libglib2.0-bin x11-utils python3-venv
    libfaketime openssl socat curl perl libreoffice-writer libreoffice-calc libreoffice-impress poppler-utils)
INSTALL_TEST_PACKAGES=(rpm man-db)
NEXTEST_VERSION=0.9.143

fail() {
    echo "$1" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

target_folder() {
    echo "${CARGO_TARGET_DIR:-$PWD/target}"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    local package answer missing=()
    for package in "$@"; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "These system packages will be installed: ${missing[*]}"
    if [ "$(id -u)" != 0 ]; then
        read -r -p "That needs sudo. Go on? [y/N] " answer || true
        case "${answer:-}" in
        [yY]*) ;;
        *) fail "Nothing was installed. Install those packages, then try again." ;;
        esac
    fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Takes pairs: a program, and how to get it.
require() {
    local missing=
    while [ $# -gt 0 ]; do
        has "$1" || missing+=$'\n'"  $1: $2"
        shift 2
    done
    [ -z "$missing" ] || fail "Install these, then try again:$missing"
}

set_up_to_build() {
    require cargo "Rust, from https://rustup.rs" npm "Node.js 20.19 or later, from https://nodejs.org"
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
        process.exit(major * 100 + minor >= 2019 ? 0 : 1)' ||
        fail "Node.js $(node -v) is too old. Install 20.19 or later, then try again."

    if [ "$(uname)" = Darwin ]; then
        xcode-select -p >/dev/null 2>&1 ||
            fail "Apple's command line tools are missing. Run xcode-select --install, then try again."
    elif [ "${OS:-}" = Windows_NT ]; then
        : # Rust's installer has brought Microsoft's build tools, and WebView2 is part of Windows.
    elif has apt-get; then
        install_packages "${BUILD_PACKAGES[@]}" "$@"
    elif ! pkg-config --exists webkit2gtk-4.1 2>/dev/null; then
        fail "This system has no apt. Install its equivalents of these, then try again: ${BUILD_PACKAGES[*]} $*"
    fi

    if ! cmp -s package-lock.json node_modules/.installed; then
        echo "Installing the UI's packages in node_modules."
        npm ci --no-audit --no-fund
        cp package-lock.json node_modules/.installed
    fi
}

set_up_to_test() {
    local browser=()
    has chromium || has chromium-browser || has google-chrome || browser=(chromium)
    set_up_to_build "${TEST_PACKAGES[@]}" ${browser[@]+"${browser[@]}"}
    require rg "ripgrep" fish "the fish shell"

    if ! cargo fmt --version >/dev/null 2>&1 || ! cargo clippy --version >/dev/null 2>&1; then
        echo "Installing rustfmt and clippy with rustup."
        rustup component add rustfmt clippy
    fi
    if ! has cargo-nextest && [ ! -x .tools/bin/cargo-nextest ]; then
        echo "Installing cargo-nextest in .tools."
        cargo install --locked --root .tools --version "$NEXTEST_VERSION" cargo-nextest
    fi
    if [ "$(uname)" = Linux ] && ! unshare --user --map-root-user --net true 2>/dev/null; then
        fail "The tests cut the real runtimes off from the network, which needs user namespaces.
On Ubuntu, allow them until the next restart with:
  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
    fi
    tools/runtimes/install
    tools/checkers/install
    tools/nats/install
    tools/polis/install
    tools/models/install-scans
    tools/models/install-meanings
}

nextest() {
    PATH=$PATH:$PWD/.tools/bin cargo nextest "$@"
}

lint_workflows() {
    local PATH=$PATH:$PWD/.tools/actionlint/bin
    if ! has actionlint && has micromamba; then
        echo "Installing actionlint in .tools."
        micromamba create --quiet --yes --prefix "$PWD/.tools/actionlint" --channel conda-forge actionlint
    fi
    require actionlint "from https://github.com/rhysd/actionlint, or else install micromamba"
    actionlint .github/workflows/*.yml
}
