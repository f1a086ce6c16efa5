# Checks the types of the source. Tests need none.
npx tsc
npx tsc -p src/rendering/reports/page
npx pyright
