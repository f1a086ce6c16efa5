# Build from the repository's root: docker build -f docker/Dockerfile -t vred-mcp .
ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# The image holds what the npm package holds, with the locked versions of its dependencies.
RUN npm pack --silent && tar -xzf vred-mcp-*.tgz && cp package-lock.json package/
WORKDIR /build/package
RUN npm ci --omit=dev --ignore-scripts

FROM ${BASE}
# Python runs the simulator. The fonts label contact sheets, in Chinese, Japanese and Korean too.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends python3 fontconfig fonts-dejavu-core fonts-wqy-microhei \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data /output
WORKDIR /app
COPY --from=build /build/package ./
# These override a mounted settings file, whose paths are the host's.
ENV VRED_MCP_HOME=/data
ENV VRED_ALLOWED_INPUT_DIR=/data/input
ENV VRED_ALLOWED_OUTPUT_DIR=/output
ENV VRED_PYTHON=python3
ENV VRED_HOST=host.docker.internal
ENV HEALTH_URL=http://127.0.0.1:8000/healthz
# A user given with --user has no home folder for the font cache.
ENV XDG_CACHE_HOME=/tmp
USER node
# A command such as `demo` writes to the working folder.
WORKDIR /output
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["node", "-e", "fetch(process.env.HEALTH_URL).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["node", "/app/dist/vred-mcp.js"]
CMD ["--http", "--host", "0.0.0.0"]
