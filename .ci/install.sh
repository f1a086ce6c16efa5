# Installers for the steps. Each does nothing if its packages are already there.

# apt_install PACKAGE...: installs Debian packages on this machine.
apt_install() {
  local statuses as_root=()
  statuses=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) || true
  [[ $statuses == installed ]] && return
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# conda_install NAME SPEC...: installs conda-forge packages in .tools/NAME, and puts its programs first on the
# PATH. A spec may also be an option of `micromamba create`, such as --platform=win-64.
conda_install() {
  local prefix=$PWD/.tools/$1
  shift
  if [[ ! -f $prefix/specs || $(<"$prefix/specs") != "$*" ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "This step needs micromamba, to install $*." >&2
      return 1
    fi
    rm -rf "$prefix"
    micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$prefix/specs"
  fi
  export PATH=$prefix/bin:$PATH
}
