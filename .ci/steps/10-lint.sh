# Lints the TypeScript, the Python, these scripts and the GitHub workflow.
conda_install lint ruff=0.16.9 shellcheck=0.11.0 actionlint=1.7.12
npx biome ci
ruff check
ruff format --check
shellcheck --shell=bash .ci/run .ci/*.sh .ci/steps/*.sh
actionlint .github/workflows/*.yml
