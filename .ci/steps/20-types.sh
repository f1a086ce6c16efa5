# Checks the types of the source. Tests need none.
npx tsc
npx pyright
