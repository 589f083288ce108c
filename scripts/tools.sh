# Sourced by scripts/test. Puts the real programs that the tests need on PATH, installing from
# conda-forge into a cache those that are absent or too old, and lists the rest in $missing.

# Under root the tests run PostgreSQL as nobody, who cannot read root's home.
if [ "$(id -u)" -eq 0 ]; then cache=/var/cache; else cache=${XDG_CACHE_HOME:-$HOME/.cache}; fi
cache=${LOAM_TOOLS:-$cache/loam/tools}
installer=$(command -v micromamba || command -v conda || true)
missing=()
export CHECKPOINT_DISABLE=1

# at_least MINOR COMMAND...: whether the command prints a version of 1.MINOR or later.
at_least() {
  local minor=$1 printed
  shift
  printed=$("$@" 2>/dev/null) || return 1
  [[ $printed =~ v1\.([0-9]+)\. ]] && [ "${BASH_REMATCH[1]}" -ge "$minor" ]
}

on_path() {
  local program
  for program in "$@"; do command -v "$program" >/dev/null || return 1; done
}

# install NAME PACKAGE...: makes the environment $cache/NAME, unless an earlier run finished it.
install() {
  local prefix=$cache/$1
  shift
  if [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ]; then
    [ -z "$installer" ] || echo "Installing $* into $prefix"
    rm -rf "$prefix"
    if [ -z "$installer" ] || ! "$installer" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null; then
      missing+=("$*")
      return 0
    fi
    echo "$*" >"$prefix/.installed"
  fi
  export PATH=$prefix/bin:$PATH
}

at_least 14 terraform version || install terraform terraform=1.15.5
at_least 11 tofu version || install tofu opentofu=1.11.5
{ at_least 30 kube-apiserver --version && on_path kube-controller-manager etcd kubectl; } ||
  install kubernetes kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd
# The oldest PostgreSQL that conda-forge has, and the newest, which comes first on PATH.
install postgresql-oldest postgresql=9.5.3
export LOAM_TEST_OLDEST_POSTGRES=$cache/postgresql-oldest/bin
install postgresql postgresql=18.6
on_path gitea || install gitea gitea=1.25.5
on_path vault || install vault vault=2.0.1
install web nginx=1.31.1 rclone=1.73.3 openssl
on_path argocd || install argocd argocd-cli=3.4.3
on_path opa || install opa opa=1.17.0
on_path gpg gpgconf || install gnupg gnupg
if ! gradle --version 2>/dev/null | grep '^Gradle 9\.' >/dev/null; then
  # The environment has a Java of its own, which must not displace the one under test.
  path=$PATH
  install gradle gradle=9.3.1
  PATH=$cache/gradle/share/gradle-9.3.1/bin:$path
fi

# A filesystem mirror with the Go providers that Loam is compared with, and that the bridge runs.
if [ -z "${LOAM_TEST_MIRROR:-}" ]; then
  install providers terraform-provider-{local=2.9.0,random=3.9.0,tls=4.3.0,time=0.14.0,null=3.3.0,kubernetes=3.1.0,postgresql=1.26.0,archive=2.8.0,external=2.4.0,google=7.33.0}
  export LOAM_TEST_MIRROR=$cache/providers/plugins
fi

# Old releases on Terraform's legacy SDK. One environment cannot hold two versions of a package.
if [ -z "${LOAM_TEST_LEGACY_MIRROR:-}" ]; then
  install legacy-providers terraform-provider-{tls=3.1.0,vault=3.0.1}
  export LOAM_TEST_LEGACY_MIRROR=$cache/legacy-providers/plugins
fi

# The long run makes CRDs from the schemas of these.
if [ -z "${LOAM_TEST_CLOUD_MIRROR:-}" ] && [[ " $* " == *" --long "* ]]; then
  install cloud-providers terraform-provider-{aws=6.46.0,azurerm=4.74.0}
  export LOAM_TEST_CLOUD_MIRROR=$cache/cloud-providers/plugins
fi
