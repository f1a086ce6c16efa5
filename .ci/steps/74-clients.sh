# Claude Code, Codex and Gemini CLI each finish a review through the plug-in, against a scripted model.
apt_install iproute2
clients=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0)
prefix=$PWD/.tools/clients
if [[ ! -f $prefix/specs || $(<"$prefix/specs") != "${clients[*]}" ]]; then
  npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund "${clients[@]}"
  echo "${clients[*]}" >"$prefix/specs"
fi
# The namespace holds only loopback, so no client can reach its maker.
unshare --map-root-user --net sh -c 'ip link set lo up && npm run test:system -- tests/system/clients.test.ts'
