//! The hosts from which the common package managers fetch.

use city_protocol::network::Address;

/// No host where code is shared or files are kept for anyone, such as GitHub or a cloud's storage.
const HOSTS: &[&str] = &[
    "registry.npmjs.org",
    "registry.yarnpkg.com",
    "repo.yarnpkg.com",
    "jsr.io",
    "npm.jsr.io",
    "pypi.org",
    "files.pythonhosted.org",
    "conda.anaconda.org",
    "repo.anaconda.com",
    "index.crates.io",
    "static.crates.io",
    "static.rust-lang.org",
    "proxy.golang.org",
    "sum.golang.org",
    "rubygems.org",
    "index.rubygems.org",
    "repo.maven.apache.org",
    "repo1.maven.org",
    "plugins.gradle.org",
    "plugins-artifacts.gradle.org",
    "services.gradle.org",
    "api.nuget.org",
    "repo.packagist.org",
    "repo.hex.pm",
    "pub.dev",
];

/// Only over TLS, where the gate can see that it is that host which is asked for.
pub fn include(address: &Address) -> bool {
    address.port() == 443 && HOSTS.contains(&address.host())
}
