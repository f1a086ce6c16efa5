# The compose files, without an engine.
conda_install compose docker-compose
npm run check:docker
