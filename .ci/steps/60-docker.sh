# The compose files, and the Dockerfile's steps without an engine.
conda_install compose docker-compose
npm run build
npm run check:docker
