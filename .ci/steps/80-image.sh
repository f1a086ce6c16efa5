# Builds the Dockerfile with buildah, and has the image serve a review. It needs root, but no engine.
source .ci/cache.sh
apt_install buildah debootstrap iproute2 poppler-utils
conda_install compose docker-compose

# Stands in for node:22-bookworm-slim, so that no image registry is needed.
base_image() {
  local mirror
  # shellcheck disable=SC2016 # apt fills in the field.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  contained debootstrap --variant=minbase bookworm root ${mirror:+"$mirror"}
  rm -rf root/var/cache/apt/archives/*.deb root/var/lib/apt/lists/* root/usr/share/{doc,info,locale}/*
  micromamba create --yes --quiet --prefix "$PWD/root/opt/node" --relocate-prefix /opt/node --always-copy \
    --override-channels --channel conda-forge nodejs=22
  rm -rf root/opt/node/include
  ln -s /opt/node/bin/{node,npm,npx} root/usr/local/bin/
  chroot root useradd --uid 1000 --create-home node
}

base=$(cached base_image)
work=$(mktemp --directory)
trap 'rm -rf --one-file-system "$work"' EXIT

# The vfs driver and chroot isolation need no kernel feature that a CI machine may lack.
export CONTAINERS_STORAGE_CONF=$work/storage.conf BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
printf '[storage]\ndriver="vfs"\ngraphroot="%s/images"\nrunroot="%s/run"\n' "$work" "$work" >"$work/storage.conf"

# The base reaches the package registries as this machine does.
buildah from --quiet --name base scratch
root=$(buildah mount base)
cp --archive "$base/root/." "$root"
apt-config dump Acquire::{http,https,Check-Date,Check-Valid-Until} >"$root/etc/apt/apt.conf.d/machine"
install -D --mode=644 "${NODE_EXTRA_CA_CERTS:-/etc/ssl/certs/ca-certificates.crt}" "$root/etc/machine.crt"
printf 'registry=%s\ncafile=/etc/machine.crt\nprefer-offline=true\naudit=false\n' \
  "$(npm config get registry)" >"$root/root/.npmrc"
buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin base
buildah commit --quiet --rm base localhost/base

contained buildah build --pull-never --build-arg BASE=localhost/base --volume "$(npm config get cache):/root/.npm" \
  --file docker/Dockerfile --tag localhost/vred-mcp .
offline npm run test:system -- tests/system/image.test.ts
