# For the steps that run the project on another system: a cache of what is slow to make, and a copy of the source.

# cached FUNCTION [KEY...]: prints a folder, outside the checkout, that FUNCTION has filled. The folder is made
# again when the text of FUNCTION or a KEY changes. Deleting the cache is always safe.
cached() (
  set -euo pipefail
  root=${XDG_CACHE_HOME:-$HOME/.cache}/vred-mcp-ci
  folder=$root/$1-$({ declare -f "$1" && echo "$*"; } | sha256sum | cut -c1-12)
  mkdir -p "$root"
  exec 9>"$folder.lock"
  flock 9
  if [[ ! -d $folder ]]; then
    rm -rf --one-file-system "$folder.partial"
    mkdir "$folder.partial"
    (cd "$folder.partial"; "$1") >&2 9>&-
    mv "$folder.partial" "$folder"
  fi
  echo "$folder"
)

# copy_source FOLDER: copies what a clone would hold, with uncommitted changes.
copy_source() {
  mkdir -p "$1"
  git ls-files -z --cached --others --exclude-standard |
    tar --create --null --files-from=- --ignore-failed-read | tar --extract --directory "$1"
}

# contained [OPTION...] COMMAND...: no process or mount of the command outlives it. The options are unshare's.
contained() {
  unshare --pid --mount-proc --kill-child "$@"
}

# offline COMMAND...: the same, with no network but a loopback of its own.
offline() {
  contained --net bash -c 'ip link set lo up && "$@"; exit' offline "$@"
}
